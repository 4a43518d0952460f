"""The field tables of Kubernetes' built-in kinds. tools/make_tables.py generates them, and an index may add to one."""

import gzip
import json
import os
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from payload_lint.release.facts import DATA, Release

Schema = dict[str, Any]
TABLES = os.path.join(DATA, "kubernetes")
REF = "#/$defs/"


class Table:
    """One Kubernetes version: a JSON Schema for each `apiVersion/kind`, over shared definitions."""

    def __init__(self, version: str, kinds: dict[str, str], definitions: dict[str, Schema]) -> None:
        self.version = version
        self.kinds = kinds
        self._definitions = definitions
        self._linked: dict[str, Schema] = {}
        self._unfilled: list[str] = []

    def extended(self, other: dict[str, Any]) -> "Table":
        """With the kinds, definitions and fields that only the content of another table has."""
        definitions = other["$defs"] | self._definitions
        for name, ours in self._definitions.items():
            theirs = other["$defs"].get(name, {})
            if "properties" in ours and "properties" in theirs:
                definitions[name] = ours | {"properties": theirs["properties"] | ours["properties"]}
        return Table(self.version, other["kinds"] | self.kinds, definitions)

    def schema(self, definition: str) -> Schema:
        """A definition with each `$ref` replaced by what it refers to. The result may be cyclic.

        Its `title` is its name without the version, as in `core.Container`.
        """
        schema = self._reserve(definition)
        while self._unfilled:
            name = self._unfilled.pop()
            self._linked[name].update(self._link(self._definitions[name]))
        return schema

    def _reserve(self, definition: str) -> Schema:
        if definition not in self._linked:
            group, _, name = definition.split(".")
            self._linked[definition] = {"title": f"{group}.{name}"}
            self._unfilled.append(definition)
        return self._linked[definition]

    def _link(self, node: Schema) -> Schema:
        if "$ref" in node:
            return self._reserve(node["$ref"].removeprefix(REF))
        linked = dict(node)
        for keyword in ("items", "additionalProperties"):
            if keyword in node:
                linked[keyword] = self._link(node[keyword])
        if "properties" in node:
            linked["properties"] = {name: self._link(child) for name, child in node["properties"].items()}
        return linked


@cache
def table_for(kubernetes: str) -> Table:
    """The shipped table of a Kubernetes version, or of the nearest that has one."""
    versions = [name.removesuffix(".json.gz") for name in os.listdir(TABLES)]
    nearest = min(versions, key=lambda version: abs(int(version.split(".")[1]) - int(kubernetes.split(".")[1])))
    with gzip.open(os.path.join(TABLES, f"{nearest}.json.gz")) as stream:
        content = json.load(stream)
    return Table(nearest, content["kinds"], content["$defs"])


@lru_cache(maxsize=4)
def table_of(release: Release) -> Table:
    """The table of a release, with what was learnt from a cluster's OpenAPI document."""
    shipped = table_for(release.kubernetes)
    if release.learnt.kubernetes:
        return shipped.extended(release.learnt.kubernetes)
    return shipped


def references_hold(content: dict[str, Any]) -> bool:
    """Whether the content of a table defines all that it refers to."""
    named = {name for definition in content["$defs"].values() for name in _references(definition)}
    return named.union(content["kinds"].values()) <= set(content["$defs"])


def _references(node: Schema) -> Iterator[str]:
    if "$ref" in node:
        yield node["$ref"].removeprefix(REF)
    children = [node[keyword] for keyword in ("items", "additionalProperties") if keyword in node]
    for child in (*children, *node.get("properties", {}).values()):
        yield from _references(child)
