"""Keeps the values of Secrets and pull secrets out of findings, since reports end up in public logs."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import Any

from payload_lint.engine.locations import Diagnostic, Location, places_of
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field, Position
from payload_lint.read.files.source import SourceFile
from payload_lint.util.wording import HIDDEN, without_words_of

_SIGN = (
    r"""(?i)\bkind["']?\s*:\s*["']?Secret\b|^\s*["']?stringData\b"""
    r"""|\bauths\\*["']?\s*:|pullSecret["']?\s*:|eyJhdXRocyI6"""  # a pull secret, also in base64
)
# A file with a sign has one of these. Each starts with a word, which makes it quick to look for in megabytes of CRDs.
_HINTS = (
    rb"""kind["']?\s*:\s*["']?secret\b""",
    rb"""pullsecret["']?\s*:""",
    rb"stringdata",
    rb"auths\b",
    rb"eyjhdxrocyi6",
)
# The lines of a Secret that say which one it is. Any other may hold a value, whatever key it is under.
_PLAIN_LINE = (
    r"""[\s{}\[\],-]*|[\s-]*["']?(?:apiVersion|kind|metadata|name|namespace|annotations|labels|type|immutable|data"""
    r"""|stringData|[\w.-]*(?:openshift|kubernetes)\.io/[\w.-]+)["']?\s*:\s*(?:["']?[\w./+, -]*["']?,?|\{\}?,?)\s*"""
)
_PUBLIC_KEYS = ("apiVersion", "kind", "type", "immutable")
_LEAST_LENGTH = 6  # a shorter value is hidden only in a finding about it, as it may be any word


def without_secrets(diagnostic: Diagnostic) -> Diagnostic:
    """The same finding with no line, and no word of its text, that may be secret."""
    finding, places = diagnostic.finding, (diagnostic.location, *diagnostic.related)
    if not any(secret_lines(place.file) for place in places):
        return diagnostic
    fields = [at for at in places_of(finding) if isinstance(at, Field)]
    secrets = {value for at in fields for value in _values(at.source.body)}
    own = {value for at in fields if at.path[:1] != ("metadata",) for value in _scalars(at.value)}
    values = sorted((value for value in secrets if len(value) >= _LEAST_LENGTH or value in own), key=len, reverse=True)
    names = {part for place in places for part in place.identity or ()}
    region = diagnostic.location.region

    def clean(text: str) -> str:
        if isinstance(finding.at, Position) and region and region.line in secret_lines(finding.at.file):
            text = without_words_of(region.source, text)
        for value in (value for value in values if value not in names):
            text = _without(json.dumps(value, ensure_ascii=False)[1:-1], _without(value, text))
        return text

    def shown(place: Location) -> Location:
        if place.region and place.region.line in secret_lines(place.file):
            place = place._replace(region=place.region._replace(source=""))
        return place._replace(label=clean(place.label))

    texts: dict[str, Any] = {
        key: clean(getattr(finding, key)) for key in ("message", "label", "effect", "remedy", "fingerprint")
    }
    return diagnostic._replace(
        finding=finding._replace(**texts), location=shown(places[0]), related=tuple(map(shown, places[1:]))
    )


@lru_cache(maxsize=256)
def secret_lines(file: SourceFile) -> frozenset[int]:
    """The numbers of the lines that may hold a secret. It goes by the text, since the file may not decode."""
    lowered = file.data.replace(b"\0", b"").lower()
    if not any(re.search(hint, lowered) for hint in _HINTS):
        return frozenset()
    text = file.data.decode(errors="replace").replace("\0", "")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    starts = [0, *(number for number, line in enumerate(lines) if line.startswith("---")), len(lines)]
    found: set[int] = set()
    for start, end in pairwise(starts):
        if any(
            re.search(_SIGN, line)
            for line in lines[start:end]
            if "ecret" in line or "uths" in line or "Data" in line or "eyJ" in line
        ):
            found.update(start + 1 + offset for offset in _unplain(lines[start : end + 1]))
    return frozenset(found)


def _unplain(lines: list[str]) -> Iterator[int]:
    """Whatever stands under `data` is a value, even under a key such as `name`."""
    depth = None
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        if depth is not None and indent <= depth and line.strip():
            depth = None
        opens = re.match(r"""(?i)[\s-]*["']?(?:string)?data["']?\s*:\s*(\S?)""", line)
        if depth is not None or not re.fullmatch(_PLAIN_LINE, line) or (opens and opens[1] not in ("", "{")):
            yield number
        if opens and depth is None:
            depth = indent


def _values(body: Any) -> Iterator[str]:
    """The values of each Secret in a document, under whatever key; and any text that holds a pull secret."""
    if type(body) is dict and body.get("kind") == "Secret" and "unmanaged" not in body:  # an override only names one
        for key, value in body.items():
            if key == "metadata" and type(value) is dict:
                value = [value.get(name) for name in ("data", "stringData")]
            if key not in _PUBLIC_KEYS:
                yield from _scalars(value)
    elif type(body) in (dict, list):
        for item in _members(body):
            yield from _values(item)
    elif type(body) is str and re.search(_SIGN, body):
        yield body


def _scalars(value: Any) -> Iterator[str]:
    if type(value) in (dict, list):
        for item in _members(value):
            yield from _scalars(item)
    elif value not in (None, ""):
        yield keys.as_written(value)


def _members(collection: Any) -> Any:
    return collection.values() if type(collection) is dict else collection


def _without(value: str, text: str) -> str:
    """A message may have cut the value short, so its start is enough."""
    if len(value) < _LEAST_LENGTH:
        return re.sub(rf"(?<![\w.-]){re.escape(value)}(?![\w.-])", HIDDEN, text)
    head, found, _ = text.partition(value[: 2 * _LEAST_LENGTH])
    if not found:
        return text
    rest = text[len(head) :]
    same = sum(1 for _ in takewhile(bool, map(str.__eq__, value, rest)))
    return head + HIDDEN + _without(value, rest[same:])
