"""The rule `configmap-without-data`."""

from helpers import in_payload, obj
from samples import by_rule, mounting

MOUNTING = mounting({"configMap": {"name": "state"}})


def test_a_mounted_one():
    found = in_payload([obj("ConfigMap", "state"), MOUNTING])
    assert found == ["note configmap-without-data[empty] state"]


def test_one_that_nothing_reads():
    found = in_payload([obj("ConfigMap", "state")])
    assert found == []


def test_binary_data_is_data():
    assert by_rule("configmap-without-data", obj("ConfigMap", "state", binaryData={"a": "YQ=="}), MOUNTING) == []
    assert (
        len(
            by_rule(
                "configmap-without-data", obj("ConfigMap", "full", data={"a": "1"}), obj("ConfigMap", "state"), MOUNTING
            )
        )
        == 1
    )
