"""The fields of a stored object that may not change."""

from collections.abc import Iterator
from typing import Any

from payload_lint.model.manifest.field import Document
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.custom_resources import RefusedValue, refused_transitions
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.facts import Release


def immutable_fields(manifest: Manifest, stored: Document, release: Release) -> dict[KeyPath, bool]:
    """Each field that a built-in kind freezes, and whether the order of its items counts."""

    def has(values: dict[str, Any]) -> bool:
        return any(stored.at(*name.split(".")).value == value for name, value in values.items())

    fields: dict[KeyPath, bool] = {}
    for entry in entries_for(manifest, release):
        if ("when" not in entry or has(entry["when"])) and not has(entry.get("unless", {})):
            for name in entry["names"]:
                fields[tuple(name.split("."))] = "unordered" not in entry
    return fields


def entries_for(manifest: Manifest, release: Release) -> list[dict[str, Any]]:
    """What the release's data says cannot change in the manifest's kind."""
    return [entry for entry in release.entries("update/immutable") if manifest.is_a(entry["at"])]


def indexed_immutable_fields(manifest: Manifest, release: Release) -> list[KeyPath]:
    """The immutable fields that an index holds.

    It leaves out those that are immutable only in some objects. They are a Secret's or a ConfigMap's data, and a Job's
    template, which in an index would have the images of one build.
    """
    always = [entry for entry in entries_for(manifest, release) if "when" not in entry and "unless" not in entry]
    return [tuple(name.split(".")) for entry in always for name in entry["names"]]


def changed_immutable_fields(
    manifest: Manifest, before: Document, after: Document, crd: Manifest | None, release: Release
) -> Iterator[RefusedValue]:
    """The changes that a built-in kind refuses, or a transition rule of a `crd`."""
    for path, is_ordered in immutable_fields(manifest, before, release).items():
        old, new = before.at(*path).value, after.at(*path).value
        if not is_ordered and type(old) is list and type(new) is list:
            old, new = sorted(old, key=str), sorted(new, key=str)
        if old != new:
            yield RefusedValue(path, "is immutable")
    if crd:
        yield from refused_transitions(after.body, before.body, crd, manifest.version, release)
