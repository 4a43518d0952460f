"""The markers that put a capability behind a gate."""

from newer import go_capabilities
from payload_lint.release.go_api import capabilities_in


def test_a_marker_for_several_gates_together_counts_only_if_no_single_gate_brings_the_capability():
    markers = [
        'FeatureGateAwareEnum:featureGate="",enum=Power',
        "FeatureGateAwareEnum:featureGate=Lamps,enum=Power;Lighting",
        "FeatureGateAwareEnum:requiredFeatureGate=Lamps;Shades,enum=Power;Lighting;Dimming",
    ]
    capabilities = capabilities_in(go_capabilities("Power", "Lighting", "Dimming", markers=markers))
    assert {one.name: one.gates for one in capabilities} == {
        "Power": (),
        "Lighting": ("Lamps",),
        "Dimming": ("Lamps", "Shades"),
    }
