"""The rule `claimed-twice`."""

import pytest

from helpers import FEATURE_SET, GONE, crd, in_update, obj, with_operands
from samples import PREVIEW, by_rule, credentials, with_operands_alone


def on_node(name, port=30000, notes=None):
    return obj("Service", name, notes, spec={"type": "NodePort", "ports": [{"port": 80, "nodePort": port}]})


def priority(name, is_default=True):
    return obj("PriorityClass", name, api="scheduling.k8s.io/v1", namespace="", value=1, globalDefault=is_default)


def lights(notes=None, group="lamp.example.com", **names):
    manifest = crd(notes)
    manifest["metadata"]["name"] = f"lights.{group}"
    manifest["spec"] |= {"group": group, "names": {"kind": "Light", "plural": "lights"} | names}
    return manifest


@pytest.mark.parametrize(
    ("manifests", "expected"),
    [
        ([on_node("a"), on_node("b")], ["error claimed-twice[node-port] b"]),
        ([on_node("a"), on_node("b", 30001), on_node("c", 0), on_node("d", 0)], []),
        ([on_node("a", notes=PREVIEW), on_node("b", notes={FEATURE_SET: "Default"})], []),
        ([priority("a"), priority("b")], ["error claimed-twice[default-priority] b"]),
        ([priority("a"), priority("a"), priority("b", False)], []),
        ([crd(), lights(kind="Lamp")], ["error claimed-twice[crd-name] lights.lamp.example.com"]),
        ([crd(), lights(shortNames=["lamps"])], ["error claimed-twice[crd-name] lights.lamp.example.com"]),
        ([crd(), lights(group="other.example.com", kind="Lamp")], []),
    ],
)
def test_claims(manifests, expected):
    assert by_rule("claimed-twice", *manifests) == expected


def test_the_last_release_still_holds_its_claim():
    found = "error claimed-twice[crd-name] lamps.lamp.example.com"
    old, gone = lights(kind="Lamp"), lights(GONE)
    assert found in in_update([old], [crd()]) and found in in_update([old], [crd(), gone])
    assert found not in in_update([old], [gone, crd()])


def test_a_node_port_that_is_no_number_is_left_to_invalid_field():
    assert by_rule("claimed-twice", on_node("a", "x"), on_node("b", "x")) == []


def test_two_requests_for_one_cloud_and_one_secret():
    def named(name, kind="AWSProviderSpec"):
        request = credentials(kind)
        request["metadata"]["name"] = name
        return request

    assert by_rule("claimed-twice", named("a"), named("b")) == ["warning claimed-twice[secret] b"]
    assert by_rule("claimed-twice", named("a"), named("b", "GCPProviderSpec")) == []
    assert by_rule("claimed-twice", named("a", ""), named("b", "")) == []


def test_operands_that_ask_for_one_node_port():
    first, second, unnamed = (
        obj("Service", name, spec={"ports": [{"nodePort": 30001}]}) for name in ("a", "b", "${NAME}")
    )
    assert with_operands_alone("claimed-twice", first, second) == ["warning claimed-twice[node-port] b"]
    assert with_operands_alone("claimed-twice", first, unnamed) == []
    assert with_operands({"aws/a.yaml": first, "gcp/b.yaml": second}, "--select", "claimed-twice") == []


def test_a_claim_that_the_operator_fills_in():
    first, second = (crd() | {"metadata": {"name": name}} for name in "ab")
    first["spec"]["names"] = second["spec"]["names"] = {"kind": "REPLACE_ME"}
    assert with_operands_alone("claimed-twice", first, second) == []


def test_an_operand_that_has_yet_to_be_named_may_be_a_copy():
    named, unnamed = (obj("Service", name, spec={"ports": [{"nodePort": 30001}]}) for name in ("a", ""))
    assert with_operands_alone("claimed-twice", named, unnamed) == []
    assert with_operands_alone("claimed-twice", unnamed, named) == []
