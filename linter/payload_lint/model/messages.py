"""The objects that a message of the CVO names."""

import re
from collections.abc import Collection
from typing import NamedTuple

from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import WORKLOADS
from payload_lint.model.schema.kinds import names_kind

_NAME = r"[a-z0-9][a-z0-9-]*"
_NAMES = rf"({_NAME}(?:, {_NAME})*)"
_QUOTED = r"""\b([A-Za-z][\w.]*) \\*["']([^\s"'\\]+)\\*["']"""
_UNQUOTED = rf"\b(?i:(workload|deployment|daemonset|job|configmap)) ({_NAME}/[a-z0-9][a-z0-9.-]*)"
_CRD = r"\b(CustomResourceDefinition) ([a-z0-9.-]+) (?:Established|does not)"
_SPELT_OUT = r'Kind: \\*"(\w+)\\*" (?:Namespace: \\*"([^"\\]+)\\*" )?Name: \\*"([^"\\]+)'
_OPERATORS = (
    rf"(?i:cluster ?operators?):? (?!(?:is|are|has|have)\b){_NAMES}",
    rf"(?:these operators|operators are still updating): {_NAMES}",
    rf"(?i:waiting) (?:(?:up to|more than) \d+ minutes )?on {_NAMES}",
    rf"minutes and {_NAMES} over \d+ minutes",
)


class Mention(NamedTuple):
    """A name, with or without a namespace, and the kinds that it may be of."""

    position: int
    kinds: tuple[str, ...]
    name: str


def mentions(message: str) -> list[Mention]:
    mentioned = [Mention(m.start(), (m[1].partition(".")[0],), m[2]) for m in re.finditer(_QUOTED, message)]
    for match in (*re.finditer(_UNQUOTED, message), *re.finditer(_CRD, message)):
        kinds = WORKLOADS if match[1].lower() == "workload" else (match[1],)
        mentioned.append(Mention(match.start(), kinds, match[2]))
    for match in re.finditer(_SPELT_OUT, message):
        kind, *names = match.groups()
        mentioned.append(Mention(match.start(), (kind,), "/".join(filter(None, names))))
    for match in (match for pattern in _OPERATORS for match in re.finditer(pattern, message)):
        mentioned += [Mention(match.start(), ("clusteroperator",), name) for name in match[1].split(", ")]
    return sorted(mentioned, key=lambda mention: mention.position)


def named_in(message: str, known: Collection[Identity]) -> list[Identity]:
    """The `known` objects that a message names, in its order."""
    identities = []
    for mention in mentions(message):
        namesakes = (one for one in known if mention.name in (one.name, f"{one.namespace}/{one.name}"))
        identities += [one for one in namesakes if any(names_kind(kind.lower(), one.kind) for kind in mention.kinds)]
    return list(dict.fromkeys(identities))
