"""Baselines: the findings that a project has accepted for now."""

import json
from collections import Counter

from payload_lint.engine.locations import Diagnostic
from payload_lint.model.manifest.field import Identity, first_document
from payload_lint.read.files.formats import validate
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.tree import Tree

FORMAT_VERSION = 1
Baseline = Counter[tuple[str, Identity | None, str]]


def read_baseline(path: str, tree: Tree) -> Baseline:
    content = first_document(read_settings(path, tree)).body
    validate(path, content, "baseline", FORMAT_VERSION)
    baseline: Baseline = Counter()
    for entry in content["findings"]:
        identity = Identity(**entry["object"]) if entry["object"] else None
        baseline[entry["rule"], identity, entry["detail"]] += entry["count"]
    return baseline


def baseline_bytes(findings: list[Diagnostic]) -> bytes:
    """A baseline that holds these findings, one to a line so that it merges well."""
    entries = sorted(
        json.dumps({"rule": rule, "object": identity and identity._asdict(), "detail": detail, "count": count})
        for (rule, identity, detail), count in Counter(diagnostic.key for diagnostic in findings).items()
    )
    lines = ",".join(f"\n  {entry}" for entry in entries)
    return f'{{"version": {FORMAT_VERSION}, "findings": [{lines}\n]}}\n'.encode()


def subtract(findings: list[Diagnostic], baseline: Baseline) -> tuple[list[Diagnostic], Baseline]:
    """The findings that the baseline does not hold, and the part of it that nothing matched."""
    left, new = baseline.copy(), []
    for diagnostic in findings:
        if left[diagnostic.key] > 0:
            left[diagnostic.key] -= 1
        else:
            new.append(diagnostic)
    return new, +left
