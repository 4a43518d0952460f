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


def refuses(scc, pod=None, own=None):
    template = manifest_of(deployment(pod=pod, container=context(**(own or {})))).template
    return any(objections(manifest_of(STRICT | scc), template, HOME))


def filled(scc, pod=None, **own):
    template = manifest_of(deployment(pod=pod, container=context(**own))).template
    return filled_in(manifest_of(scc), template, HOME)["spec"]


TOKEN, LOCAL = {"serviceAccountToken": {}}, {"type": "Localhost", "localhostProfile": "a"}


SAFE = context(sysctls=[{"name": "kernel.shm_rmid_forced"}])


def projecting(*sources):
    return {"volumes": [{"name": "v", "projected": {"sources": list(sources)}}]}


def labelled_as(**options):
    return {"seLinuxContext": {"type": "MustRunAs", "seLinuxOptions": options}}


@pytest.mark.parametrize(
    ("refusing", "admitting", "pod", "own"),
    [
        ({"forbiddenSysctls": ["kernel.*"]}, {}, SAFE, {}),
        ({}, {"volumes": ["*"]}, {"volumes": [{"name": "v", "nfs": {}}]}, {}),
        ({"volumes": ["configMap"]}, {}, projecting(TOKEN), {}),
        ({}, {"volumes": ["projected"]}, projecting(TOKEN, {"configMap": {}}), {}),
        ({"runAsUser": {"type": "MustRunAsNonRoot"}}, {}, {}, {"runAsNonRoot": False}),
        ({}, {"runAsUser": {"type": "RunAsAny"}}, {}, {"runAsUser": 0}),
        ({"fsGroup": {"type": "MustRunAs"}}, {}, context(fsGroup=15), {}),
        ({}, {"allowPrivilegedContainer": True}, {}, {"privileged": True}),
        ({}, {"allowPrivilegeEscalation": None}, {}, {"allowPrivilegeEscalation": True}),
        ({"readOnlyRootFilesystem": True}, {}, {}, {"readOnlyRootFilesystem": False}),
        ({}, {"allowedCapabilities": ["*"]}, {}, {"capabilities": {"add": ["KILL"]}}),
        ({"seccompProfiles": []}, {}, {}, {"seccompProfile": {"type": "RuntimeDefault"}}),
        ({}, {"seccompProfiles": ["localhost/a"]}, {}, {"seccompProfile": LOCAL}),
        ({}, labelled_as(type="a"), {}, {"seLinuxOptions": {"type": "a", "level": "s0"}}),
    ],
)
def test_the_setting_that_decides(refusing, admitting, pod, own):
    assert refuses(refusing, pod, own) and not refuses(admitting, pod, own)


def test_what_a_pod_must_say_for_itself():
    assert not refuses({"userNamespaceLevel": "RequirePodLevel"}, {"hostUsers": False})
    assert not refuses({"readOnlyRootFilesystem": True})
    assert refuses(labelled_as(type="a"), own={"seLinuxOptions": {"type": "a"}})


def test_a_pods_own_settings_are_not_filled_over():
    own = context(seccompProfile=LOCAL)
    assert filled(STRICT, own)["securityContext"]["seccompProfile"].value == LOCAL
    assert not filled({})["securityContext"]

    def first(scc, **own):
        return filled(scc, **own)["containers"][0]["securityContext"].mapping

    assert first(STRICT, runAsUser=5)["runAsUser"] == 5
    assert first(STRICT, runAsNonRoot=False)["runAsNonRoot"] is False
    assert first({}, runAsUser=5)["runAsNonRoot"] and "runAsNonRoot" not in first({}, runAsUser=0)
    non_root = first({"runAsUser": {"type": "MustRunAsNonRoot"}})
    assert non_root["runAsNonRoot"] and "runAsUser" not in non_root
