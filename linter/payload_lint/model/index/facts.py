"""What the release index keeps of each manifest: only what other components depend on."""

from typing import Any

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import BINDINGS, CRD, ROLES, SCC, Manifest

# A template of the keys to keep. True keeps a whole value, and a template for a list applies to each item.
Template = dict[str, "Template | bool"]


def _all(*names: str) -> Template:
    return dict.fromkeys(names, True)


_ANNOTATIONS = _all(
    keys.DELETE, keys.CREATE_ONLY, keys.BOOTSTRAP_REQUIRED, *keys.SERVING_CERT, keys.NODE_SELECTOR, keys.SCC_UID_RANGE,
    keys.SCC_GROUP_RANGE, keys.DEFAULT_TOLERATIONS,
)  # fmt: skip
_POD: Template = {"hostNetwork": True, "containers": {"ports": True}}
_WORKLOAD: Template = {"spec": {"replicas": True, "template": {"metadata": _all("labels"), "spec": _POD}}}
_BINDING: Template = {"roleRef": _all("kind", "name"), "subjects": _all("kind", "namespace", "name")}
_KEPT: dict[str, Template] = {
    CRD: {"spec": {"group": True, "scope": True, "names": _all("kind", "plural")}},
    "CredentialsRequest": {"spec": {"secretRef": _all("namespace", "name")}},
    "NetworkPolicy": _all("spec"),
    **dict.fromkeys(("Deployment", "DaemonSet"), _WORKLOAD),
    **dict.fromkeys(ROLES, _all("aggregationRule")),
    **dict.fromkeys(BINDINGS, _BINDING),
}
_LABELLED = ("Namespace", "ClusterRole")

# The resources that the links of an operator's chain ask about. Rules for any other are left out.
_RESOURCES = {
    "*", "*/status", "clusteroperators", "clusteroperators/status", "securitycontextconstraints", "pods", "services",
    "endpoints", "endpointslices",
}  # fmt: skip


def facts_of(manifest: Manifest) -> dict[str, Any]:
    """Parts of the manifest's body, at their own key paths."""
    kept = {} if manifest.tombstone else _KEPT.get(manifest.kind, {})
    if manifest.is_a(SCC):
        kept = _all(*(key for key in manifest.body if key not in ("apiVersion", "kind")))
    metadata: Template = {"annotations": _ANNOTATIONS, "labels": manifest.is_a(*_LABELLED)}
    facts: dict[str, Any] = _picked(manifest.body, kept | {"metadata": metadata})
    rules = [
        rule.mapping | {"resources": resources}
        for rule in (manifest["rules"] if manifest.is_a(*ROLES) else ())
        if (resources := [name for name in rule["resources"].texts if name in _RESOURCES])
    ]
    return facts | ({"rules": rules} if rules else {})


def _picked(value: Any, template: Template) -> Any:
    if isinstance(value, list):
        return [_picked(item, template) for item in value]
    picked = {}
    for key, part in template.items() if isinstance(value, dict) else ():
        if part is True and value.get(key) is not None:
            picked[key] = value[key]
        elif isinstance(part, dict) and (inner := _picked(value.get(key), part)):
            picked[key] = inner
    return picked
