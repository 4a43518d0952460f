"""Whether an SCC admits a pod."""

import pytest

from helpers import deployment, manifest_of, namespace
from payload_lint.model.workloads.scc import filled_in, objections

STRICT = {
    "kind": "SecurityContextConstraints",
    "allowPrivilegeEscalation": False,
    "requiredDropCapabilities": ["ALL"],
    "runAsUser": {"type": "MustRunAsRange"},
    "fsGroup": {"type": "MustRunAs", "ranges": [{"min": 10, "max": 20}]},
    "seLinuxContext": {"type": "MustRunAs"},
    "seccompProfiles": ["runtime/default"],
    "volumes": ["secret"],
}
HOME = manifest_of(namespace())


def context(**settings):
    return {"securityContext": settings}


@pytest.mark.parametrize(
    ("pod", "leniency", "reason"),
    [
        ({"hostIPC": True}, {"allowHostIPC": True}, "hostIPC may not be true"),
        (
            context(runAsUser=1001),
            {"runAsUser": {"type": "MustRunAsNonRoot"}},
            "securityContext.runAsUser may not be 1001",
        ),
        (context(fsGroup=21), {"fsGroup": {"type": "RunAsAny"}}, "securityContext.fsGroup may not be 21"),
        (
            context(seLinuxOptions={"type": "spc_t"}),
            {"seLinuxContext": {"type": "RunAsAny"}},
            "securityContext.seLinuxOptions must be left to the SCC",
        ),
        (
            context(seccompProfile={"type": "Unconfined"}),
            {"seccompProfiles": ["*"]},
            "securityContext.seccompProfile is not an allowed profile",
        ),
        (
            context(sysctls=[{"name": "net.core.a"}]),
            {"allowedUnsafeSysctls": ["net.*"]},
            "name is not an allowed sysctl",
        ),
        ({"volumes": [{"name": "v", "emptyDir": {}}]}, {"volumes": None}, "emptyDir volumes are not allowed"),
        (
            {"volumes": [{"name": "v", "hostPath": {}}]},
            {"allowHostDirVolumePlugin": True},
            "hostPath volumes are not allowed",
        ),
    ],
)
def test_what_is_refused_and_what_allows_it(pod, leniency, reason):
    template = manifest_of(deployment(pod=pod)).template
    assert list(map(str, objections(manifest_of(STRICT), template, HOME))) == [reason]
    assert list(objections(manifest_of(STRICT | leniency), template, HOME)) == []


def test_a_namespace_may_name_its_own_ids():
    template = manifest_of(deployment(pod=context(runAsUser=1001))).template
    assert not any(
        objections(manifest_of(STRICT), template, manifest_of(namespace({"openshift.io/sa.scc.uid-range": "1000/10"})))
    )


def test_what_is_filled_in():
    workload = manifest_of(deployment())
    pod = filled_in(manifest_of(STRICT), workload.template, HOME)["spec"]
    assert pod["securityContext"].value == {"seccompProfile": {"type": "RuntimeDefault"}}
    settings = pod["containers"][0]["securityContext"].value
    assert (settings["runAsNonRoot"], settings["allowPrivilegeEscalation"], settings["capabilities"]["drop"]) == (
        True,
        False,
        ["ALL"],
    )
    assert workload.body == deployment()
