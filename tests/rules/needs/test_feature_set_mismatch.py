"""The rule `feature-set-mismatch`."""

from helpers import FEATURE_GATE, crd, in_payload
from samples import GATE_TABLE, lamp


def test_gates_that_cover():
    found = in_payload([crd({FEATURE_GATE: "A"}), crd({FEATURE_GATE: "-A"}), lamp()], "4.22")
    assert found == []


def test_a_custom_gate_can_be_off():
    found = in_payload([GATE_TABLE, crd({FEATURE_GATE: "Dimming"}), lamp()], "4.22")
    assert found == ["error feature-set-mismatch[api] desk"]
