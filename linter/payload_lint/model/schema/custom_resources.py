"""A whole custom resource under its CRD, as the API server judges a create or an update."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from payload_lint.cel.rules import BrokenRule, broken_rules
from payload_lint.cel.shapes import Shape
from payload_lint.cel.values import UNKNOWN
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.custom import faults_as_stored
from payload_lint.model.schema.json_schema import SchemaFault
from payload_lint.model.schema.keywords import ENVELOPE, as_resource
from payload_lint.model.schema.stored_values import as_stored
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.facts import Release
from payload_lint.release.kubernetes import Schema
from payload_lint.util.wording import shortened


class RefusedValue(NamedTuple):
    """Where the server refuses an update, and why, in words that follow the name of the field."""

    path: KeyPath
    fault: str


def discards_status(crd: Manifest, version: str) -> bool:
    """With the status subresource, the server ignores the status in a request for the resource itself."""
    entries = (entry for entry in crd["spec"]["versions"] if entry["name"].text == version)
    return any(entry["subresources"]["status"].value is not None for entry in entries)


def faults_on_create(
    body: dict[str, Any], crd: Manifest, version: str, release: Release, runs_rules: bool = True
) -> list[SchemaFault]:
    """The fields that the server drops, and why it refuses the resource. Rules run only on what fits the schema."""
    schema = crd.schema(version) or {}
    stored = as_stored(body, schema, with_status=not discards_status(crd, version))
    faults = [fault for fault in faults_as_stored(body, stored, as_resource(schema)) if _is_up_to_crd(fault)]
    if runs_rules and all(fault.kind == "unknown" for fault in faults) and has_rules(crd, release):
        for broken in broken_rules(Shape(schema, is_resource=True), stored):
            faults.append(SchemaFault("rule", broken.path, _in_words(broken)))
    return faults


def refused_transitions(
    body: dict[str, Any], old_body: dict[str, Any], crd: Manifest, version: str, release: Release
) -> Iterator[RefusedValue]:
    """Why a resource may not take the place of a stored one."""
    schema = crd.schema(version)
    if not schema or not has_rules(crd, release):
        return
    new, old = _on_cluster(body, schema), _on_cluster(old_body, schema)
    for broken in broken_rules(Shape(schema, is_resource=True), new, old):
        if broken.is_transition:  # any other rule would refuse a new resource too
            yield RefusedValue(_narrowed(broken.path, str(broken.entry.get("rule")), new, old), _in_words(broken))


def breaks_rules_once_stored(body: dict[str, Any], crd: Manifest, version: str) -> bool:
    """Whether a rule refuses a resource even where it exists. Some refuse only one with no status or no `oldSelf`."""
    schema = crd.schema(version) or {}
    stored = _on_cluster(body, schema)
    return any(broken_rules(Shape(schema, is_resource=True), stored, stored))


def has_rules(crd: Manifest, release: Release) -> bool:
    return b"x-kubernetes-validations" in crd.file.data and release.has("crd-rules")


def _on_cluster(body: dict[str, Any], schema: Schema) -> dict[str, Any]:
    """A resource that exists. An update keeps its status, which no file shows."""
    return as_stored(body, schema) | {"status": UNKNOWN}


def _is_up_to_crd(fault: SchemaFault) -> bool:
    """Of the fields that every object has, a CRD may restrict only the name. The others are checked as for any kind."""
    if fault.path == ("metadata", "name"):
        return fault.kind == "value"
    return not fault.path or fault.path[0] not in ENVELOPE


def _in_words(broken: BrokenRule) -> str:
    if not broken.failure and broken.entry.get("message"):
        return f"{broken.fault}: {shortened(str(broken.entry['message']), 120)}"
    return broken.fault


def _narrowed(path: KeyPath, rule: str, new: Any, old: Any) -> KeyPath:
    """For a rule on a parent, the one field that it reads and that has changed, if there is just one."""
    for step in path:
        if type(old) is not dict:
            return path
        new, old = new[step], old.get(step)
    if type(new) is not dict or type(old) is not dict:
        return path
    changed = [key for key in new | old if new.get(key) != old.get(key) and f"oldSelf.{key}" in rule]
    return (*path, changed[0]) if len(changed) == 1 else path
