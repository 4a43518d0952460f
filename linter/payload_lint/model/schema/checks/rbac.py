"""Roles and bindings."""

from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.checks.names import SUBDOMAIN, Refusals

_RESOURCE_KEYS = ("apiGroups", "resources", "resourceNames")


def role_refusals(role: Manifest) -> Refusals:
    for rule in role["rules"]:
        if not rule["nonResourceURLs"]:
            yield from ((rule[key], "is required") for key in ("apiGroups", "resources") if not rule[key])
        elif role.kind == "Role":
            yield rule["nonResourceURLs"], "is allowed only in a ClusterRole"
        elif rule["nonResourceURLs"].is_set and any(rule[key].is_set for key in _RESOURCE_KEYS):
            yield rule, "mixes resources with nonResourceURLs"


def binding_refusals(binding: Manifest) -> Refusals:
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
