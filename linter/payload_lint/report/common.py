"""Wording and escaping that all formats share."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from payload_lint.engine.fixes.protection import protection
from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.result import Reason, Result
from payload_lint.model.finding import SEVERITIES
from payload_lint.model.manifest.evidence import Evidence
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import UNKNOWN_COMPONENT, any_from_index
from payload_lint.model.payload import Payload
from payload_lint.read.files.git import repository_root
from payload_lint.release.facts import is_past_data
from payload_lint.report.bundles import bundles_read
from payload_lint.report.clusters import cluster_words
from payload_lint.util.wording import counted, listed

# Control characters, lone surrogates, line separators and the marks that reorder text.
_UNSAFE = "[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
BLOCKED = {"installs": "installs", "updates": "updates", "both": "installs and updates"}
_ASSUMED: dict[Evidence | None, str] = {
    "index": "the release index is still right",
    "guess": "nothing outside these files makes up for it",
    "excluded": "the manifest that no cluster gets today is applied",
}
NOT_SHOWN: dict[Reason, str] = {
    "other-file": "in other files",
    "other-component": "of other components",
    "other-cluster": "about other clusters",
    "ignored": "ignored",
    "not-new": "already there",
    "baseline": "in the baseline",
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
    parts = [_ASSUMED.get(diagnostic.assumes)]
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


def digests(result: Result) -> Iterator[str]:
    """For each finding, a name that survives moved lines, renamed files and other findings."""
    seen: Counter[object] = Counter()
    for diagnostic in result.findings:
        seen[diagnostic.key] += 1
        yield sha256(ascii((diagnostic.key, seen[diagnostic.key])).encode()).hexdigest()[:32]


def examined(result: Result) -> tuple[int, int]:
    """How many files and objects of the CVO's were linted."""
    files = {file for file in result.target.inputs.files if file.loaded and not file.origin.is_operand}
    paths = {file.path for file in files}  # a template may be read once for each profile
    return len(files), len({(m.file.path, m.chunk) for m in result.target.payload.manifests if m.file.path in paths})


def operand_objects(result: Result) -> int:
    """An object counts once, however many variants of its template have it."""
    return len({(manifest.file.path, manifest.identity) for manifest in result.target.payload.operands})


def operands_read(result: Result) -> list[str]:
    """A sentence on where the operands were taken from, if there are any."""
    inputs = result.target.inputs
    if not inputs.operand_places:
        return []
    sentence = f"Operands: {counted(operand_objects(result), 'object')} in {listed(inputs.operand_places, most=20)}"
    if inputs.count_without_object:
        sentence += f", leaving out {counted(inputs.count_without_object, 'file')} with no object"
    return [f"{sentence}."]


def summary(result: Result) -> list[str]:
    """The closing lines: what was examined, and then the outcome."""
    if result.findings or left_out(result) or is_incomplete(result):
        return [scope(result), verdict(result)]
    rest = [*operands_read(result), *narrowing(result), *updates_judged(result), *_sentence_on_unjudged(result)]
    rest += bundles_read(result)
    return [f"Examined: {', '.join(_facts(result, with_index=False))}.", " ".join([verdict(result), *rest])]


def verdict(result: Result) -> str:
    """The outcome in plain words."""
    levels = Counter(diagnostic.severity for diagnostic in result.findings)
    outcome = listed(counted(levels[level], level) for level in SEVERITIES if levels[level]) or "No findings"
    if result.hidden:
        outcome += " shown"
    sentences = [outcome]
    blockers = [diagnostic for diagnostic in result.findings if diagnostic.blocking]
    if blockers:
        sentences.append(f"{len(blockers)} of them {_stops(blockers)}")
    elif levels["error"]:
        sentences.append("None of them is known to stop an install or an update")
    unshown = hidden_blockers(result)
    if unshown:
        sentences.append(f"{counted(len(unshown), 'finding')} not shown {_stops(unshown)}")
    if is_incomplete(result):
        sentences.append("The analysis is incomplete")
    if result.findings and not result.crashes:
        sentences.append(_outcome(result))
    return ". ".join(sentences) + "."


def _outcome(result: Result) -> str:
    if result.exit_code:
        return "The check fails"
    if any(diagnostic.severity == "error" for diagnostic in result.findings):
        return f"The check passes only because of --fail-on {result.fail_on}"
    return "The check passes"


def is_incomplete(result: Result) -> bool:
    return bool(result.crashes or given_up(result))


def all_blockers(result: Result) -> list[Diagnostic]:
    """The blocking findings that are shown, and then those that are not."""
    return [*(diagnostic for diagnostic in result.findings if diagnostic.blocking), *hidden_blockers(result)]


def hidden_blockers(result: Result) -> list[Diagnostic]:
    hidden = (diagnostics for reason, diagnostics in result.hidden.items() if reason != "other-cluster")
    return [diagnostic for diagnostics in hidden for diagnostic in diagnostics if diagnostic.blocking]


def _stops(blockers: list[Diagnostic]) -> str:
    first, *others = {diagnostic.finding.blocks or "both" for diagnostic in blockers}
    return f"can stop {BLOCKED['both' if others else first]}"


