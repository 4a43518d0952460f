"""The API server's checks that a schema cannot express. Each yields a field and what is wrong with it."""

import re
from collections.abc import Callable, Iterable, Iterator

from payload_lint import Field, Manifest, Payload
from payload_lint.model.manifest.manifest import BINDINGS, CRD, ROLES, WORKLOADS
from payload_lint.model.schema.keywords import quantity, re2_error
from payload_lint.util.wording import did_you_mean

Refusals = Iterator[tuple[Field, str]]

LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
SUBDOMAIN = re.compile(rf"{LABEL}(?:\.{LABEL})*")
WORD = re.compile(r"[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")
QUALIFIED_NAME = re.compile(rf"(?:{SUBDOMAIN.pattern}/)?{WORD.pattern}")
KEY = re.compile(r"[-._a-zA-Z0-9]{1,253}")
HANDLERS = ("exec", "httpGet", "tcpSocket", "grpc")
SCHEMA_TYPES = ("array", "boolean", "integer", "number", "object", "string")
# Built-in kinds whose names are DNS subdomains, as those of all custom resources are. RBAC's may be almost anything.
DNS_NAMED = ("ConfigMap", "Secret", "ServiceAccount", "NetworkPolicy", "PriorityClass", CRD, *WORKLOADS)


def refusals(manifest: Manifest, payload: Payload) -> Refusals:
    yield from _name(manifest, payload)
    yield from _metadata(manifest.metadata)
    if (check := CHECKS.get(manifest.kind)) and manifest.is_a(manifest.kind):
        yield from check(manifest)


def _name(manifest: Manifest, payload: Payload) -> Refusals:
    name, kind = manifest.name, payload.kinds.of(manifest)
    if not name:
        yield manifest.title, "is required"
    elif manifest.is_a("Namespace", "Service"):
        if not re.fullmatch(LABEL, name) or len(name) > 63:
            yield manifest.title, "must be at most 63 lower-case letters, digits and hyphens"
    elif manifest.is_a(*DNS_NAMED) or (kind and kind.crds):
        if not SUBDOMAIN.fullmatch(name) or len(name) > (52 if manifest.is_a("CronJob") else 253):
            yield manifest.title, "must be a short enough name of lower-case letters, digits, hyphens and dots"
    elif "/" in name or "%" in name:
        yield manifest.title, 'may not hold "/" or "%"'


def _metadata(metadata: Field) -> Refusals:
    yield from _labels(metadata["labels"])
    for key in metadata["annotations"].mapping:
        if not QUALIFIED_NAME.fullmatch(key.lower()):
            yield metadata["annotations"][key], "is not a valid key"


def _labels(labels: Field) -> Refusals:
    for key, label in labels.items():
        if not QUALIFIED_NAME.fullmatch(key):
            yield label, "is not a valid key"
        elif label.text and not WORD.fullmatch(label.text):
            yield label, 'must be at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end'


def _repeats(fields: Iterable[Field]) -> Refusals:
    seen = set()
    for field in fields:
        if field.text and field.text in seen:
            yield field, f'repeats "{field.text}"'
        seen.add(field.text)


def _workload(workload: Manifest) -> Refusals:
    pod, spec = workload.pod, workload["spec"]
    if workload.kind != "Pod":
        yield from _metadata(workload.template["metadata"])
    yield from _labels(pod["nodeSelector"])
    yield from _repeats(container["name"] for container in workload.containers)
    yield from _repeats(volume["name"] for volume in pod["volumes"])
    policy = pod["restartPolicy"]
    if workload.is_a("Job", "CronJob") and pod and policy.text in ("", "Always"):
        yield policy, "must be OnFailure or Never"
    elif not workload.is_a("Job", "CronJob", "Pod") and policy.text in ("OnFailure", "Never"):
        yield policy, "must be Always"
    if spec["strategy"]["type"].text == "Recreate" and spec["strategy"]["rollingUpdate"].value is not None:
        yield spec["strategy"]["rollingUpdate"], "may not be set when the type is Recreate"
    for volume in pod["volumes"]:
        if sum(isinstance(value, dict) for value in volume.mapping.values()) > 1:
            yield volume, "has more than one source"
    for toleration in pod["tolerations"]:
        exists = toleration["operator"].text == "Exists"
        if toleration["value"].text if exists else not toleration["key"].text:
            yield toleration, "may have no value with the operator Exists, and needs a key with any other"
        elif toleration["tolerationSeconds"].value is not None and toleration["effect"].text != "NoExecute":
            yield toleration["tolerationSeconds"], "needs the effect NoExecute"
    volumes = {volume["name"].text for volume in pod["volumes"]} | {
        c["metadata"]["name"].text for c in spec["volumeClaimTemplates"]
    }
    for container in workload.containers:
        yield from _container(container, volumes)


def _container(container: Field, volumes: set[str]) -> Refusals:
    for name in (mount["name"] for mount in container["volumeMounts"]):
        if name.text and name.text not in volumes:
            yield name, f'names no volume: "{name.text}"{did_you_mean(name.text, volumes)}'
    yield from _repeats(mount["mountPath"] for mount in container["volumeMounts"])
    yield from _repeats(port["name"] for port in container["ports"])
    for env in container["env"]:
        if "valueFrom" in env and env["value"].text and env["valueFrom"].value is not None:
            yield env, "has both value and valueFrom"
    for resource, request in container["resources"]["requests"].items():
        amount, limit = quantity(request.value), quantity(container["resources"]["limits"][resource].value)
        if amount is not None and limit is not None and amount > limit * (1 + 1e-9):
            yield request, "is more than the limit"
    for probe in (container[name] for name in ("livenessProbe", "readinessProbe", "startupProbe")):
        if probe.value is not None and sum(probe[handler].value is not None for handler in HANDLERS) != 1:
            yield probe, "needs exactly one of exec, httpGet, tcpSocket and grpc"
    context = container["securityContext"]
    if context["privileged"] and context["allowPrivilegeEscalation"].value is False:
        yield context["allowPrivilegeEscalation"], "cannot be false in a privileged container"


