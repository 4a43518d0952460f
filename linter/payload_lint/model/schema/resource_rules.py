"""A custom resource under the CEL rules of its CRD."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from payload_lint.cel.rules import broken_rules
from payload_lint.cel.shapes import Shape
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.stored_values import as_stored
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.facts import Release
from payload_lint.util.wording import shortened


class RefusedValue(NamedTuple):
    """Where a rule refuses a resource, and why, in words that follow the name of the field."""

    path: KeyPath
    fault: str


def has_rules(crd: Manifest, release: Release) -> bool:
    return b"x-kubernetes-validations" in crd.file.data and release.has("crd-rules")


def refused_by_rules(
    body: dict[str, Any], crd: Manifest, version: str, release: Release, old: dict[str, Any] | None = None
) -> Iterator[RefusedValue]:
    """Why a resource may not be created; or with an `old` one, why it may not take the place of that."""
    schema = crd.schema(version)
    if not schema or not has_rules(crd, release):
        return
    new = as_stored(body, schema)
    for broken in broken_rules(Shape(schema, is_resource=True), new, old):
        if old is not None and not broken.is_transition:
            continue  # it would refuse a new one too
        fault = broken.fault
        if not broken.failure and broken.entry.get("message"):
            fault += f": {shortened(str(broken.entry['message']), 120)}"
        yield RefusedValue(_narrowed(broken.path, str(broken.entry.get("rule")), new, old), fault)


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
