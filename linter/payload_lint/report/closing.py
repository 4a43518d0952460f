"""The closing lines: what a run examined and left out, what blocks, and the outcome."""

import os
from collections import Counter

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Reason, Result
from payload_lint.engine.triage.merging import unmerged
from payload_lint.model.finding import SEVERITIES
from payload_lint.model.manifest.manifest import UNKNOWN_COMPONENT, any_from_index
from payload_lint.model.payload import Payload
from payload_lint.release.facts import is_past_data
from payload_lint.report.bundles import bundles_read
from payload_lint.report.clusters import cluster_words
from payload_lint.report.common import BLOCKED
from payload_lint.util.wording import counted, listed

_LINE_WIDTH = 120
NOT_SHOWN: dict[Reason, str] = {
    "other-file": "in other files",
    "other-component": "of other components",
    "other-cluster": "about other clusters",
    "ignored": "ignored",
    "not-new": "already there",
    "baseline": "in the baseline",
}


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
    """The last lines of a report. A hook prints them on every commit, so a clean run takes two lines if it can."""
    if not result.findings and not left_out(result):
        examined_line, release_line, *others = scope(result)
        two_lines = [f"{examined_line} {release_line}", " ".join([verdict(result), *others])]
        if max(map(len, two_lines)) <= _LINE_WIDTH:
            return two_lines
    return [*scope(result), *blocker_lines(result), verdict(result)]


def blocker_lines(result: Result) -> list[str]:
    """A line for each finding that blocks, with its objects and their owner."""
    lines = []
    for diagnostic in result.findings:
        if not diagnostic.blocking:
            continue
        places = [part.location for part in unmerged([diagnostic]) if part.blocking]
        names = [str(place.identity or os.path.basename(place.file.path)) for place in places]
        culprits = listed(dict.fromkeys(names), most=4)
        line = f"Blocks {BLOCKED[diagnostic.finding.blocks or 'both']}: {culprits}"
        if diagnostic.location.file.component not in ("", UNKNOWN_COMPONENT):
            verb = "broken" if diagnostic.is_about_another_component else "owned"
            line += f", {verb} by {diagnostic.location.file.component}"
        lines.append(f"{line} ({diagnostic.rule.name}).")
    return list(dict.fromkeys(lines))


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


def scope(result: Result) -> list[str]:
    """Short lines on what was examined, and on what was left out."""
    return [
        f"Examined: {_input_words(result)}.",
        f"Checked as: {_release_words(result)}.",
        *operands_read(result),
        *updates_judged(result),
        *(f"Not judged: {what}." for what in not_judged(result)),
        *bundles_read(result),
        *left_out(result),
        *narrowing(result),
    ]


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
        return ["No update was judged; give --previous to name the release before."] if is_wanted else []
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


def _input_words(result: Result) -> str:
    target = result.target
    words = mode_of(result)
    if target.component_known:
        words = f"component {target.component}"
    if target.inputs.dockerfile:
        words += f" as {target.inputs.dockerfile} ships it"
    if target.unchanged:
        words += " inside a payload"
    files, objects = examined(result)
    if target.bundles and not files:
        return words
    return f"{words}, {counted(files, 'file')}, {counted(objects, 'object')}"


def _release_words(result: Result) -> str:
    target = result.target
    words = f"release {target.payload.release.version}"
    if target.release_origin:
        words += f" ({target.release_origin})"
    if target.payload.release.version != target.payload.release.name:
        words += f" with the data of {target.payload.release.name}"
    if target.payload.solver.only:
        words += " (one cluster)"
    return f"{words}, index of {target.release_index.date}" if target.release_index else f"{words}, no index"
