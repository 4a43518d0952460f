"""The rule `configmap-without-data`."""

from helpers import in_payload, obj
from samples import mounting

MOUNTING = mounting({"configMap": {"name": "state"}})


def test_a_mounted_one():
    found = in_payload([obj("ConfigMap", "state"), MOUNTING])
    assert found == ["note configmap-without-data[empty] state"]


def test_one_that_nothing_reads():
    found = in_payload([obj("ConfigMap", "state")])
    assert found == []
