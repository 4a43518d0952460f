"""The rule `invalid-annotation`."""

from helpers import (
    CAPABILITY,
    CREATE_ONLY,
    DELETE,
    FEATURE_GATE,
    HOSTED,
    INCLUDE,
    STANDALONE,
    cluster_operator,
    crd,
    in_payload,
    namespace,
    obj,
)
from samples import CONSOLE, GATE_TABLE, PREVIEW, account, by_rule, in_component_alone, said


def test_capabilities_before_their_time():
    found = in_payload([account(CONSOLE)], "4.10")
    assert found == ["warning invalid-annotation[ignored] lamp"]


def test_a_gate_that_is_ignored():
    found = in_payload([account({FEATURE_GATE: "TechPreviewNoUpgrade"})], "4.15")
    assert found == ["warning invalid-annotation[ignored] lamp"]


def test_the_old_gate_takes_one_value():
    found = in_payload([account({FEATURE_GATE: "Dimming"})], "4.11")
    assert found == ["error invalid-annotation[not-tech-preview] lamp"]


def test_a_gate_beside_a_set():
    found = in_payload([account({FEATURE_GATE: "Dimming"} | PREVIEW)], "4.22")
    assert found == ["error invalid-annotation[beside-feature-set] lamp"]


def test_a_gate_on_and_off():
    found = in_payload([account({FEATURE_GATE: "Dimming, -Dimming"})], "4.22")
    assert found == ["error invalid-annotation[on-and-off] lamp"]


def test_no_table_no_unknown_gate():
    found = in_payload([account({FEATURE_GATE: "Anything"})], "4.22")
    assert found == []


def test_an_unknown_gate():
    found = in_payload([GATE_TABLE, account({FEATURE_GATE: "Anything"})], "4.22")
    assert found == ["error invalid-annotation[unknown-gate] lamp"]


def test_a_major_version_on_any_kind():
    found = in_payload([account({"release.openshift.io/major-version": "5"})], "5.0")
    assert found == ["error invalid-annotation[wrong-kind] lamp"]


def test_bootstrap_with_a_capability():
    found = in_payload([crd(CONSOLE | {"release.openshift.io/bootstrap-required": "true"})])
    assert found == ["error invalid-annotation[bootstrap-capability] lamps.lamp.example.com"]


def test_a_capability_that_does_not_exist():
    found = in_payload([account({CAPABILITY: "Lighting"})])
    assert found == ["error invalid-annotation[unknown-name] lamp"]


def test_an_unknown_gate_that_must_be_off():
    found = in_payload([GATE_TABLE, account({FEATURE_GATE: "-Anything"})], "4.22")
    assert found == ["warning invalid-annotation[unknown-gate-off] lamp"]


def test_a_major_version_that_is_no_number():
    found = in_payload([crd({"release.openshift.io/major-version": "five"})], "5.0")
    assert found == ["error invalid-annotation[bad-list] lamps.lamp.example.com"]


def test_delete_is_false():
    found = in_payload([account({DELETE: "false"})])
    assert found == ["error invalid-annotation[delete-value] lamp"]


def test_create_only_is_yes():
    found = in_payload([account({CREATE_ONLY: "yes"})])
    assert found == ["warning invalid-annotation[create-only-value] lamp"]


def test_a_second_profile_in_another_case():
    found = in_payload([account({INCLUDE + HOSTED: "True"})])
    assert found == ["warning invalid-annotation[profile-value] lamp"]


def test_a_feature_set_in_place_of_a_gate_is_wrong_with_no_table_too():
    assert len(by_rule("invalid-annotation", account({FEATURE_GATE: "TechPreviewNoUpgrade"}), release="4.22")) == 1
    assert by_rule("invalid-annotation", account({FEATURE_GATE: "Dimming"}), release="4.22") == []


BOOTSTRAP = "release.openshift.io/bootstrap-required"


MAJOR = "release.openshift.io/major-version"


def test_a_value_that_is_no_string_hides_no_later_one():
    assert by_rule("invalid-annotation", account({"note": 1, CREATE_ONLY: "yes"})) == [
        "warning invalid-annotation[create-only-value] lamp"
    ]


