"""Wording and escaping that all formats share."""

import os
import re
from collections import Counter

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.fixes.protection import protection
from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.runner import Result
from payload_lint.model.conditions.condition import DEFAULT, Cluster
from payload_lint.read.files.git import repository_root
from payload_lint.release.facts import Release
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


def cluster_words(cluster: Cluster, release: Release) -> str:
    """A cluster, in the words of an install-config.yaml."""
    parts = []
    hosted = release.is_hosted(cluster.profile)
    if cluster.profile != release.profiles[0]:
        parts.append(f"{'hosted clusters, ' if hosted else ''}profile {cluster.profile}")
    if cluster.feature_set != DEFAULT:
        parts.append(f"featureSet: {cluster.feature_set}")
    if cluster.forced:
        parts.append(f"featureGates: [{', '.join(f'{gate}={str(on).lower()}' for gate, on in cluster.forced)}]")
    gated = release.capability_gates
    off = [
        c
        for c in release.capabilities
        if c not in cluster.capabilities and (c not in gated or cluster.gates & {*gated[c]})
    ]
    if cluster.any_capabilities:
        off = []
    if off and hosted:
        parts.append(f"disabled capabilities: [{', '.join(sorted(off))}]")
    elif off:
        more = f", additionalEnabledCapabilities: [{', '.join(sorted(cluster.capabilities))}]"
        parts.append(f"capabilities: {{baselineCapabilitySet: None{more if cluster.capabilities else ''}}}")
    return "; ".join(parts) or "a default install"


def notes(diagnostic: Diagnostic, result: Result) -> list[tuple[str, str]]:
    """What to say under a finding, as headings and texts."""
    finding, target = diagnostic.finding, result.target
    rows = [
        ("component", diagnostic.location.file.component if target.payload.complete else ""),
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
    if any(protection(edit, result.target.payload) for edit in offer.edits):
        return None
    return "unsafe" if offer.risk else "safe"


def details(diagnostic: Diagnostic, result: Result) -> str:
    """A finding's message and all that goes with it, as plain lines."""
    lines = [diagnostic.finding.message, *(f"{location_words(place)}: {place.label}" for place in diagnostic.related)]
    return "\n".join(map(printable, lines + [f"{heading}: {text}" for heading, text in notes(diagnostic, result)]))


def examined(result: Result) -> tuple[int, int]:
    """How many manifest files and objects were linted."""
    files = {file for file in result.target.given.files if file.loaded}
    return len(files), sum(manifest.file in files for manifest in result.target.payload.manifests)


def summary(result: Result) -> str:
    """The closing line: the outcome, and what was examined."""
    levels = Counter(diagnostic.severity for diagnostic in result.findings)
    outcome = listed(counted(levels[level], level) for level in SEVERITIES if levels[level]) or "No findings"
    return f"{outcome}. {scope(result)}"


def scope(result: Result) -> str:
    """What was examined, and what was left out."""
    target, (files, objects) = result.target, examined(result)
    mode = f"component {target.component}" if target.component_known else target.given.form
    facts = [
        mode + (" inside a payload" if target.unchanged else ""),
        f"release {target.payload.release}" + (" (one cluster)" if target.payload.solver.only else ""),
        f"index of {target.release_index.date}" if target.release_index else "no index",
        counted(files, "file"),
        counted(objects, "object"),
    ]
    lacking = Counter(rule.requires for rule in result.skipped)
    skipped = listed(
        f"{counted(count, 'rule')} that {'needs' if count == 1 else 'need'} --{flag}" for flag, count in lacking.items()
    )
    hidden = listed(
        f"{count} {how}" for count, how in ((result.ignored, "ignored"), (result.baselined, "in the baseline")) if count
    )
    sentences = [
        hidden and f"Not shown: {hidden}.",
        f"Examined: {', '.join(facts)}.",
        skipped and f"Not run: {skipped}.",
    ]
    return " ".join(filter(None, sentences))
