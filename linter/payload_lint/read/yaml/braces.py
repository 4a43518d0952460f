"""Tells whose the double braces in an operand are. Prometheus, Grafana and others have templates of their own."""

import re
from collections.abc import Iterator
from typing import Any

from payload_lint.read.yaml.documents import Decoded, KeyPath

_READS_FIELD = r"\{\{[^{}]*?(?<![\w)$.])\.[A-Za-z_]"
_WORD_THAT_READS_FIELD = re.compile(rf"[^\s{{]*{_READS_FIELD}[^\n]*")
# A field that Prometheus does not give to an alert, or an escape for the braces of an inner template.
_NOT_FOR_PROMETHEUS = re.compile(
    r"""\{\{(?:[^{}]*?(?<![\w)$.])\.(?!(?:Labels|Value|ExternalLabels|ExternalURL)\b)[A-Z]|-?\s*["`][^"`]*[{}]{2})"""
)


def are_for_prometheus(as_written: Decoded) -> bool:
    """Whether a file is YAML as it stands, and has braces only in the texts of alerts, for Prometheus to fill in."""
    texts = list(_texts_with_braces(as_written))
    are_alert_texts = all(_is_alert_text(path) and not _NOT_FOR_PROMETHEUS.search(text) for path, text in texts)
    return bool(texts) and are_alert_texts and not as_written.problems


def may_be_text(source: str, as_written: Decoded) -> bool:
    """Whether a file's braces may all be for another program: they do not break its YAML, nor make up a name."""
    lines = source.split("\n")
    for problem in as_written.problems:
        if any("{{" in line for line in lines[max(problem.line - 2, 0) : problem.line]):
            return False
    texts = (text for path, text in _texts_with_braces(as_written) if not _is_alert_text(path))
    return not any(map(_WORD_THAT_READS_FIELD.fullmatch, texts))


def _is_alert_text(path: KeyPath) -> bool:
    return "groups" in path and path[-4:-3] == ("rules",) and path[-2] in ("labels", "annotations")


def _texts_with_braces(decoded: Decoded) -> Iterator[tuple[KeyPath, str]]:
    pending: list[tuple[KeyPath, Any]] = [((), document.value) for document in decoded.documents]
    for path, value in pending:
        if type(value) is dict:
            pending += [((*path, key), item) for key, item in value.items()]
            pending += [(path, key) for key in value]
        elif type(value) is list:
            pending += [((*path, index), item) for index, item in enumerate(value)]
        elif type(value) is str and "{{" in value:
            yield path, value
