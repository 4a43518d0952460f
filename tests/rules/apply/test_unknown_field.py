"""The rule `unknown-field`."""

from helpers import FEATURE_SET, crd, in_payload
from samples import PREVIEW, lamp


def test_a_field_of_one_variant():
    found = in_payload(
        [
            crd({FEATURE_SET: "Default"}),
            crd(PREVIEW, {"properties": {"a": {"type": "string"}}}),
            lamp({FEATURE_SET: "Default,TechPreviewNoUpgrade"}, spec={"a": "x", "b": "x"}),
        ]
    )
    assert found == ["warning reconcile-fight[not-stored] desk", "warning unknown-field[dropped] desk"]
