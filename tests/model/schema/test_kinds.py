"""The kinds that a release knows."""

from helpers import GONE, crd, manifest_of
from payload_lint.model.manifest.field import Identity
from payload_lint.model.schema.kinds import Kinds, maturity, plural_of, served_versions
from payload_lint.release.facts import Release
from samples import lamp


def test_plurals():
    assert [plural_of(kind) for kind in ("Policy", "Gateway", "Lamp")] == ["policies", "gateways", "lamps"]


def test_versions_in_order():
    assert sorted(["v2alpha1", "v1", "next", "v1beta2", "v1beta1"], key=maturity) == [
        "next",
        "v1beta1",
        "v1beta2",
        "v1",
        "v2alpha1",
    ]


def test_an_old_crd_names_one_version():
    assert served_versions(manifest_of({"spec": {"version": "v1"}})) == {"v1"}


def test_only_a_live_crd_defines_a_kind_and_each_variant_counts():
    def crds(*bodies):
        kind = Kinds(Release("4.20"), map(manifest_of, bodies)).known.get(Identity("lamp.example.com", "Lamp"))
        return kind and len(kind.crds)

    assert [crds(crd(GONE)), crds(lamp(spec=crd()["spec"])), crds(crd(), crd())] == [None, None, 2]


def test_a_core_kind_needs_no_api_version():
    assert Kinds(Release("4.20"), []).built_in_schema(manifest_of({"kind": "Secret"}))
