"""Keeps the values of Secrets and pull secrets out of findings, since reports end up in public logs."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.triage.secret_lines import SIGN_OF_SECRET, secret_lines
from payload_lint.model.finding import places_of
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field, Position
from payload_lint.read.templates.strings import STRING
from payload_lint.read.templates.syntax import ACTION
from payload_lint.util.wording import HIDDEN, without_words_of

_DATA_KEYS = ("data", "stringData")
_PUBLIC_KEYS = ("apiVersion", "kind", "type", "immutable")
_LEAST_LENGTH = 6  # a shorter value is hidden only in a finding about it, as it may be any word
_CONSTANT = re.compile(rf"{STRING}|(?<![\w$])[0-9][\w.]*")


def without_secrets(diagnostic: Diagnostic) -> Diagnostic:
    """The same finding with no line, and no word of its text, that may be secret."""
    places = (diagnostic.location, *diagnostic.related)
    pairs = zip(places_of(diagnostic.finding), places, strict=True)
    if all(not secret_lines(place.file) or _is_public_part_of_csv(at, place) for at, place in pairs):
        return diagnostic
    values = _values_to_hide(diagnostic)
    quotable_text = _text_that_a_parser_may_quote(diagnostic)

    def clean(text: str) -> str:
        text = without_words_of(quotable_text, text)
        for value in values:
            text = _without(value, text)
            text = _without(json.dumps(value, ensure_ascii=False)[1:-1], text)
        return text

    def clean_place(place: Location) -> Location:
        if place.region and place.region.line in secret_lines(place.file):
            place = place._replace(region=place.region._replace(source=""))
        return place._replace(label=clean(place.label))

    finding = diagnostic.finding
    finding = finding._replace(
        message=clean(finding.message),
        label=clean(finding.label),
        effect=clean(finding.effect),
        remedy=clean(finding.remedy),
        fingerprint=clean(finding.fingerprint),
    )
    related = tuple(map(clean_place, diagnostic.related))
    return diagnostic._replace(finding=finding, location=clean_place(diagnostic.location), related=related)


def _is_public_part_of_csv(at: Field | Position, place: Location) -> bool:
    """Many ClusterServiceVersions name a Secret, which is no reason to hide their Deployments and roles."""
    if not (isinstance(at, Field) and at.source.root and place.file.origin.is_bundle and place.region):
        return False
    line = place.region.source.encode(errors="replace").decode()
    return not SIGN_OF_SECRET.search(line) and not any(_secret_values(at.source.body, is_secret_template=False))


def without_constants(condition: str) -> str:
    """A template's condition, with its strings and numbers hidden."""
    return _CONSTANT.sub(HIDDEN, condition)


def _values_to_hide(diagnostic: Diagnostic) -> list[str]:
    """The secret values of the documents that a finding involves, the longest first."""
    fields = [at for at in places_of(diagnostic.finding) if isinstance(at, Field)]
    secrets: set[str] = set()
    for at in fields:
        file = at.source.file
        is_secret_template = file.dialect.may_render(file.data) and bool(secret_lines(file))
        secrets.update(_secret_values(at.source.body, is_secret_template))
    pointed_at = {value for at in fields if at.path[:1] != ("metadata",) for value in _scalars(at.value)}
    names = {part for place in (diagnostic.location, *diagnostic.related) for part in place.identity or ()}
    values = [value for value in secrets - names if len(value) >= _LEAST_LENGTH or value in pointed_at]
    return sorted(values, key=len, reverse=True)


def _text_that_a_parser_may_quote(diagnostic: Diagnostic) -> str:
    """If a secret line does not parse: that line, and the constants that a template may have put into it."""
    at, region = diagnostic.finding.at, diagnostic.location.region
    if not isinstance(at, Position) or not region or region.line not in secret_lines(at.file):
        return ""
    actions = ACTION.findall(at.file.data.decode(errors="replace"))
    constants = [constant for action in actions for constant in _CONSTANT.findall(action)]
    return " ".join([region.source, *constants])


def _secret_values(value: Any, is_secret_template: bool) -> Iterator[str]:
    """The values of each Secret in a document, under whatever key; and any text that holds a Secret."""
    if type(value) is dict and _may_be_secret(value, is_secret_template):
        for key, item in value.items():
            if key == "metadata" and type(item) is dict:
                yield from _scalars([item.get(name) for name in _DATA_KEYS])
            elif key not in _PUBLIC_KEYS:
                yield from _scalars(item)
    elif type(value) in (dict, list):
        for item in _members(value):
            yield from _secret_values(item, is_secret_template)
    elif type(value) is str and SIGN_OF_SECRET.search(value.encode(errors="replace").decode()):
        yield value


def _may_be_secret(body: dict[str, Any], is_secret_template: bool) -> bool:
    """One variant of a template may call its data a ConfigMap's, and another a Secret's."""
    if body.get("kind") == "Secret":
        return "unmanaged" not in body  # an override only names a Secret
    has_data = type(body.get("apiVersion")) is str and any(key in body for key in _DATA_KEYS)
    return has_data and (is_secret_template or body.get("kind") != "ConfigMap")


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
    start = text.find(value[: 2 * _LEAST_LENGTH])
    if start < 0:
        return text
    end = start + len(os.path.commonprefix([value, text[start:]]))  # noqa: RUF071 (these are not paths)
    return text[:start] + HIDDEN + _without(value, text[end:])
