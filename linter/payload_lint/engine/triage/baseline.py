"""Baselines: the findings that a project has accepted for now."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from glob import escape
from itertools import product
from typing import NamedTuple

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.triage.old_baselines import without_wording
from payload_lint.model.finding import SEVERITIES, Severity
from payload_lint.model.manifest.field import Identity, first_document
from payload_lint.read.files.formats import validate
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.tree import Tree
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import HIDDEN

FORMAT_VERSION = 3


class Accepted(NamedTuple):
    """An entry of a baseline. Format 1 has no `code` or `severity`, and accepts any."""

    rule: str
    object: Identity | None
    detail: str
    code: str | None = None
    severity: Severity | None = None


Baseline = Counter[Accepted]


def read_baseline(path: str, tree: Tree) -> Baseline:
    content = first_document(read_settings(path, tree)).body
    validate(path, content, "baseline", FORMAT_VERSION)
    baseline: Baseline = Counter()
    for entry in content["findings"]:
        identity = Identity(**entry["object"]) if entry["object"] else None
        detail = entry["detail"]
        if content["version"] < 3:
            detail = without_wording(entry["rule"], detail)
        accepted = Accepted(entry["rule"], identity, detail, entry.get("code"), entry.get("severity"))
        baseline[accepted] += entry["count"]
    return baseline


def as_baseline(findings: Iterable[Diagnostic]) -> Baseline:
    return Counter(Accepted(*d.key, d.finding.code, d.own_severity) for d in findings)


def baseline_bytes(findings: list[Diagnostic]) -> bytes:
    """A baseline that holds these findings, one to a line so that it merges well."""
    entries = sorted(
        json.dumps(entry._asdict() | {"object": entry.object and entry.object._asdict(), "count": count})
        for entry, count in as_baseline(findings).items()
    )
    lines = ",".join(f"\n  {entry}" for entry in entries)
    return f'{{"version": {FORMAT_VERSION}, "findings": [{lines}\n]}}\n'.encode()


def subtract(findings: list[Diagnostic], baseline: Baseline) -> tuple[list[Diagnostic], Baseline]:
    """The findings that the baseline does not hold, and the part of it that nothing matched.

    An entry accepts a finding at its level or below. Each finding takes the least entry that accepts it.
    """
    unmatched = baseline.copy()
    by_object = grouped(baseline, lambda entry: (entry.rule, entry.object))
    partly_hidden = grouped((entry for entry in baseline if HIDDEN in entry.detail), lambda e: (e.rule, e.object))
    new = []
    for diagnostic in findings:
        rule, identity, detail = diagnostic.key
        similar = (by_object if HIDDEN in detail else partly_hidden).get((rule, identity), [])
        details = [detail, *(entry.detail for entry in similar if _may_be_same(entry.detail, detail))]
        match = next((entry for entry in _accepting(diagnostic, details) if unmatched[entry] > 0), None)
        if match:
            unmatched[match] -= 1
        else:
            new.append(diagnostic)
    return new, +unmatched


def _accepting(diagnostic: Diagnostic, details: list[str]) -> Iterator[Accepted]:
    """The entries that would accept a finding, the closest first."""
    rule, identity, _ = diagnostic.key
    own_level_and_above = SEVERITIES[SEVERITIES.index(diagnostic.own_severity) :: -1]
    for detail in details:
        for code, level in product(diagnostic.stored_codes, own_level_and_above):
            yield Accepted(rule, identity, detail, code, level)
        yield Accepted(rule, identity, detail)


def _may_be_same(stored: str, detail: str) -> bool:
    """The version that wrote a baseline may have taken more, or less, for secret than this one does."""
    return fnmatchcase(detail, _as_glob(stored)) or fnmatchcase(stored, _as_glob(detail))


def _as_glob(detail: str) -> str:
    return escape(detail).replace(HIDDEN, "*")
