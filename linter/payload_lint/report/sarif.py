"""SARIF 2.1.0, for code scanning."""

import json
import os
import re
from typing import Any
from urllib.parse import quote

from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.result import Result
from payload_lint.engine.rule import Rule
from payload_lint.report.common import details, printable, repo_path
from payload_lint.report.digests import digests
from payload_lint.version import __version__

# GitHub refuses a whole file that has more results than this, or a result with more locations.
MOST_RESULTS = 25_000
_MOST_LOCATIONS = 1_000


def render(result: Result) -> str:
    positions = {rule.name: position for position, rule in enumerate(result.ran)}
    results = []
    for diagnostic, (digest, *_) in zip(result.findings[:MOST_RESULTS], digests(result), strict=False):
        extras = {"ruleIndex": positions[diagnostic.rule.name], "partialFingerprints": {"payloadLint/v1": digest}}
        results.append(_result(diagnostic, result) | extras)
    crashes = [{"level": "error", "message": _message(f"the rule {n} crashed: {e}")} for n, e in result.crashes.items()]
    notifications = [*crashes, *({"level": "warning", "message": _message(text)} for text in what_is_cut(result))]
    run = {
        "tool": {"driver": {"name": "payload-lint", "version": __version__, "rules": [*map(_rule, result.ran)]}},
        "invocations": [{"executionSuccessful": not crashes, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    document = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(document, indent=2) + "\n"


def what_is_cut(result: Result) -> list[str]:
    """A sentence, if the file cannot hold every finding. The worst come first, so the least are left out."""
    if len(result.findings) <= MOST_RESULTS:
        return []
    return [f"SARIF has only the worst {MOST_RESULTS:,} of {len(result.findings):,} findings, as GitHub takes no more"]


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.documentation, "markdown": rule.documentation},
        "defaultConfiguration": {"level": rule.severity},
        "properties": {"tags": [rule.family]},
    }


def _result(diagnostic: Diagnostic, result: Result) -> dict[str, Any]:
    in_files = [place for place in diagnostic.related if place.region][: _MOST_LOCATIONS - 1]
    return {
        "ruleId": diagnostic.rule.name,
        "level": diagnostic.severity,
        "message": _message(details(diagnostic, result)),
        "locations": [_location(diagnostic.location)],
        "relatedLocations": [
            {"id": number, **_location(place), "message": _message(printable(place.label))}
            for number, place in enumerate(in_files, 1)
        ],
    }


def _location(place: Location) -> dict[str, Any]:
    path = repo_path(place.file.path)
    uri = quote(os.fsencode(path))
    artifact = {"uri": f"file://{uri}"} if os.path.isabs(path) else {"uri": uri, "uriBaseId": "%SRCROOT%"}
    physical: dict[str, Any] = {"artifactLocation": artifact}
    if region := place.region:
        physical["region"] = {
            "startLine": region.line,
            "startColumn": region.column,
            "endLine": region.line,
            "endColumn": region.end_column,
        }
    return {"physicalLocation": physical}


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, `[text](target)` is a link and `{0}` a placeholder. Users' text is to be neither."""
    if "](" in text:
        text = re.sub(r"([\\\[\]])", r"\\\1", text)
    return {"text": re.sub(r"\{(\d+)\}", r"{{\1}}", text)}
