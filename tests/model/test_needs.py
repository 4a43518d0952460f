"""What a manifest needs."""

from helpers import CREATE_ONLY, GONE, NS, binding, deployment, load, manifest_of, obj, write_payload
from payload_lint.model.manifest.field import Identity
from payload_lint.model.needs.config_keys import known_keys
from payload_lint.model.needs.needs import accounts_of, needs_of, provided_by
from payload_lint.model.needs.providers import Providers, defines
from payload_lint.release.facts import Release
from samples import account, by_rule, cluster_binding, credentials, lamp, mounting


def needed(manifest):
    """The kinds and names, less the Namespace."""
    payload = load(write_payload("p", [manifest]))
    targets = [need.target for need in needs_of(payload.manifests[0], payload.kinds)]
    return [(target.kind, target.name) for target in targets if target.kind != "Namespace"]


def test_the_account_under_either_name_of_its_field():
    assert needed(deployment(pod={"serviceAccount": "old"})) == [("ServiceAccount", "old")]
    assert needed(deployment(pod={"serviceAccountName": "new", "serviceAccount": "old"})) == [("ServiceAccount", "new")]


def test_a_volume_unless_it_is_optional_or_nameless():
    assert needed(mounting({"secret": {"secretName": "key"}})) == [("Secret", "key")]
    assert needed(mounting({"configMap": {"name": "settings"}})) == [("ConfigMap", "settings")]
    assert needed(mounting({"secret": {"secretName": "key", "optional": True}})) == []
    assert needed(mounting({"secret": {"defaultMode": 256}})) == []


def test_a_role_reference_that_is_no_role():
    assert needed(binding()) == [("ClusterRole", "view")]
    assert needed(binding(role="")) == []
    assert needed(binding() | {"roleRef": {"kind": "Group", "name": "view"}}) == []


def test_a_tombstone_needs_its_kind_only_if_the_cvo_has_no_client_for_it():
    assert needed(lamp(GONE)) == needed(lamp()) == [("Lamp", "")]
    constraint = {"api": "security.openshift.io/v1", "namespace": ""}
    assert needed(obj("SecurityContextConstraints", "own", GONE, **constraint)) == []
    assert needed(obj("SecurityContextConstraints", "own", **constraint)) == [("SecurityContextConstraints", "")]


def test_a_tombstone_and_an_unnamed_object_provide_nothing():
    assert [list(provided_by(manifest_of(body))) for body in (account(GONE), account(name=""))] == [[], []]


def test_the_accounts_among_subjects():
    subjects = [{"kind": "ServiceAccount", "name": "a"}, {"kind": "User", "name": "b"}, {"kind": "ServiceAccount"}]
    assert [one.address for _, one in accounts_of(manifest_of(binding() | {"subjects": subjects}))] == [
        f"ServiceAccount/{NS}/a"
    ]
    assert list(accounts_of(manifest_of(cluster_binding(subject=subjects[0])))) == []


def test_keys_that_others_may_add_to():
    for body in (
        obj("ConfigMap", "a", {CREATE_ONLY: "true"}),
        obj("Secret", "a", type="kubernetes.io/service-account-token"),
    ):
        assert known_keys(manifest_of(body)) is None


def test_a_bare_tombstone_defines_the_kind_of_its_name():
    tombstone = manifest_of(obj("CustomResourceDefinition", "lamps.a.io", GONE))
    assert [defines(tombstone, Identity(*api)) for api in (("a.io", "Lamp"), ("b.io", "Lamp"), ("a.io", "Bulb"))] == [
        True,
        False,
        False,
    ]


def test_what_every_namespace_has_is_of_one_kind_and_group():
    providers = Providers(Release("4.20"), [])
    kinds = (("", "ServiceAccount"), ("", "Secret"), ("a.io", "ServiceAccount"))
    assert [providers.cluster_has(Identity(*api, NS, "default")) for api in kinds] == [True, False, False]


def test_a_wildcard_and_an_empty_text_name_no_object():
    request = credentials(accounts=["*", ""])
    request["spec"]["secretRef"]["namespace"] = "*"
    assert by_rule("dangling-reference", request) == []
