"""The rule `invalid-annotation`."""

from helpers import CAPABILITY, CREATE_ONLY, DELETE, FEATURE_GATE, HOSTED, INCLUDE, crd, in_payload
from samples import CONSOLE, GATE_TABLE, PREVIEW, account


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
