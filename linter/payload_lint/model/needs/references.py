"""Resolves the fields that name other objects, from the table in the release data."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from payload_lint.model.manifest.field import Field, Identity
from payload_lint.model.manifest.manifest import GROUPS, Manifest
from payload_lint.model.schema.kinds import Kinds
from payload_lint.read.templates.unknowns import MORE
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped_by_each


class Reference(NamedTuple):
    """`entry` is the entry of references.yaml that describes the field."""

    at: Field
    target: Identity
    entry: dict[str, Any]


def references_of(manifest: Manifest, kinds: Kinds) -> Iterator[Reference]:
    for entry in _by_kind(kinds.release).get(manifest.kind, ()):
        kind, dot, group = entry["to"].partition(".")
        api = Identity(group.removesuffix("core") if dot else GROUPS[kind], kind)
        for at in fields_at(manifest.at(), entry["at"]):
            if at.text and at.text != "*":
                is_namespaced = api not in kinds.known or kinds.known[api].namespaced
                namespace = _namespace(manifest, at, entry.get("in", "")) if is_namespaced else ""
                yield Reference(at, api._replace(namespace=namespace, name=at.text), entry)


def ports_named_by(reference: Reference) -> list[tuple[Field, Any]]:
    """Where a reference to a Service names a port of it, and the port."""
    ports = []
    for path in reference.entry.get("port", ()):
        start = reference.at.source.at() if path.startswith("/") else reference.at.parent
        at = start.at(*steps_of(path.removeprefix("/")))
        port = at.value or reference.entry.get("default_port")
        if port:
            ports.append((at, port))
    return ports


def fields_at(top: Field, path: str) -> list[Field]:
    """The fields that are there at a dotted path, in which * is each item of a list."""
    fields = [top]
    for step in steps_of(path):
        if not fields:
            break
        if step == "*":
            fields = [item for field in fields for item in field]
        else:
            fields = [field[step] for field in fields if step in field.mapping]
    return fields


@cache
def steps_of(path: str) -> list[str]:
    """The keys of a dotted path. A dot within a key has a backslash before it."""
    return [step.replace("\\", "") for step in re.split(r"(?<!\\)\.", path)]


def _namespace(manifest: Manifest, at: Field, path: str) -> str:
    start = manifest.at() if path.startswith("/") else at.parent
    written = fields_at(start, path.removeprefix("/"))
    if written:
        return written[0].text
    return MORE if path and start.is_open else manifest.namespace


@lru_cache(maxsize=8)
def _by_kind(release: Release) -> dict[str, list[dict[str, Any]]]:
    return grouped_by_each(release.entries("references/references"), lambda entry: entry["names"])
