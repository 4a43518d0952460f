"""The rule `unschedulable-pod`."""

from helpers import BOTH, deployment, in_payload
from samples import ON_MASTERS


def test_no_masters_when_hosted():
    found = in_payload([deployment(BOTH, pod=ON_MASTERS)])
    assert found == ["warning unschedulable-pod[hosted] lamp-operator"]


def test_a_host_port_surges():
    found = in_payload([deployment(container={"ports": [{"containerPort": 1, "hostPort": 1}]})])
    assert found == ["warning unschedulable-pod[host-port-rollout] lamp-operator"]


def test_a_host_port_with_the_strategy_recreate():
    found = in_payload(
        [
            deployment(
                container={"ports": [{"containerPort": 1, "hostPort": 1}]}, spec={"strategy": {"type": "Recreate"}}
            )
        ]
    )
    assert found == []
