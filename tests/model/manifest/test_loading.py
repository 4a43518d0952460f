"""What is loaded from the files, and which of it is meant for clusters."""

from helpers import (
    BOTH,
    CAPABILITY,
    GONE,
    HOSTED,
    INCLUDE,
    STANDALONE,
    cluster_operator,
    deployment,
    load,
    manifest_of,
    namespace,
    obj,
    write,
    write_payload,
)
from samples import CONSOLE, NO_PROFILE, PREVIEW, account, lamp


def loaded(files, release="4.20"):
    return load(write_payload("p", files, release))


def test_only_the_cvo_reads_a_tombstone_and_never_on_a_cluster_operator():
    assert [manifest.kind for manifest in loaded([cluster_operator(GONE), account(GONE)]).tombstones] == [
        "ServiceAccount"
    ]
    assert [
        m.tombstone for m in load(write("m", [namespace()]), operands=(str(write("a", [account(GONE)])),)).operands
    ] == [False]


def test_a_kind_may_be_named_with_its_group():
    assert manifest_of(account()).is_a("ServiceAccount.core") and manifest_of(lamp()).is_a("Lamp.lamp.example.com")
    assert [str(manifest_of(body).identity.api) for body in (account(), lamp())] == [
        "the kind ServiceAccount.core",
        "the kind Lamp.lamp.example.com",
    ]


def test_data_that_ships_for_other_programs_is_not_checked():
    table = obj("FeatureGate", "cluster", NO_PROFILE, status={})
    files = {
        "0000_50_a_0.yaml": table,
        "0000_50_a_1-hypershift.yaml": account(NO_PROFILE),
        "0000_50_a_2.yaml": obj("FeatureGate", "plain", NO_PROFILE),
    }
    files["0000_50_a_3-hypershift.yaml"] = account({CAPABILITY: "Unheard"}, "meant")
    files["0000_50_a_4-hypershift.yaml"] = account({INCLUDE + HOSTED: "false"}, "fine")
    assert [manifest.name for manifest in loaded(files).checked] == ["plain", "meant", "fine"]


def test_a_variant_for_an_unused_profile_is_spare_only_beside_a_real_one():
    unused = NO_PROFILE | {INCLUDE + "single-node-developer": "true"}
    manifests = [account(unused), account(BOTH), account(unused, "alone"), account({CAPABILITY: "Unheard"}, "alone")]
    assert [manifest.name for manifest in loaded(manifests).checked] == ["lamp", "alone", "alone"]


def test_an_operand_follows_only_the_deployments():
    manifests = write("m", [deployment(CONSOLE), account()])
    (operand,) = load(manifests, operands=(str(write("a", [lamp()])),)).operands
    assert operand.condition.capabilities == {"Console"}


def test_only_a_list_with_items_is_taken_apart():
    operands = write(
        "a", [[{"note": 1}, obj("AllowList", "a"), lamp(items=[account()]), {"kind": "List", "items": [account()]}]]
    )
    found = load(write("m", [namespace()]), operands=(str(operands),)).operands
    assert [operand.kind for operand in found] == ["AllowList", "Lamp", "ServiceAccount"]


def test_the_gate_table_is_by_feature_set_and_only_from_feature_gates():
    def table(gate, notes=None, kind="FeatureGate", **spec):
        return obj(kind, "cluster", notes, spec=spec, status={"featureGates": [{"enabled": [{"name": gate}]}]})

    tables = [table("No", kind="Lamp"), table("A", NO_PROFILE | PREVIEW), table("B", featureSet="DevPreviewNoUpgrade")]
    tables.append(table("No", {"release.openshift.io/major-version": "5"}))
    gates = loaded(tables, "4.22").solver.gates
    assert gates.known == {"A", "B"}
    assert gates.table[HOSTED, "TechPreviewNoUpgrade"] == {"A"}
    assert gates.table[STANDALONE, "DevPreviewNoUpgrade"] == {"B"}
