"""Decodes one JSON value as Go does: bad text is replaced, not refused, and the last of a repeated key wins."""

import json
import math
import re
from typing import Any

from payload_lint.read.yaml.builder import Built
from payload_lint.read.yaml.documents import MAX_DEPTH, TOO_DEEP, KeyPath, Refusal

_SURROGATE = "[\ud800-\udfff]"


class _Pairs(list[tuple[str, Any]]):
    """An object's members in order, repeats included."""


def build_json(chunk: bytes) -> Built:
    """Build a chunk that is known to be well-formed JSON."""
    repeated: list[KeyPath] = []

    def convert(node: Any, path: KeyPath) -> Any:
        if isinstance(node, str):
            return node if node.isascii() else re.sub(_SURROGATE, "\ufffd", node)
        if not isinstance(node, list):
            return node
        if len(path) >= MAX_DEPTH:
            raise Refusal(TOO_DEEP, kind="unread")
        if not isinstance(node, _Pairs):
            return [convert(item, (*path, index)) for index, item in enumerate(node)]
        mapping = {}
        for name, item in node:
            key = convert(name, path)
            if key in mapping:
                repeated.append((*path, key))
            mapping[key] = convert(item, (*path, key))
        return mapping

    try:
        tree = json.loads(chunk.decode(errors="replace"), object_pairs_hook=_Pairs, parse_int=_int, parse_float=_float)
    except RecursionError:
        raise Refusal(TOO_DEEP, kind="unread") from None
    return Built(convert(tree, ()), tuple(dict.fromkeys(repeated)), None)


def _int(text: str) -> int | float:
    return int(text) if len(text) <= 20 else _float(text)


def _float(text: str) -> float:
    if math.isinf(number := float(text)):
        raise Refusal("invalid JSON: a number is out of range")
    return number
