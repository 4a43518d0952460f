"""The Pod Security Standards, as Kubernetes' admission plug-in enforces them. Versions are minor numbers, as 34."""

from collections.abc import Iterator

from payload_lint.model.manifest.field import Field
from payload_lint.model.workloads.pods import (
    PROBES,
    Objection,
    containers_of,
    contexts_of,
    effective,
    host_ports,
    volume_type,
)

_BASELINE_CAPABILITIES = {
    "AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP",
    "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
}  # fmt: skip
_RESTRICTED_VOLUMES = {
    "configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "image", "persistentVolumeClaim", "projected", "secret",
}  # fmt: skip
_CONFINED = ("RuntimeDefault", "Localhost")
_APPARMOR = "container.apparmor.security.beta.kubernetes.io/"

# Each with the first version that allows it.
_SELINUX_TYPES = {"": 0, "container_t": 0, "container_init_t": 0, "container_kvm_t": 0, "container_engine_t": 31}
SAFE_SYSCTLS = {"kernel.shm_rmid_forced": 0} | {
    f"net.ipv4.{name}": since
    for since, names in {
        0: "ip_local_port_range tcp_syncookies ping_group_range ip_unprivileged_port_start",
        27: "ip_local_reserved_ports",
        29: "tcp_keepalive_time tcp_fin_timeout tcp_keepalive_intvl tcp_keepalive_probes",
        32: "tcp_rmem tcp_wmem",
        37: "tcp_slow_start_after_idle tcp_notsent_lowat",
    }.items()
    for name in names.split()
}


def objections(template: Field, level: str, version: int, user_namespaces: bool = True) -> Iterator[Objection]:
    """Why a level refuses a pod. With `user_namespaces`, a pod in one of its own may be root there."""
    pod = template["spec"]
    relaxed = user_namespaces and pod["hostUsers"].value is False
    if level in ("baseline", "restricted"):
        yield from _host_access(pod, version)
        for context in contexts_of(pod):
            yield from _baseline_context(context, version, relaxed and (level == "baseline" or version < 35))
        yield from _baseline_pod(template, version)
    if level == "restricted":
        yield from _restricted(pod, version, relaxed)


def _baseline_context(context: Field, version: int, any_proc_mount: bool) -> Iterator[Objection]:
    selinux = context["seLinuxOptions"]
    for at in (context["privileged"], context["windowsOptions"]["hostProcess"], selinux["user"], selinux["role"]):
        if at:
            yield Objection(at, "may not be set")
    if _SELINUX_TYPES.get(selinux["type"].text, version + 1) > version:
        yield Objection(selinux["type"], "must be a container type")
    if not _BASELINE_CAPABILITIES.issuperset(context["capabilities"]["add"].texts):
        yield Objection(context["capabilities"]["add"], "goes beyond the default capabilities")
    if context["procMount"].text not in ("", "Default") and not any_proc_mount:
        yield Objection(context["procMount"], "must be Default")
    profiles = [context["appArmorProfile"]]
    if version >= 19:
        profiles.append(context["seccompProfile"])
    for profile in profiles:
        if profile.value is not None and profile["type"].text not in _CONFINED:
            yield Objection(profile["type"], "must be RuntimeDefault or Localhost")


def _baseline_pod(template: Field, version: int) -> Iterator[Objection]:
    for sysctl in template["spec"]["securityContext"]["sysctls"]:
        if SAFE_SYSCTLS.get(sysctl["name"].text, version + 1) > version:
            yield Objection(sysctl["name"], "is not a safe sysctl")
    for key, profile in template["metadata"]["annotations"].items():
        is_confined = profile.known_text in ("", "runtime/default") or profile.text.startswith("localhost/")
        if key.startswith(_APPARMOR) and not is_confined:
            yield Objection(profile, "must be runtime/default or a local profile")


def _host_access(pod: Field, version: int) -> Iterator[Objection]:
    yield from (Objection(pod[key], "may not be true") for key in ("hostNetwork", "hostPID", "hostIPC") if pod[key])
    yield from (
        Objection(v["hostPath"], "volumes are not allowed") for v in pod["volumes"] if volume_type(v) == "hostPath"
    )
    yield from (Objection(at, "may not be a port of the host") for at, _ in host_ports(pod))
    if version < 34:
        return
    for container in containers_of(pod):
        handlers = [*(container[probe] for probe in PROBES), *(hook for _, hook in container["lifecycle"].items())]
        hosts = (handler[action]["host"] for handler in handlers for action in ("httpGet", "tcpSocket"))
        yield from (Objection(host, "may not be set") for host in hosts if host.is_set)


def _restricted(pod: Field, version: int, may_be_root: bool) -> Iterator[Objection]:
    for volume in (volume for volume in pod["volumes"] if volume_type(volume) not in _RESTRICTED_VOLUMES):
        yield Objection(volume[volume_type(volume)], "volumes are not allowed")
    if not may_be_root:
        yield from _non_root(pod, version)
    if version < 25 or pod["os"]["name"].text != "windows":
        for container in containers_of(pod):
            yield from _linux_confinement(pod, container, version)


def _non_root(pod: Field, version: int) -> Iterator[Objection]:
    for context in contexts_of(pod):
        if context["runAsNonRoot"].value is False:
            yield Objection(context["runAsNonRoot"], "must be true")
        if version >= 23 and context["runAsUser"].value == 0:
            yield Objection(context["runAsUser"], "may not be 0")
    for container in containers_of(pod):
        non_root = effective(pod, container, "runAsNonRoot")
        if non_root.value is None:
            yield Objection(non_root, "must be true")


def _linux_confinement(pod: Field, container: Field, version: int) -> Iterator[Objection]:
    context, profile = container["securityContext"], effective(pod, container, "seccompProfile")
    if version >= 8 and context["allowPrivilegeEscalation"].value is not False:
        yield Objection(context["allowPrivilegeEscalation"], "must be false")
    if version >= 19 and profile.value is None:
        yield Objection(profile, "must be RuntimeDefault or Localhost")
    if version >= 22 and "ALL" not in context["capabilities"]["drop"].texts:
        yield Objection(context["capabilities"]["drop"], "must include ALL")
    if version >= 22 and set(context["capabilities"]["add"].texts) - {"NET_BIND_SERVICE"}:
        yield Objection(context["capabilities"]["add"], "may hold only NET_BIND_SERVICE")
