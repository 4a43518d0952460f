"""The rule `mount-pins-volumes`."""

import pytest

from helpers import deployment
from samples import by_rule, with_operands_alone

PINS = ["warning mount-pins-volumes[private] lamp-operator"]


def mounting(path, **mount):
    volumes = [{"name": "scratch", "emptyDir": {}}, {"name": "host", "hostPath": {"path": path}}]
    mounts = [{"name": "scratch", "mountPath": "/tmp"}, {"name": "host", "mountPath": "/host"} | mount]
    return deployment(pod={"volumes": volumes}, container={"volumeMounts": mounts})


@pytest.mark.parametrize(
    ("workload", "found"),
    [
        (mounting("/var/lib/kubelet"), PINS),
        (mounting("/var/lib/kubelet/pods/", mountPropagation="None"), PINS),
        (mounting("/var/lib", subPath="kubelet"), PINS),
        (mounting("/var/lib/kubelet", mountPropagation="HostToContainer"), []),
        (mounting("/var/lib/kubelet", subPath="config.json"), []),
        (mounting("/var/lib/kubelet", subPathExpr="$(FILE)"), []),
        (mounting("/var/lib/kubelet/device-plugins"), []),
        (mounting("/"), []),
        (mounting("/var/lib/kubelet") | {"kind": "Job", "apiVersion": "batch/v1"}, []),
    ],
)
def test_each_mount(workload, found):
    assert by_rule("mount-pins-volumes", workload) == found


def test_in_an_operand():
    assert with_operands_alone("mount-pins-volumes", mounting("/var/lib/kubelet")) == PINS
    assert with_operands_alone("mount-pins-volumes", mounting("/var/lib/kubelet", mountPropagation="${MODE}")) == []