def _role(role: Manifest) -> Refusals:
    for rule in role["rules"]:
        if not rule["nonResourceURLs"]:
            yield from ((rule[key], "is required") for key in ("apiGroups", "resources") if not rule[key])
        elif role.kind == "Role":
            yield rule["nonResourceURLs"], "is allowed only in a ClusterRole"
        elif rule["apiGroups"] or rule["resources"] or rule["resourceNames"]:
            yield rule, "mixes resources with nonResourceURLs"


def _binding(binding: Manifest) -> Refusals:
    cluster_wide = binding.kind == "ClusterRoleBinding"
    if cluster_wide and binding["roleRef"]["kind"].text == "Role":
        yield binding["roleRef"]["kind"], "must be ClusterRole"
    for subject in binding["subjects"]:
        account, group = subject["kind"].text == "ServiceAccount", subject["apiGroup"]
        if group.text and (account or group.text != binding.group):
            yield group, "must be empty for a ServiceAccount" if account else f"must be {binding.group}"
        if account and cluster_wide and not subject["namespace"]:
            yield subject["namespace"], "is required"
        if account and subject["name"].text and not SUBDOMAIN.fullmatch(subject["name"].text):
            yield subject["name"], "is not the name of a ServiceAccount"


def _service(service: Manifest) -> Refusals:
    spec = service["spec"]
    ports = list(spec["ports"])
    yield from _labels(spec["selector"])
    yield from _repeats(port["name"] for port in ports)
    if (
        not ports
        and "None" not in (spec["clusterIP"].text, *spec["clusterIPs"].texts)
        and spec["type"].text != "ExternalName"
    ):
        yield spec["ports"], "is required"
    yield from (
        (port["name"], "is required when there are several ports")
        for port in ports
        if len(ports) > 1 and not port["name"]
    )


def _data(holder: Manifest) -> Refusals:
    for section in ("data", "binaryData", "stringData"):
        yield from ((value, "is not a valid key") for key, value in holder[section].items() if not KEY.fullmatch(key))
    if sum(len(value.text) for _, value in holder["data"].items()) > 1 << 20 and holder.kind == "ConfigMap":
        yield holder["data"], "is larger than 1 MiB"
    if holder["type"].text == "kubernetes.io/service-account-token" and not (
        at := holder.annotation("kubernetes.io/service-account.name")
    ):
        yield at, "is required"


def _budget(budget: Manifest) -> Refusals:
    if budget["spec"]["minAvailable"].value is not None and budget["spec"]["maxUnavailable"].value is not None:
        yield budget["spec"], "has both minAvailable and maxUnavailable"


def _crd(crd: Manifest) -> Refusals:
    spec = crd["spec"]
    if crd.version != "v1" or not spec:
        return
    if (
        spec["group"]
        and spec["names"]["plural"]
        and crd.name != (name := f"{spec['names']['plural'].text}.{spec['group'].text}")
    ):
        yield crd.title, f'must be "{name}"'
    if spec["versions"] and sum(version["storage"].value is True for version in spec["versions"]) != 1:
        yield spec["versions"], "must have exactly one storage version"
    if spec["preserveUnknownFields"]:
        yield spec["preserveUnknownFields"], "cannot be true"
    if spec["group"].text.endswith((".k8s.io", ".kubernetes.io")) and not (
        at := crd.annotation("api-approved.kubernetes.io")
    ):
        yield at, "is required in this group"
    yield from _repeats(version["name"] for version in spec["versions"])
    for version in spec["versions"]:
        yield from _structure(version["schema"]["openAPIV3Schema"])


def _structure(root: Field) -> Refusals:
    """A CRD's schema must give every field a type. This walks most of a payload's bytes, so it avoids Fields."""
    pending: list[tuple[object, tuple[str, ...]]] = [(root.value, ())] if root else []
    while pending:
        node, path = pending.pop()
        if type(node) is not dict:
            continue
        declared = node.get("type")
        if declared not in SCHEMA_TYPES:
            if declared or not (
                node.get("x-kubernetes-int-or-string") or node.get("x-kubernetes-preserve-unknown-fields")
            ):
                yield root.at(*path, "type"), f"must be one of {', '.join(SCHEMA_TYPES)}"
        elif declared == "array" and node.get("items") is None:
            yield root.at(*path, "items"), "is required"
        if "pattern" in node and type(node["pattern"]) is str and (error := re2_error(node["pattern"])):
            yield root.at(*path, "pattern"), f"is not a Go regular expression: {error}"
        if declared != "string":
            if type(fields := node.get("properties")) is dict:
                for name, field in fields.items():
                    pending.append((field, (*path, "properties", name)))
            for key in ("items", "additionalProperties"):
                if key in node:
                    pending.append((node[key], (*path, key)))


CHECKS: dict[str, Callable[[Manifest], Refusals]] = {
    **dict.fromkeys(WORKLOADS, _workload),
    **dict.fromkeys(ROLES, _role),
    **dict.fromkeys(BINDINGS, _binding),
    **dict.fromkeys(("ConfigMap", "Secret"), _data),
    "Service": _service,
    "PodDisruptionBudget": _budget,
    CRD: _crd,
}
