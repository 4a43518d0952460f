"""What is read from a pod's spec."""

from helpers import deployment, manifest_of
from payload_lint import NO, YES
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.workloads.pods import effective, host_ports, runs_on_management_cluster, tolerates
from payload_lint.read.files.origin import OPERAND
from payload_lint.read.files.source import SourceFile
from payload_lint.release.facts import Release


def field(body):
    return manifest_of(body).at()


def test_a_containers_setting_wins_over_the_pods():
    pod = field({"securityContext": {"runAsUser": 1}, "containers": [{"securityContext": {"runAsUser": 2}}, {}]})
    assert [effective(pod, container, "runAsUser").value for container in pod["containers"]] == [2, 1]
    assert effective(pod, pod["containers"][1], "runAsGroup").path[0] == "containers"


def test_the_ports_that_a_pod_takes_on_its_node():
    ports = [
        {"containerPort": 1, "hostPort": 2},
        {"containerPort": 3, "protocol": "UDP"},
        {"containerPort": 0},
        {"containerPort": "a"},
    ]
    pod = {"containers": [{"ports": ports}]}
    assert [port for _, port in host_ports(field(pod))] == [(2, "TCP")]
    assert [port for _, port in host_ports(field(pod | {"hostNetwork": True}))] == [(2, "TCP"), (3, "UDP")]


def test_what_a_toleration_covers():
    assert tolerates(field({"key": "a"}), "a") is YES
    assert tolerates(field({"key": "a", "operator": "Exists", "value": "b"}), "a") is YES
    assert tolerates(field({"operator": "Exists"}), "a") is YES
    assert tolerates(field({"key": "a", "value": "b"}), "a") is NO
    assert tolerates(field({}), "a") is NO


def test_only_its_priority_class_puts_an_operand_on_the_management_cluster():
    def is_there(priority):
        file = SourceFile("a.yaml", b"", origin=OPERAND)
        workload = Manifest(file, 0, deployment(pod={"priorityClassName": priority}))
        return runs_on_management_cluster(workload, Release("4.20"))

    assert is_there("hypershift-control-plane")
    assert not is_there("system-cluster-critical")
