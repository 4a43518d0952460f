"""The rule `monitoring-not-wired`."""

import pytest

from helpers import binding, coded, deployment, namespace, obj, write


@pytest.mark.parametrize("granted", [False, True])
def test_prometheus_needs_a_binding(granted):
    own = {"namespace": "lamp-operator"}
    monitor = obj("ServiceMonitor", "m", spec={"selector": {}, "endpoints": []}, **own)
    grants = [binding(account="prometheus-k8s", account_namespace="openshift-monitoring", **own)] * granted
    files = [
        namespace(name="lamp-operator", labels={"openshift.io/cluster-monitoring": "true"}),
        deployment(**own),
        monitor,
        *grants,
    ]
    assert coded(write("m", files), "--select", "monitoring") == (
        [] if granted else ["warning monitoring-not-wired[no-binding] m"]
    )
