"""Wording and escaping that all formats share."""

import os
import re

from payload_lint.engine.fixes.protection import protection
from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.result import Result
from payload_lint.model.manifest.evidence import Evidence
from payload_lint.model.manifest.field import Field
from payload_lint.read.files.git import repository_root
from payload_lint.report.clusters import cluster_words

# Control characters, lone surrogates, line separators and the marks that reorder text.
_UNSAFE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
BLOCKED = {"installs": "installs", "updates": "updates", "both": "installs and updates"}
_ASSUMED: dict[Evidence | None, str] = {
    "index": "the other components, and earlier releases, are as the release index describes them",
    "excluded": "the annotations are corrected, so that some cluster gets the manifest; today none does",
}


def printable(text: str) -> str:
    """Text on one line, with whatever a terminal or a parser would act on written as an escape."""
    return text if text.isprintable() else re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], as_utf8(text))


def as_utf8(text: str) -> str:
    """In the C locale, Python leaves the UTF-8 in a path undecoded."""
    return re.sub(
        "[\udc80-\udcff]+", lambda m: m[0].encode(errors="surrogateescape").decode(errors="surrogateescape"), text
    )


def condition_words(condition: Field) -> str:
    """A condition in an object's status, on one line."""
    reason = f" ({condition['reason'].text})" if condition["reason"].text else ""
    return (
        f"{condition['type'].text}={condition['status'].value}{reason}: {' '.join(condition['message'].text.split())}"
    )


def location_words(place: Location) -> str:
    if place.region is None:
        return f"{place.file.name} (release index)"
    return f"{place.file.address}:{place.region.line}:{place.region.column}"


def repo_path(path: str) -> str:
    """A path from the top of its repository, as code hosts want it; outside a repository, from here."""
    shown = os.path.relpath(path, repository_root(path) or os.getcwd())
    if shown.startswith(f"..{os.sep}"):
        shown = os.path.abspath(path)
    return shown.replace(os.sep, "/")


def notes(diagnostic: Diagnostic, result: Result, with_component: bool = True) -> list[tuple[str, str]]:
    """What to say under a finding, as headings and texts."""
    finding = diagnostic.finding
    rows = []
    if with_component and result.target.payload.is_full_payload:
        rows.append(("component", diagnostic.location.file.component))
    rows += consequences(diagnostic, result)
    rows.append(("fix", "   ".join(fix_words(diagnostic, result))))
    if finding.fix and fix_kind(diagnostic, result):
        rows.append(("unsafe because", finding.fix.risk))
    if len(diagnostic.rule.codes) > 1:
        rows.append(("code", diagnostic.qualified_code))
    return [(heading, text) for heading, text in rows if text]


def consequences(diagnostic: Diagnostic, result: Result) -> list[tuple[str, str]]:
    """Where a finding holds and what follows from it, as headings and texts."""
    finding = diagnostic.finding
    rows = [("generated from", diagnostic.location.file.generated_from or "")]
    if finding.witness:
        rows.append(("breaks on", cluster_words(finding.witness, result.target.payload.release, diagnostic.manifest)))
    rows += [
        ("when", diagnostic.when),
        ("on update from", finding.start),
        ("effect", finding.effect),
        ("blocks", BLOCKED.get(finding.blocks or "", "")),
        ("assumes", assumption(diagnostic, result)),
        ("would block", BLOCKED.get(diagnostic.would_block, "")),
    ]
    return [(heading, text) for heading, text in rows if text]


def assumption(diagnostic: Diagnostic, result: Result) -> str:
    """What a finding that is not proven takes to be true."""
    parts = [diagnostic.finding.assumes if diagnostic.assumes == "guess" else _ASSUMED.get(diagnostic.assumes)]
    if diagnostic.rests_on_data:
        parts.append(f"OpenShift has not changed here since payload-lint's data for {result.target.payload.release}")
    return ", and ".join(filter(None, parts))


def fix_words(diagnostic: Diagnostic, result: Result) -> list[str]:
    """The remedy, and the flags that apply it, so far as there are any."""
    flags = {None: "", "safe": "(--fix)", "unsafe": "(--fix --unsafe-fixes)"}[fix_kind(diagnostic, result)]
    return [words for words in (diagnostic.finding.remedy, flags) if words]


def fix_kind(diagnostic: Diagnostic, result: Result) -> str | None:
    """`safe` or `unsafe`, if the finding has a fix for files that may be edited."""
    fix = diagnostic.finding.fix
    if not fix:
        return None
    if any(protection(edit, result.target) for edit in fix.edits):
        return None
    return "unsafe" if fix.risk else "safe"


def details(diagnostic: Diagnostic, result: Result) -> str:
    """A finding's message and all that goes with it, as plain lines."""
    lines = [diagnostic.finding.message]
    lines += [f"{location_words(place)}: {place.label}" for place in diagnostic.related]
    lines += [f"{heading}: {text}" for heading, text in notes(diagnostic, result)]
    return "\n".join(map(printable, lines))
