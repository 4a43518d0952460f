"""What the release index keeps of each manifest: what other components depend on, and what no update can change."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import BINDINGS, CRD, ROLES, SCC, Manifest
from payload_lint.model.workloads.rbac import INDEXED_RESOURCES
from payload_lint.read.yaml.documents import KeyPath

# A template of the keys to keep. True keeps a whole value, and a template for a list applies to each item.
Template = dict[str, "Template | bool"]


def _all(*names: str) -> Template:
    return dict.fromkeys(names, True)


_ANNOTATIONS = _all(
    keys.DELETE, keys.CREATE_ONLY, keys.BOOTSTRAP_REQUIRED, *keys.SERVING_CERT, keys.NODE_SELECTOR, keys.SCC_UID_RANGE,
    keys.SCC_GROUP_RANGE, keys.DEFAULT_TOLERATIONS,
)  # fmt: skip
_CONTAINER: Template = {"ports": True, "securityContext": True, "volumeMounts": _all("name")}
_POD: Template = {
    **_all("hostNetwork", "hostPID", "hostIPC", "hostUsers", "securityContext", "volumes", "priorityClassName"),
    **_all("serviceAccountName", "serviceAccount", "automountServiceAccountToken"),
    **dict.fromkeys(("containers", "initContainers"), _CONTAINER),
}
_POD_METADATA: Template = {"labels": True, "annotations": _all(keys.REQUIRED_SCC)}
_WORKLOAD: Template = {"spec": {"replicas": True, "template": {"metadata": _POD_METADATA, "spec": _POD}}}
_BINDING: Template = {"roleRef": _all("kind", "name"), "subjects": _all("kind", "namespace", "name")}
_VERSION: Template = {"name": True, "served": True, "storage": True, "subresources": True}
_KEPT: dict[str, Template] = {
    CRD: {"spec": {"group": True, "scope": True, "names": _all("kind", "plural"), "versions": _VERSION}},
    "CredentialsRequest": {"spec": {"secretRef": _all("namespace", "name")}},
    "NetworkPolicy": _all("spec"),
    **dict.fromkeys(("Deployment", "DaemonSet"), _WORKLOAD),
    **dict.fromkeys(ROLES, _all("aggregationRule")),
    **dict.fromkeys(BINDINGS, _BINDING),
}
_LABELLED = ("Namespace", "ClusterRole")


def facts_of(manifest: Manifest, immutable: Iterable[KeyPath]) -> dict[str, Any]:
    """Parts of the manifest's body, at their own key paths. `immutable` names further ones to keep."""
    template: Template = {}
    if manifest.is_a(SCC):
        template = _all(*(key for key in manifest.body if key not in ("apiVersion", "kind")))
    elif not manifest.tombstone:
        template = reduce(_with_path, immutable, _KEPT.get(manifest.kind, {}))
    metadata: Template = {"annotations": _ANNOTATIONS, "labels": manifest.is_a(*_LABELLED)}
    facts: dict[str, Any] = _picked(manifest.body, template | {"metadata": metadata})
    if manifest.is_a(*ROLES):
        for rule in manifest["rules"]:
            resources = [name for name in rule["resources"].texts if name in INDEXED_RESOURCES]
            if resources:
                facts.setdefault("rules", []).append(rule.mapping | {"resources": resources})
    return facts


def _with_path(template: Template, path: KeyPath) -> Template:
    """The template, made to keep the whole value at a key path too."""
    key = str(path[0])
    inner = template.get(key, {})
    if len(path) == 1 or not isinstance(inner, dict):
        return template | {key: True}
    return template | {key: _with_path(inner, path[1:])}


def _picked(value: Any, template: Template) -> Any:
    if isinstance(value, list):
        return [_picked(item, template) for item in value]
    if not isinstance(value, dict):
        return {}
    picked = {}
    for key, part in template.items():
        if part is True and value.get(key) is not None:
            picked[key] = value[key]
        elif isinstance(part, dict):
            inner = _picked(value.get(key), part)
            if inner:
                picked[key] = inner
    return picked
