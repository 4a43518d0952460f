"""The field tables of Kubernetes' built-in kinds, which tools/make_tables.py generates."""

import gzip
import json
import os
from functools import cache
from typing import Any

from payload_lint.release.facts import DATA

Schema = dict[str, Any]
TABLES = os.path.join(DATA, "kubernetes")
REF = "#/$defs/"


class Table:
    """One Kubernetes version: a JSON Schema for each `apiVersion/kind`, over shared definitions."""

    def __init__(self, version: str) -> None:
        with gzip.open(os.path.join(TABLES, f"{version}.json.gz")) as stream:
            content = json.load(stream)
        self.version = version
        self.kinds: dict[str, str] = content["kinds"]
        self._definitions: dict[str, Schema] = content["$defs"]
        self._linked: dict[str, Schema] = {}

    def schema(self, definition: str) -> Schema:
        """A definition with each `$ref` replaced by what it refers to. The result may be cyclic.

        Its `title` is its name without the version, as in `core.Container`.
        """
        if definition not in self._linked:
            group, _, name = definition.split(".")
            linked = self._linked[definition] = {"title": f"{group}.{name}"}
            linked.update(self._link(self._definitions[definition]))
        return self._linked[definition]

    def _link(self, node: Schema) -> Schema:
        if "$ref" in node:
            return self.schema(node["$ref"].removeprefix(REF))
        linked = dict(node)
        for keyword in ("items", "additionalProperties"):
            if keyword in node:
                linked[keyword] = self._link(node[keyword])
        if "properties" in node:
            linked["properties"] = {name: self._link(child) for name, child in node["properties"].items()}
        return linked


@cache
def table_for(kubernetes: str) -> Table:
    """The table of a Kubernetes version, or of the nearest that has one."""
    versions = [name.removesuffix(".json.gz") for name in os.listdir(TABLES)]
    return Table(min(versions, key=lambda version: abs(int(version.split(".")[1]) - int(kubernetes.split(".")[1]))))
