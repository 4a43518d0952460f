"""The entries of `ClusterVersion.spec.overrides`, in the five forms that people keep them in."""

from collections.abc import Iterable
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.model.manifest.field import Field, Identity

FIELDS = ("kind", "group", "namespace", "name", "unmanaged")
_FORMS = "a ClusterVersion, a List of one, a list of overrides, a merge patch or a JSON patch"


class Override(NamedTuple):
    """One entry, and where it is written."""

    at: Field
    identity: Identity
    unmanaged: bool

    def matches(self, target: Identity, any_group: bool = False) -> bool:
        """Whether the entry names an object. Namespaces are compared only if the manifest has one."""
        group, kind, namespace, name = self.identity
        return (
            (kind, name) == (target.kind, target.name)
            and target.namespace in ("", namespace)
            and (any_group or group == target.group)
        )


def deciding(overrides: Iterable[Override], target: Identity, any_group: bool = False) -> Override | None:
    """The first entry that matches, which is the only one that counts."""
    return next((override for override in overrides if override.matches(target, any_group)), None)


def unmanaged_by(overrides: Iterable[Override], target: Identity, any_group: bool = False) -> Override | None:
    """The entry that makes the CVO skip an object, if any."""
    override = deciding(overrides, target, any_group)
    return override if override and override.unmanaged else None


def read_overrides(root: Field) -> list[Override]:
    """The entries of a file of overrides. Raises LintError if the document has none of the known forms."""
    overrides = []
    for entry in _entries(root):
        if not entry.mapping.keys() & {"name", "unmanaged"}:
            raise _other_shape(entry, "is not an override")
        for key in Identity._fields:
            if not isinstance(entry[key].value, str | None):
                raise LintError(f"{root.source.file.path}: {entry[key]} must be a string")
        if not isinstance(entry["unmanaged"].value, bool | None):
            raise LintError(f"{root.source.file.path}: {entry['unmanaged']} must be true or false")
        identity = Identity(*(entry[key].text for key in Identity._fields))
        overrides.append(Override(entry, identity, entry["unmanaged"].value is True))
    return overrides


def _entries(root: Field) -> list[Field]:
    if any("op" in item for item in root):
        return _patched(root)
    if type(root.value) is list:
        return list(root)
    if root["kind"].text in ("List", "ClusterVersionList") and len(root["items"]) == 1:
        root = root["items"][0]
    if root["kind"].text == "ClusterVersion" or ("kind" not in root and "overrides" in root["spec"]):
        return _listed(root["spec"]["overrides"])
    raise _other_shape(root, "has no spec.overrides")


def _patched(operations: Field) -> list[Field]:
    """The list that a JSON patch leaves, on a cluster whose other entries we do not know."""
    entries: list[Field] = []
    touched = False
    for operation in operations:
        steps = operation["path"].text.split("/")[1:]
        verb = operation["op"].text
        if steps[:2] not in (["spec"], ["spec", "overrides"]) or verb == "test":
            continue
        touched = True
        if verb not in ("add", "replace", "remove") or len(steps) > 3:
            raise LintError(f"{operations.source.file.path}: {operation} edits entries that are not in this file")
        if len(steps) == 3:
            _patch_entry(entries, verb, steps[2], operation["value"])
        elif verb == "remove":
            entries = []
        elif len(steps) == 2:
            entries = _listed(operation["value"])
        else:
            entries = _listed(operation["value"]["overrides"])
    if not touched:
        raise _other_shape(operations, "does not patch /spec/overrides")
    return entries


def _patch_entry(entries: list[Field], verb: str, step: str, value: Field) -> None:
    """A step that is not a position, such as `-`, stands for the end."""
    position = len(entries)
    if step.isdecimal() and len(step) < 9:
        position = int(step)
    if verb != "add":
        del entries[position : position + 1]
    if verb != "remove":
        entries.insert(position, value)


def _listed(field: Field) -> list[Field]:
    if field.value is not None and type(field.value) is not list:
        raise _other_shape(field, "is not a list")
    return list(field)


def _other_shape(field: Field, fault: str) -> LintError:
    return LintError(f"{field.source.file.path}: {str(field) or 'the file'} {fault}; expected {_FORMS}")
