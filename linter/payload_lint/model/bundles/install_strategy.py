"""The objects that OLM makes from a ClusterServiceVersion: Deployments, accounts, roles and bindings."""

from collections import Counter
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any, NamedTuple

from payload_lint.model.manifest.field import Document, Field
from payload_lint.model.manifest.manifest import RBAC
from payload_lint.read.files.source import SourceFile
from payload_lint.read.templates.unknowns import UnknownValue, stand_in
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.facts import Release

Body = dict[str, Any]
# Whoever installs the operator picks its namespace, and every update stays there.
INSTALL_NAMESPACE = UnknownValue(stand_in("namespace"))
_STRATEGY = ("spec", "install", "spec")
_ROLE_KINDS = {"permissions": "Role", "clusterPermissions": "ClusterRole"}
_NAMED_BY_ACCOUNT: Mapping[KeyPath, KeyPath] = {("metadata", "name"): ("serviceAccountName",)}
_NAMED_BY_ENTRY: Mapping[KeyPath, KeyPath] = {("metadata", "name"): ("name",), ("metadata", "labels"): ("label",)}


class Part(NamedTuple):
    """An object, and the entry or the document `at` which it is written. `written_at` is as in Document."""

    at: Field
    body: Body
    written_at: Mapping[KeyPath, KeyPath] = {}


def parts_of(csv: Field, release: Release) -> Iterator[Part]:
    strategy = csv.at(*_STRATEGY)
    apis = [*csv["spec"]["webhookdefinitions"], *csv["spec"]["apiservicedefinitions"]["owned"]]
    servers = {api["deploymentName"].text for api in apis}
    for entry in strategy["deployments"]:
        spec = entry["spec"].value
        if entry["name"].text and entry["name"].text in servers:
            spec = _with_certificates(entry["spec"], release)
        metadata = {"name": entry["name"].value, "labels": entry["label"].value}
        body = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}
        yield Part(entry, body, _NAMED_BY_ENTRY)
    yield from _accounts_and_rights(strategy)


def without_parts(csv: Body) -> Body:
    """The rest of a ClusterServiceVersion, so that nothing in it is checked twice."""
    rest = deepcopy(csv)
    strategy = _holder(rest).at(*_STRATEGY)
    for entry in strategy["deployments"]:
        entry.mapping.pop("spec", None)
        entry.mapping.pop("label", None)
    for key in _ROLE_KINDS:
        for entry in strategy[key]:
            entry.mapping.pop("rules", None)
    return rest


def _accounts_and_rights(strategy: Field) -> Iterator[Part]:
    """OLM puts a hash into the name of each role. Here it is named for its account, as in every release."""
    first_entries: dict[str, Field] = {}
    for key, kind in _ROLE_KINDS.items():
        counts: Counter[str] = Counter()
        for entry in strategy[key]:
            account = entry["serviceAccountName"].text
            first_entries.setdefault(account, entry)
            counts[account] += 1
            name = f"{account} ({key})" if counts[account] == 1 else f"{account} ({key} {counts[account]})"
            header = {"apiVersion": f"{RBAC}/v1", "metadata": {"name": name}}
            yield Part(entry, header | {"kind": kind, "rules": entry["rules"].value}, _NAMED_BY_ACCOUNT)
            binding = {
                "kind": f"{kind}Binding",
                "roleRef": {"apiGroup": RBAC, "kind": kind, "name": name},
                "subjects": [{"kind": "ServiceAccount", "name": account, "namespace": INSTALL_NAMESPACE}],
            }
            yield Part(entry, header | binding, _NAMED_BY_ACCOUNT)
    for account, entry in first_entries.items():
        body = {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": account}}
        yield Part(entry, body, _NAMED_BY_ACCOUNT)


def _with_certificates(spec: Field, release: Release) -> Any:
    """OLM's volume replaces one of its name, and its mount replaces one at its path. Other items keep their places."""
    body = deepcopy(spec.value)
    for entry in release.entries("bundles/certificate_volumes"):
        pod = _holder(body).at("template", "spec")
        name, path = entry["name"], entry["at"]
        items = [{"key": file, "path": file} for file in entry["names"]]
        volume = {"name": name, "secret": {"secretName": UnknownValue(stand_in("certificate")), "items": items}}
        _put(pod, "volumes", volume, matching="name")
        for container in pod["containers"]:
            if name not in container["volumeMounts"].column("name"):
                _put(container, "volumeMounts", {"name": name, "mountPath": path}, matching="mountPath")
    return body


def _put(holder: Field, key: str, item: Body, matching: str) -> None:
    """Put an item into a list, in place of the first one that has the same value at `matching`."""
    if holder[key].value is None:
        holder.mapping[key] = [item]
    elif type(holder[key].value) is list:
        alike = [other for other in holder[key] if other[matching].value == item[matching]]
        if alike:
            holder[key].value[alike[0].path[-1]] = item
        else:
            holder[key].value.append(item)


def _holder(value: Any) -> Document:
    return Document(SourceFile(""), 0, value)
