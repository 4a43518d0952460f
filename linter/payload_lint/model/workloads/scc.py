"""Whether a security context constraint (SCC) admits a pod, and what it fills in. The SCCs come from manifests."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.workloads.pod_security import SAFE_SYSCTLS
from payload_lint.model.workloads.pods import Objection, containers_of, contexts_of, effective, host_ports, volume_type

_ALLOCATED = range(1_000_000_000, 2_000_000_000)  # a namespace gets some block of these IDs, and we cannot tell which
_HOST_SWITCHES = {"hostNetwork": "allowHostNetwork", "hostPID": "allowHostPID", "hostIPC": "allowHostIPC"}
_SECCOMP_TYPES = {"runtime/default": "RuntimeDefault", "docker/default": "RuntimeDefault", "unconfined": "Unconfined"}


def objections(scc: Manifest, template: Field, namespace: Manifest) -> Iterator[Objection]:
    """Why an SCC refuses a pod in a namespace. What the pod leaves unset, the SCC fills in."""
    pod = template["spec"]
    yield from _host_access(scc, pod)
    yield from _identities(scc, pod, namespace)
    for context in contexts_of(pod):
        yield from _context(scc, context)
    for name in (sysctl["name"] for sysctl in pod["securityContext"]["sysctls"]):
        allowed = name.text in SAFE_SYSCTLS or _listed(name.text, scc["allowedUnsafeSysctls"])
        if not allowed or _listed(name.text, scc["forbiddenSysctls"]):
            yield Objection(name, "is not an allowed sysctl")


def filled_in(scc: Manifest, template: Field, namespace: Manifest) -> Field:
    """The pod template as Pod Security sees it, once an SCC has admitted it."""
    pod = template["spec"]
    spec = dict(pod.mapping)
    default = next((name for name in scc["seccompProfiles"].texts if name != "*"), None)
    if default and pod["securityContext"]["seccompProfile"].value is None:
        profile = {"type": _SECCOMP_TYPES.get(default, "Localhost")}
        spec["securityContext"] = pod["securityContext"].mapping | {"seccompProfile": profile}
    for section in ("initContainers", "containers"):
        spec[section] = [c.mapping | {"securityContext": _filled_context(scc, pod, c, namespace)} for c in pod[section]]
    return Field(template.source, template.path, template.mapping | {"spec": spec})


def _filled_context(scc: Manifest, pod: Field, container: Field, namespace: Manifest) -> dict[str, Any]:
    own, user = container["securityContext"], effective(pod, container, "runAsUser").value
    context, ranges = dict(own.mapping), _user_ranges(scc, namespace)
    if user is None and ranges and scc["runAsUser"]["type"].text != "MustRunAsNonRoot":
        user = context["runAsUser"] = ranges[0].start
    may_be_root = user == 0 or (user is None and not ranges)
    if effective(pod, container, "runAsNonRoot").value is None and not may_be_root:
        context["runAsNonRoot"] = True
    if own["allowPrivilegeEscalation"].value is None:
        if scc["allowPrivilegeEscalation"].value is False:
            context["allowPrivilegeEscalation"] = False
        elif not own["privileged"]:
            context["allowPrivilegeEscalation"] = scc["defaultAllowPrivilegeEscalation"].value
    add, drop = own["capabilities"]["add"].texts, own["capabilities"]["drop"].texts
    context["capabilities"] = {
        "add": add + [name for name in scc["defaultAddCapabilities"].texts if name not in drop],
        "drop": drop + scc["requiredDropCapabilities"].texts,
    }
    return context


def _host_access(scc: Manifest, pod: Field) -> Iterator[Objection]:
    yield from (
        Objection(pod[key], "may not be true") for key, allow in _HOST_SWITCHES.items() if pod[key] and not scc[allow]
    )
    if not scc["allowHostPorts"]:
        yield from (Objection(at, "may not be a port of the host") for at, _ in host_ports(pod))
    if scc["userNamespaceLevel"].text == "RequirePodLevel" and pod["hostUsers"].value is not False:
        yield Objection(pod["hostUsers"], "must be false")
    for volume in pod["volumes"]:
        if not _allows_volume(scc, volume):
            yield Objection(volume[volume_type(volume)], "volumes are not allowed")


def _allows_volume(scc: Manifest, volume: Field) -> bool:
    """The server fills in an absent list as all types, and lets the older switch decide about host paths."""
    source, allowed = volume_type(volume), {name.lower() for name in scc["volumes"].texts}
    if source == "hostPath":
        return bool(scc["allowHostDirVolumePlugin"])
    if scc["volumes"].value is None or "*" in allowed or source.lower() in allowed:
        return True
    only_tokens = source == "projected" and all("serviceAccountToken" in s for s in volume[source]["sources"])
    return only_tokens and "secret" in allowed


def _identities(scc: Manifest, pod: Field, namespace: Manifest) -> Iterator[Objection]:
    """The user of each container, and the groups of the pod."""
    users = _user_ranges(scc, namespace)
    for container in containers_of(pod):
        yield from _outside(effective(pod, container, "runAsUser"), users)
        non_root = effective(pod, container, "runAsNonRoot")
        if scc["runAsUser"]["type"].text == "MustRunAsNonRoot" and non_root.value is False:
            yield Objection(non_root, "must be true")
    context = pod["securityContext"]
    for key, groups in (("fsGroup", [context["fsGroup"]]), ("supplementalGroups", list(context["supplementalGroups"]))):
        if scc[key]["type"].text == "MustRunAs":
            ranges = [_span(entry["min"], entry["max"]) for entry in scc[key]["ranges"]]
            ranges = ranges or _allocated(namespace, keys.SCC_GROUP_RANGE, keys.SCC_UID_RANGE)
            yield from (objection for group in groups for objection in _outside(group, ranges))


def _context(scc: Manifest, context: Field) -> Iterator[Objection]:
    if context["privileged"] and not scc["allowPrivilegedContainer"]:
        yield Objection(context["privileged"], "may not be true")
    if context["allowPrivilegeEscalation"] and scc["allowPrivilegeEscalation"].value is False:
        yield Objection(context["allowPrivilegeEscalation"], "may not be true")
    if context["readOnlyRootFilesystem"].value is False and scc["readOnlyRootFilesystem"]:
        yield Objection(context["readOnlyRootFilesystem"], "must be true")
    allowed = {*scc["allowedCapabilities"].texts, *scc["defaultAddCapabilities"].texts}
    extra = set(context["capabilities"]["add"].texts) - allowed
    if extra and "*" not in allowed:
        yield Objection(context["capabilities"]["add"], f"may not hold {min(extra)}")
    profile, profiles = context["seccompProfile"], scc["seccompProfiles"].texts
    if profile["type"] and "*" not in profiles:
        types = [_SECCOMP_TYPES.get(name) for name in profiles]
        if profile["type"].text not in types and f"localhost/{profile['localhostProfile'].text}" not in profiles:
            yield Objection(profile, "is not an allowed profile" if profiles else "may not be set")
    options, wanted = context["seLinuxOptions"], scc["seLinuxContext"]["seLinuxOptions"]
    if options.value is not None and scc["seLinuxContext"]["type"].text == "MustRunAs":
        differs = any(options[key].text != wanted[key].text for key in ("user", "role", "type"))
        if differs or not options["level"]:  # the level must be the namespace's, which we cannot know
            yield Objection(options, "must be left to the SCC")


def _user_ranges(scc: Manifest, namespace: Manifest) -> list[range]:
    """The IDs that a container may run as; none if it may run as any."""
    strategy = scc["runAsUser"]
    match strategy["type"].text:
        case "MustRunAs":
            return [_span(strategy["uid"], strategy["uid"])]
        case "MustRunAsNonRoot":
            return [range(1, 2**31)]
        case "MustRunAsRange" if strategy["uidRangeMax"]:
            return [_span(strategy["uidRangeMin"], strategy["uidRangeMax"])]
        case "MustRunAsRange":
            return _allocated(namespace, keys.SCC_UID_RANGE)
    return []


def _allocated(namespace: Manifest, *annotations: str) -> list[range]:
    """A namespace's blocks of IDs, each written START/SIZE or FIRST-LAST."""
    written = next(filter(None, map(namespace.annotations.get, annotations)), "")
    blocks = []
    for first, sign, second in re.findall(r"([0-9]{1,10})([/-])([0-9]{1,10})", written):
        if sign == "/":
            blocks.append(range(int(first), int(first) + int(second)))
        else:
            blocks.append(range(int(first), int(second) + 1))
    return blocks or [_ALLOCATED]


def _span(first: Field, last: Field) -> range:
    low, high = (field.value if type(field.value) is int else 0 for field in (first, last))
    return range(low, high + 1)


def _outside(at: Field, ranges: list[range]) -> Iterator[Objection]:
    if ranges and type(at.value) is int and not any(at.value in block for block in ranges):
        yield Objection(at, f"may not be {at.value}")


def _listed(name: str, patterns: Field) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns.texts)
