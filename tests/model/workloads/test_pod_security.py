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
