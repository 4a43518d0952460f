"""The rule `clusteroperator-status`."""

from helpers import in_payload, obj


def test_no_versions():
    found = in_payload([obj("ClusterOperator", "lamp")])
    assert found == [
        "error clusteroperator-status[no-versions] lamp",
        "note clusteroperator-status[no-related-objects] lamp",
    ]