def test_tls_is_injected_into_config_maps_from_4_22():
    asking = {"config.openshift.io/inject-tls": "true"}
    assert by_rule("invalid-annotation", obj("ConfigMap", "a", asking), release="4.22") == []
    assert by_rule("invalid-annotation", obj("ConfigMap", "a", asking)) == ["warning invalid-annotation[ignored] a"]
    assert by_rule("invalid-annotation", account(asking), release="4.22") == [
        "warning invalid-annotation[ignored] lamp"
    ]


def test_only_a_name_that_is_well_written_may_be_newer_than_our_facts():
    assert in_component_alone("invalid-annotation", account({CAPABILITY: "Lighting"}), release="5.0") == [
        "warning invalid-annotation[unknown-name] lamp"
    ]
    assert in_component_alone("invalid-annotation", account({CAPABILITY: "Lighting,Console"}), release="5.0") == [
        "error invalid-annotation[misspelt-name] lamp"
    ]
    assert in_component_alone("invalid-annotation", account({CAPABILITY: "+"}), release="5.0") == [
        "error invalid-annotation[unknown-name] lamp"
    ]


def test_the_unknown_name_is_given():
    assert by_rule("invalid-annotation", account({CAPABILITY: "Console+Lighting"})) == [
        "error invalid-annotation[unknown-name] lamp"
    ]
    assert (
        '"Lighting"'
        in said(
            "invalid-annotation",
        )[0]
    )


def test_a_further_word_or_another_number_makes_a_name_of_its_own():
    for name in ("ConsoleUI", "OperatorLifecycleManagerV2"):
        assert by_rule("invalid-annotation", account({CAPABILITY: name})) == [
            "error invalid-annotation[unknown-name] lamp"
        ]
    assert by_rule("invalid-annotation", account({CAPABILITY: "Consoles"})) == [
        "error invalid-annotation[misspelt-name] lamp"
    ]


def test_a_cluster_operators_delete_value_is_never_read():
    assert by_rule("invalid-annotation", cluster_operator({DELETE: "false"})) == []


def test_only_a_crd_that_bootstrap_really_requires_may_have_no_capability():
    assert by_rule("invalid-annotation", crd(CONSOLE | {BOOTSTRAP: "false"})) == []
    assert by_rule("invalid-annotation", crd(CONSOLE | {"note": "true"})) == []
    assert by_rule("invalid-annotation", account(CONSOLE | {BOOTSTRAP: "true"})) == []
    assert by_rule("invalid-annotation", crd(CONSOLE | {BOOTSTRAP: "true"}), release="4.15") == []


def test_a_profiles_value_is_judged_only_for_a_real_profile_beside_one_that_works():
    assert by_rule("invalid-annotation", account({INCLUDE + HOSTED: "false", INCLUDE + "hypershift": "True"})) == []
    assert by_rule("invalid-annotation", account({INCLUDE + STANDALONE: "True"})) == []


def test_a_gate_beside_a_feature_set_is_not_also_said_to_be_ignored():
    assert (
        by_rule("invalid-annotation", account(PREVIEW | {FEATURE_GATE: "TechPreviewNoUpgrade"}), release="4.11") == []
    )
    assert by_rule("invalid-annotation", account(PREVIEW | {FEATURE_GATE: "TechPreviewNoUpgrade"})) == []
    assert by_rule("invalid-annotation", account(PREVIEW), release="4.11") == [
        "warning invalid-annotation[ignored] lamp"
    ]
    assert by_rule("invalid-annotation", account({FEATURE_GATE: "A"})) == ["warning invalid-annotation[ignored] lamp"]


def test_a_gate_that_is_malformed_or_misspelt_is_not_new():
    for gate in ("A+B", "+", "AWSDedicatedHost"):
        assert (
            in_component_alone("invalid-annotation", account({FEATURE_GATE: gate}), release="5.0")[0].split()[0]
            == "error"
        )
    assert by_rule("invalid-annotation", account({FEATURE_GATE: "A,B+C"}), release="4.22") == [
        "error invalid-annotation[unknown-gate] lamp"
    ]


def test_an_unknown_annotation_may_select_clusters_in_a_release_that_is_newer_than_our_facts():
    for notes, level in (
        ({"release.openshift.io/planet": "a"}, "warning"),
        ({"planet": "a", CREATE_ONLY: "true"}, "error"),
    ):
        found = by_rule("missing-capability", namespace(CONSOLE, "own"), account(notes, namespace="own"), release="5.9")
        assert found == [f"{level} missing-capability[namespace] lamp"]
