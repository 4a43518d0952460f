"""The Pod Security Standards. tests/integration has the same against a real server."""

import pytest

from helpers import deployment, manifest_of
from payload_lint.model.workloads.pod_security import objections

POD = {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}}
CONTAINER = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}


@pytest.mark.parametrize(
    ("pod", "context", "version", "highest"),
    [
        ({}, {}, 34, "restricted"),
        ({"hostPID": True}, {}, 34, "privileged"),
        ({"volumes": [{"name": "v", "nfs": {}}]}, {}, 34, "baseline"),
        ({"volumes": [{"name": "v"}]}, {}, 34, "restricted"),
        ({"securityContext": {}}, POD, 34, "restricted"),
        ({}, {"runAsUser": 0}, 34, "baseline"),
        ({}, {"runAsUser": 0}, 22, "restricted"),
        ({"hostUsers": False}, {"runAsUser": 0}, 35, "restricted"),
        ({}, {"capabilities": {"drop": ["ALL"], "add": ["CHOWN"]}}, 34, "baseline"),
        ({}, {"capabilities": {"drop": ["ALL"], "add": ["SYS_TIME"]}}, 34, "privileged"),
        ({}, {"seLinuxOptions": {"type": "container_engine_t"}}, 31, "restricted"),
        ({}, {"seLinuxOptions": {"type": "container_engine_t"}}, 30, "privileged"),
    ],
)
def test_the_strictest_level_that_admits_a_pod(pod, context, version, highest):
    body = deployment(pod={"securityContext": POD} | pod, container={"securityContext": CONTAINER | context})
    template = manifest_of(body).template
    assert (
        next(
            level for level in ("restricted", "baseline", "privileged") if not any(objections(template, level, version))
        )
        == highest
    )


def admits(level, version, pod=None, context=None, notes=None, **container):
    body = deployment(
        pod={"securityContext": POD} | (pod or {}),
        container={"securityContext": CONTAINER | (context or {})} | container,
    )
    body["spec"]["template"]["metadata"]["annotations"] = notes or {}
    return not any(objections(manifest_of(body).template, level, version))


@pytest.mark.parametrize(
    ("level", "since", "change"),
    [
        ("restricted", 8, {"context": {"allowPrivilegeEscalation": None}}),
        ("restricted", 19, {"pod": {"securityContext": {"runAsNonRoot": True}}}),
        ("baseline", 19, {"context": {"seccompProfile": {"type": "Unconfined"}}}),
        ("restricted", 22, {"context": {"capabilities": {}}}),
        ("restricted", 22, {"context": {"capabilities": {"drop": ["ALL"], "add": ["KILL"]}}}),
        ("restricted", 23, {"context": {"runAsUser": 0}}),
        ("baseline", 34, {"livenessProbe": {"httpGet": {"host": "a"}}}),
        ("restricted", 35, {"pod": {"hostUsers": False}, "context": {"procMount": "Unmasked"}}),
    ],
)
def test_the_version_that_first_refuses(level, since, change):
    assert admits(level, since - 1, **change) and not admits(level, since, **change)


def test_the_version_that_first_admits():
    on_windows = {"pod": {"os": {"name": "windows"}}, "context": {"capabilities": {}}}
    assert admits("restricted", 25, **on_windows) and not admits("restricted", 24, **on_windows)
    tuned = {"securityContext": {"sysctls": [{"name": "net.ipv4.ip_local_reserved_ports"}]}}
    assert admits("baseline", 27, tuned) and not admits("baseline", 26, tuned)


def test_an_unmasked_proc_needs_a_user_namespace():
    assert admits("baseline", 35, {"hostUsers": False}, {"procMount": "Unmasked"})
    assert not admits("baseline", 35, context={"procMount": "Unmasked"})


def test_apparmor_annotations():
    key = "container.apparmor.security.beta.kubernetes.io/operator"
    notes = [{key: "runtime/default"}, {key: "localhost/a"}, {"other": "unconfined"}, {key: "unconfined"}]
    assert [admits("baseline", 30, notes=one) for one in notes] == [True, True, True, False]
