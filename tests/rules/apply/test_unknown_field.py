"""The rule `unknown-field`."""

from helpers import FEATURE_SET, crd, deployment, findings, in_payload, obj
from samples import PREVIEW, account, by_rule, lamp, said, with_operands_alone

NO_HOME = "correct its name or its indentation, or remove it if the setting is not wanted"


def test_a_field_of_one_variant():
    found = in_payload(
        [
            crd({FEATURE_SET: "Default"}),
            crd(PREVIEW, {"properties": {"a": {"type": "string"}}}),
            lamp({FEATURE_SET: "Default,TechPreviewNoUpgrade"}, spec={"a": "x", "b": "x"}),
        ]
    )
    assert found == ["note reconcile-fight[not-stored] desk", "warning unknown-field[dropped] desk"]


def test_only_a_key_in_the_wrong_case_may_still_be_read_by_an_operator():
    for key, may_be_read in (("Immutable", True), ("immutible", False)):
        assert with_operands_alone("unknown-field", obj("ConfigMap", "a", **{key: True})) == [
            "warning unknown-field[dropped] a"
        ]
        effect = findings("--operands", "assets", "--select", "unknown-field")[0]["effect"]
        assert ("letter case" in effect) == may_be_read


def test_a_key_with_a_slash_is_an_annotation_only_in_the_metadata():
    assert by_rule("unknown-field", account(**{"a.example.com/b": "c"})) == ["warning unknown-field[dropped] lamp"]
    assert said("unknown-field", "remedy") == [NO_HOME]


def test_a_containers_key_is_moved_only_from_within_the_pod():
    assert by_rule("unknown-field", deployment(pod={"imagePullPolicy": "Always"})) == [
        "warning unknown-field[dropped] lamp-operator"
    ]
    assert "containers[0]" in said("unknown-field", "remedy")[0]
    assert by_rule(
        "unknown-field", deployment(spec={"strategy": {"rollingUpdate": {"imagePullPolicy": "Always"}}})
    ) == ["warning unknown-field[dropped] lamp-operator"]
    assert said("unknown-field", "remedy") == [NO_HOME]