def scope(result: Result) -> str:
    """What was examined, and what was left out."""
    sentences = [
        *operands_read(result),
        *narrowing(result),
        *updates_judged(result),
        *_sentence_on_unjudged(result),
        *bundles_read(result),
        *left_out(result),
    ]
    return " ".join([f"Examined: {', '.join(_facts(result))}.", *sentences])


def narrowing(result: Result) -> list[str]:
    """Sentences on what the run was narrowed to, and what it was compared with."""
    options, payload, sentences = result.options, result.target.payload, []
    if options.only_component:
        sentences.append(f"Only: {listed(options.only_component, most=20)}.")
    if options.since is not None:
        sentences.append(f"New since: {options.since}.")
    if payload.solver.only:
        sentences.append(f"Cluster: {cluster_words(payload.solver.only, payload.release)}.")
    return sentences


def updates_judged(result: Result) -> list[str]:
    """A sentence on what clusters were taken to update from, if on anything."""
    starts = result.target.payload.cvo.starts
    if not starts and result.target.bundles and not result.target.payload.cvo.manifests:
        return []
    if not starts:
        is_wanted = any(rule.requires == "previous" for rule in result.skipped) and result.options.previous is None
        if is_wanted and result.target.component == UNKNOWN_COMPONENT:
            return ["No update was judged, as the component is not recognised; give --component or --previous."]
        return ["No update was judged; --previous names its start."] if is_wanted else []
    direct = [start.name + (" (as a patch)" if start.same_minor else "") for start in starts]
    names = {start.name for start in starts}
    earlier = [start.name for start in starts[-1].earlier if start.name not in names]
    sentence = f"Updates: from {listed(direct, most=20)}"
    if earlier:
        sentence += f", and by way of that from {listed(earlier, most=20)}"
    return [f"{sentence}."]


def not_judged(result: Result) -> list[str]:
    """What the run could not tell, though the rules that would say it have run."""
    if result.target.inputs.has_only_bundles:
        return []
    return [*_unseen_removals(result), *_unseen_additions(result.target.payload)]


def _unseen_additions(payload: Payload) -> list[str]:
    """The order of an update matters only for new objects, which are told by the index of the release before."""
    before = payload.release.previous
    if payload.cvo.previous or not is_past_data(payload.release) or (before and not is_past_data(before)):
        return []
    return ["the order in which an update applies new objects, as the release before is unknown; give --previous"]


def _unseen_removals(result: Result) -> list[str]:
    """What a component's run cannot tell, as the release's copies stand in for objects that may be the component's."""
    payload = result.target.payload
    if payload.component.stand_ins and payload.cvo.manifests:
        return [f"the removal of {counted(len(payload.component.stand_ins), 'object')} outside these files"]
    if result.target.component != UNKNOWN_COMPONENT:
        return []
    released = (start.payload for start in payload.cvo.starts if not start.payload.is_full_payload)
    once_own = [*payload.component.past, *(manifest for before in released for manifest in before.manifests)]
    dropped = {old.identity for old in once_own if any_from_index(payload.variants.get(old.identity, []))}
    if not dropped:
        return []
    return [f"the removal of {counted(len(dropped), 'object')}, as the component is not recognised; give --component"]


def _sentence_on_unjudged(result: Result) -> list[str]:
    return [f"Not judged: {what}." for what in not_judged(result)]


def left_out(result: Result) -> list[str]:
    """Sentences on the findings that are not shown, the rules that did not run, and the analyses that gave up."""
    hidden = listed(f"{len(diagnostics)} {NOT_SHOWN[reason]}" for reason, diagnostics in result.hidden.items())
    idle = [
        f"{counted(count, 'rule')} that {'needs' if count == 1 else 'need'} --{flag}"
        for flag, count in Counter(rule.requires for rule in result.skipped if result.options.select).items()
    ]
    if result.unselected:
        idle.append(f"{counted(len(result.unselected), 'default rule')} left out of the selection")
    parts = {"Not shown": hidden, "Not run": listed(idle), "Given up": "; ".join(given_up(result))}
    return [f"{heading}: {text}." for heading, text in parts.items() if text]


def given_up(result: Result) -> list[str]:
    return sorted({what for payload in result.target.payloads for what in payload.solver.given_up})


def mode_of(result: Result) -> str:
    return "bundle" if result.target.inputs.has_only_bundles else result.target.inputs.form


def _facts(result: Result, with_index: bool = True) -> list[str]:
    target = result.target
    mode = mode_of(result)
    if target.component_known:
        mode = f"component {target.component}"
    if target.inputs.dockerfile:
        mode += f" as {target.inputs.dockerfile} ships it"
    if target.unchanged:
        mode += " inside a payload"
    release = f"release {target.payload.release.version}"
    if target.release_origin:
        release += f" ({target.release_origin})"
    if target.payload.release.version != target.payload.release.name:
        release += f" with the data of {target.payload.release.name}"
    if target.payload.solver.only:
        release += " (one cluster)"
    facts = [mode, release]
    if with_index:
        facts.append(f"index of {target.release_index.date}" if target.release_index else "no index")
    files, objects = examined(result)
    if target.bundles and not files:
        return facts
    return [*facts, counted(files, "file"), counted(objects, "object")]
