"""Visits every part of a CRD's schema. That is most of a payload's bytes, so it avoids Fields."""

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

T = TypeVar("T")
_Path = tuple[str, ...]

_SCALARS = ("string", "integer", "boolean")


class SchemaSearch(Generic[T]):
    """Runs one check on each part of some schemas. A scalar with only a description is passed over."""

    def __init__(self, check: Callable[[dict[str, Any]], Iterable[T]]) -> None:
        self._check = check
        self._clean: dict[int, object] = {}  # by id: repeated parts are one object, and need no second look

    def find(self, root: object) -> list[tuple[_Path, T]]:
        """What the check finds, each with the key path of its part."""
        found: list[tuple[_Path, T]] = []
        if root and type(root) is dict:
            self._visit(root, (), found)
        return found

    def _visit(self, node: dict[str, Any], path: _Path, found: list[tuple[_Path, T]]) -> None:
        before = len(found)
        for one in self._check(node):
            found.append((path, one))
        if node.get("type") == "string":
            return
        if type(fields := node.get("properties")) is dict:
            for name, field in fields.items():
                if type(field) is not dict or (
                    len(field) == 2 and "description" in field and field.get("type") in _SCALARS
                ):
                    continue
                if id(field) not in self._clean:
                    self._visit(field, (*path, "properties", name), found)
        for key in ("items", "additionalProperties"):
            if key in node and type(node[key]) is dict:
                self._visit(node[key], (*path, key), found)
        if len(found) == before:
            self._clean[id(node)] = node
