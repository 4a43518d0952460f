"""The kinds that have only a check or two."""

import re

from payload_lint.model.manifest.answers import NO
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.checks.names import Refusals, filled_in, selector
from payload_lint.util.wording import did_you_mean, listed

_KEY = re.compile(r"[-._a-zA-Z0-9]{1,253}")
_POD_SECURITY = "pod-security.kubernetes.io/"
_LEVELS = ("privileged", "baseline", "restricted")
_MODES = ("enforce", "audit", "warn")
_REQUIRED_KEYS = {
    "kubernetes.io/tls": ("tls.crt", "tls.key"),
    "kubernetes.io/dockerconfigjson": (".dockerconfigjson",),
    "kubernetes.io/dockercfg": (".dockercfg",),
}
_HIGHEST_PRIORITY = 1_000_000_000
_SYSTEM_PRIORITIES = ("system-cluster-critical", "system-node-critical")


def data_refusals(holder: Manifest) -> Refusals:
    """A ConfigMap or a Secret."""
    for section in ("data", "binaryData", "stringData"):
        for key, value in holder[section].items():
            if not _KEY.fullmatch(key):
                yield filled_in(value), "is not a valid key"
    if holder.kind == "ConfigMap":
        yield from (
            (value, "is in binaryData too") for key, value in holder["data"].items() if key in holder["binaryData"]
        )
        if sum(len(value.text) for _, value in holder["data"].items()) > 1 << 20:
            yield holder["data"], "is larger than 1 MiB"
        return
    for key in _REQUIRED_KEYS.get(holder["type"].text, ()):
        if holder["data"].has(key) is NO and holder["stringData"].has(key) is NO:
            yield holder["data"][key], "is required in a Secret of this type"
    account = holder.annotation("kubernetes.io/service-account.name")
    if holder["type"].text == "kubernetes.io/service-account-token" and not account:
        yield account, "is required"


def budget_refusals(budget: Manifest) -> Refusals:
    spec = budget["spec"]
    amounts = [spec[key] for key in ("minAvailable", "maxUnavailable") if spec[key].is_present]
    if len(amounts) > 1:
        yield spec, "has both minAvailable and maxUnavailable"
    for amount in amounts:
        if amount.text and not (re.fullmatch("[0-9]{1,9}%", amount.text) and int(amount.text[:-1]) <= 100):
            yield amount, "must be an unquoted number, or a percentage of at most 100"
    yield from selector(spec["selector"])


def priority_refusals(priority: Manifest) -> Refusals:
    if priority.name in _SYSTEM_PRIORITIES:
        return
    value = priority["value"].value
    if priority.name.startswith("system-"):
        yield priority.title, 'may not start with "system-"'
    elif type(value) is int and value > _HIGHEST_PRIORITY:
        yield priority["value"], f"must be at most {_HIGHEST_PRIORITY}"


def flow_refusals(schema: Manifest) -> Refusals:
    for policy in schema["spec"]["rules"]:
        for rule in (*policy["resourceRules"], *policy["nonResourceRules"]):
            for key in ("verbs", "apiGroups", "resources", "nonResourceURLs"):
                if "*" in rule[key] and len(list(rule[key])) > 1:
                    yield rule[key], 'may have nothing beside "*"'
        for rule in policy["resourceRules"]:
            if not rule["clusterScope"] and not rule["namespaces"]:
                yield rule["namespaces"], "is required unless clusterScope is true"


def pod_security_refusals(namespace: Manifest) -> Refusals:
    """What the Pod Security plug-in refuses in a Namespace's labels."""
    for mode in _MODES:
        level, version = (namespace.metadata["labels"][_POD_SECURITY + key] for key in (mode, f"{mode}-version"))
        if type(level.value) is str and level.text not in _LEVELS:
            yield level, f"must be {listed(_LEVELS, 'or')}{did_you_mean(level.text, _LEVELS)}"
        if type(version.value) is str and not re.fullmatch(r"latest|v1\.(0|[1-9][0-9]*)", version.text):
            yield version, 'must be "latest", or a version such as "v1.30"'


def stream_refusals(stream: Manifest) -> Refusals:
    """A tag of a stream, with or without that stream's name, has no slash. A pull spec does."""
    for source in (tag["from"] for tag in stream["spec"]["tags"] if tag["from"]):
        kinds = ("DockerImage", "ImageStreamTag", "ImageStreamImage")
        if source["kind"].text not in ("", *kinds):
            yield source["kind"], f"must be {listed(kinds, 'or')}"
        elif source["kind"].text in kinds[1:] and "/" in source["name"].text:
            yield source["kind"], "must be DockerImage, as the name is a pull spec"
