"""Wording and escaping that all formats share."""

import os
import re
from collections import Counter
from collections.abc import Iterator

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.fixes.protection import protection
from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.runner import Result
from payload_lint.read.files.git import repository_root
from payload_lint.report.clusters import cluster_words
from payload_lint.util.store import key_of
from payload_lint.util.wording import counted, listed

# Control characters, lone surrogates, line separators and the marks that reorder text.
_UNSAFE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
BLOCKED = {"installs": "installs", "updates": "updates", "both": "installs and updates"}


def printable(text: str) -> str:
    """Text on one line, with whatever a terminal or a parser would act on written as an escape."""
    return text if text.isprintable() else re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], as_utf8(text))


def as_utf8(text: str) -> str:
    """In the C locale, Python leaves the UTF-8 in a path undecoded."""
    return re.sub(
        "[\udc80-\udcff]+", lambda m: m[0].encode(errors="surrogateescape").decode(errors="surrogateescape"), text
    )


def location_words(place: Location) -> str:
    if place.region is None:
        return f"{place.file.name} (release index)"
    return (
        f"{place.file.ref + ':' if place.file.ref else ''}{place.file.path}:{place.region.line}:{place.region.column}"
    )


def repo_path(path: str) -> str:
    """A path from the top of its repository, as code hosts want it; outside a repository, from here."""
    root = repository_root(path) or os.getcwd()
    relative = os.path.relpath(path, root)
    return (os.path.abspath(path) if relative.startswith(f"..{os.sep}") else relative).replace(os.sep, "/")


def notes(diagnostic: Diagnostic, result: Result) -> list[tuple[str, str]]:
    """What to say under a finding, as headings and texts."""
    finding, target = diagnostic.finding, result.target
    rows = [
        ("component", diagnostic.location.file.component if target.payload.complete else ""),
        ("generated from", diagnostic.location.file.generated_from or ""),
        ("breaks on", cluster_words(finding.witness, target.payload.release) if finding.witness else ""),
        ("effect", finding.effect),
        ("blocks", BLOCKED.get(finding.blocks or "", "")),
        ("fix", finding.remedy),
    ]
    if kind := fix_kind(diagnostic, result):
        risk = finding.fix.risk if finding.fix else ""
        rows[-1] = ("fix", f"{finding.remedy}   (--fix{' --unsafe-fixes' if kind == 'unsafe' else ''})".strip())
        rows.append(("unsafe because", risk))
    rows.append(("code", diagnostic.qualified_code if len(diagnostic.rule.codes) > 1 else ""))
    return [(heading, text) for heading, text in rows if text]


def fix_kind(diagnostic: Diagnostic, result: Result) -> str | None:
    """`safe` or `unsafe`, if the finding has a fix for files that may be edited."""
    if not (offer := diagnostic.finding.fix):
        return None
    if any(protection(edit, result.target) for edit in offer.edits):
        return None
    return "unsafe" if offer.risk else "safe"


def details(diagnostic: Diagnostic, result: Result) -> str:
    """A finding's message and all that goes with it, as plain lines."""
    lines = [diagnostic.finding.message, *(f"{location_words(place)}: {place.label}" for place in diagnostic.related)]
    return "\n".join(map(printable, lines + [f"{heading}: {text}" for heading, text in notes(diagnostic, result)]))


def digests(result: Result) -> Iterator[str]:
    """For each finding, a name that survives moved lines, renamed files and other findings."""
    seen: Counter[object] = Counter()
    for diagnostic in result.findings:
        seen[diagnostic.key] += 1
        yield key_of(ascii((diagnostic.key, seen[diagnostic.key])).encode())[:32]


def examined(result: Result) -> tuple[int, int]:
    """How many manifest files and objects were linted."""
    files = {file for file in result.target.given.files if file.loaded}
    paths = {file.path for file in files}  # a template may be read once for each profile
    return len(files), len({(m.file.path, m.chunk) for m in result.target.payload.manifests if m.file.path in paths})


def summary(result: Result) -> list[str]:
    """The closing lines: what was examined, and then the outcome."""
    return [scope(result), verdict(result)]


def verdict(result: Result) -> str:
    """The outcome in plain words."""
    levels = Counter(diagnostic.severity for diagnostic in result.findings)
    outcome = listed(counted(levels[level], level) for level in SEVERITIES if levels[level]) or "No findings"
    sentences = [outcome + (" shown" if result.hidden else "")]
    if blockers := [diagnostic for diagnostic in result.findings if diagnostic.blocking]:
        sentences.append(f"{len(blockers)} of them {_stops(blockers)}")
    elif levels["error"]:
        sentences.append("None of them stops an install or an update")
    if unshown := hidden_blockers(result):
        sentences.append(f"{counted(len(unshown), 'finding')} not shown {_stops(unshown)}")
    if is_incomplete(result):
        sentences.append("The analysis is incomplete")
    if result.findings and not result.crashes:
        sentences.append("The check fails" if result.exit_code else "The check passes")
    return ". ".join(sentences) + "."


def is_incomplete(result: Result) -> bool:
    return bool(result.crashes or result.target.payload.solver.cut_offs)


def all_blockers(result: Result) -> list[Diagnostic]:
    """The blocking findings that are shown, and then those that are not."""
    return [*(diagnostic for diagnostic in result.findings if diagnostic.blocking), *hidden_blockers(result)]


def hidden_blockers(result: Result) -> list[Diagnostic]:
    hidden = (found for reason, found in result.hidden.items() if reason != "about other clusters")
    return [diagnostic for found in hidden for diagnostic in found if diagnostic.blocking]


def _stops(blockers: list[Diagnostic]) -> str:
    first, *others = {diagnostic.finding.blocks or "both" for diagnostic in blockers}
    return f"can stop {BLOCKED['both' if others else first]}"


def scope(result: Result) -> str:
    """What was examined, and what was left out."""
    return " ".join([f"Examined: {', '.join(_facts(result))}.", *left_out(result)])


def left_out(result: Result) -> list[str]:
    """Sentences on the findings that are not shown, the rules that did not run, and the analyses that gave up."""
    hidden = listed(f"{len(found)} {reason}" for reason, found in result.hidden.items())
    idle = [
        f"{counted(count, 'rule')} that {'needs' if count == 1 else 'need'} --{flag}"
        for flag, count in Counter(rule.requires for rule in result.skipped).items()
    ]
    if result.unselected:
        idle.append(f"{counted(len(result.unselected), 'default rule')} left out of the selection")
    parts = {"Not shown": hidden, "Not run": listed(idle), "Given up": "; ".join(cut_offs(result))}
    return [f"{heading}: {text}." for heading, text in parts.items() if text]


def cut_offs(result: Result) -> list[str]:
    return sorted(result.target.payload.solver.cut_offs)


def _facts(result: Result) -> list[str]:
    target, (files, objects) = result.target, examined(result)
    mode = f"component {target.component}" if target.component_known else target.given.form
    mode += f" as {target.given.dockerfile} ships it" if target.given.dockerfile else ""
    cluster, release = target.payload.solver.only, target.payload.release
    return [
        mode + (" inside a payload" if target.unchanged else ""),
        f"release {release}"
        + (f" ({target.release_origin})" if target.release_origin else "")
        + (" (one cluster)" if cluster else ""),
        f"index of {target.release_index.date}" if target.release_index else "no index",
        counted(files, "file"),
        counted(objects, "object"),
    ]
