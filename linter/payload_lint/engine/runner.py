"""Runs the rules, and filters their findings down to those that are reported."""

import os
from collections import Counter
from copy import copy

from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.engine.checks.mistakes import refuse_unknown_kinds
from payload_lint.engine.fixes.safety import with_risks
from payload_lint.engine.locations import Diagnostic, Locator
from payload_lint.engine.result import Result
from payload_lint.engine.rule import Rule
from payload_lint.engine.running.execution import run_on_bundles, run_rules
from payload_lint.engine.running.registry import Rules
from payload_lint.engine.running.selection import Selection
from payload_lint.engine.running.unused_ignore import unused_ignore
from payload_lint.engine.triage.baseline import Baseline, read_baseline, subtract
from payload_lint.engine.triage.evidence import reported_level, weigh
from payload_lint.engine.triage.focus import (
    check_components,
    for_installed_cluster,
    in_named_files,
    new_findings,
    of_components,
    on_the_cluster,
)
from payload_lint.engine.triage.ignores import apply_ignores, configured_ignores, inline_ignores
from payload_lint.engine.triage.merging import groups_of, leads_of, merged, unmerged, with_their_groups
from payload_lint.engine.triage.removals import weigh_removals
from payload_lint.engine.triage.widened_findings import widened_findings
from payload_lint.errors import LintError
from payload_lint.loader.base import read_base
from payload_lint.loader.target import LintTarget, load_side, load_target
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.finding import SEVERITIES, Severity
from payload_lint.model.manifest.field import Position
from payload_lint.model.messages import named_in
from payload_lint.read.files.inputs import Input
from payload_lint.read.files.tree import DISK, Tree
from payload_lint.util.parallel import Progress
from payload_lint.util.wording import counted


def lint(config: Config, tree: Tree = DISK, progress: Progress | None = None) -> Result:
    """Lint what the settings name, reading it from `tree`."""
    options = config.options
    baseline: Baseline = Counter()
    if options.baseline is not None:
        baseline = read_baseline(options.baseline, tree)
    target = load_target(config, tree, progress, with_history=True)
    selection = Selection(config)
    selected, in_full, is_chosen = selection.rules, selection.in_full, selection.reports
    refuse_unknown_kinds(selected, target.payloads, config.source.file.path)
    check_components(options.only_component, *target.payloads)
    result = _examine(target, selected, selection.known, config, progress)
    if not result.ran:
        raise LintError("no rule is left to run" + "".join(f"; {r.name} needs --{r.requires}" for r in selected[:1]))
    if options.previous_names and not any(rule.judges_updates for rule in result.ran):
        target.notices.append("none of the rules that check --previous is selected")
    if options.overrides is not None and all(rule.requires != "overrides" for rule in result.ran):
        target.notices.append("none of the rules that check --overrides is selected")

    result = _less_baseline(result, baseline, options)
    result = result._replace(findings=list(filter(is_chosen, result.findings)))
    result = result.keeping([d for d in result.findings if not _is_ignored_by_flag(d, options)], "ignored")
    if options.since is not None:
        result = result.keeping(_new_since(options.since, result, selection.known, config, tree), "not-new")
    findings = _at_configured_levels(result.findings, selection.levels, target.notices)
    result = result._replace(findings=_worst_first(merged(findings, in_full), target))
    result = result.keeping(of_components(result.findings, options.only_component), "other-component")

    hidden = {}
    for reason, findings in result.hidden.items():
        if reason in ("other-file", "other-cluster"):  # these count as they would in a full run
            findings = merged(list(filter(is_chosen, findings)), in_full)
        elif reason in ("baseline", "not-new"):  # these count as they do in a baseline
            findings = leads_of(findings)
        if findings:
            hidden[reason] = findings
    return result._replace(hidden=hidden)


def without_old(result: Result, config: Config, tree: Tree) -> Result:
    """The result without the findings that HEAD has too, unless they fail the check. Its exit code is the same."""
    if config.options.since is not None or all(map(result.fails, result.findings)):
        return result
    base = result.target.base  # in a hook, HEAD has been read already
    if base.inputs is None:
        since_head = copy(config)
        since_head.options = config.options._replace(since="HEAD")
        try:
            base = read_base(result.target.inputs, since_head, tree)
        except LintError:
            return result  # with no commit to compare with, nothing is known to be old
    # The notices of the comparison speak of --since, which was not given.
    each_by_itself = result._replace(
        findings=unmerged(result.findings), target=result.target._replace(base=base, notices=[])
    )
    new = set(map(id, _new_since("HEAD", each_by_itself, Selection(config).known, config, tree)))
    kept = [d for d in result.findings if result.fails(d) or not new.isdisjoint(map(id, unmerged([d])))]
    return result.keeping(kept, "not-new")


def _is_ignored_by_flag(diagnostic: Diagnostic, options: Options) -> bool:
    return any(f"{diagnostic.rule.name}[{code}]" in options.ignore for code in diagnostic.stored_codes)


def _worst_first(findings: list[Diagnostic], target: LintTarget) -> list[Diagnostic]:
    """Blocking errors, other errors, warnings and notes. What concerns the objects that a cluster is stuck at leads."""
    complaints = target.cluster.complaints if target.cluster else []
    stuck = {one for condition in complaints for one in named_in(condition["message"].text, target.payload.variants)}

    def rank(diagnostic: Diagnostic) -> tuple[bool, int, bool]:
        is_about_others = stuck.isdisjoint(place.identity for place in (diagnostic.location, *diagnostic.related))
        return is_about_others, SEVERITIES.index(diagnostic.severity), not diagnostic.blocking

    return sorted(findings, key=rank)


def _examine(
    target: LintTarget, selected: list[Rule], known: Rules, config: Config, progress: Progress | None = None
) -> Result:
    """The findings that are in focus and not ignored, in the order of their files."""
    options, locator = config.options, Locator()
    skipped = [rule for rule in selected if all(map(rule.lacks_input, target.payloads))]
    unselected = [rule for rule in known.values() if rule.default and rule not in selected]
    rules = [rule for rule in selected if rule not in skipped]
    result = Result(target, [], rules, skipped, {}, options.fail_on or "error", {}, unselected, options)

    result = result._replace(findings=_all_findings(result, config, locator, progress))
    result = result.keeping(in_named_files(result.findings, target, options.paths), "other-file")
    result = result.keeping(on_the_cluster(result.findings, target), "other-cluster")
    result, unused_ignores = _less_ignores(result, known, config, locator)

    findings = with_risks(result.findings, target.payload) + unused_ignores
    if target.installed:
        findings = [for_installed_cluster(diagnostic) for diagnostic in findings]
    groups = sorted(groups_of(findings), key=lambda group: _position(group[0]))
    return result._replace(findings=[diagnostic for group in groups for diagnostic in group])


def _position(diagnostic: Diagnostic) -> tuple[object, ...]:
    place = diagnostic.location
    return place.file.path, place.region or (), diagnostic.rule.name, diagnostic.finding.message


def _all_findings(result: Result, config: Config, locator: Locator, progress: Progress | None) -> list[Diagnostic]:
    """The rules about overrides judge the cluster that the overrides are of, if their file describes it."""
    target = result.target
    use_cache = config.options.use_cache and config.options.index_file is None  # it knows only the shipped indexes
    apart = [rule for rule in result.ran if target.overridden and rule.requires == "overrides"]
    others = [rule for rule in result.ran if rule not in apart and not rule.lacks_input(target.payload)]
    if target.inputs.has_only_bundles:
        others = []
    findings = weigh_removals(run_rules(target.payload, others, result.crashes, use_cache, progress), target)
    if target.overridden:
        findings += run_rules(target.overridden, apart, result.crashes)
    findings = [_in_a_file(diagnostic, target, locator) for diagnostic in _caused_by_component(findings, result)]
    return findings + run_on_bundles([loaded.payload for loaded in target.bundles], result.ran, result.crashes)


def _in_a_file(diagnostic: Diagnostic, target: LintTarget, locator: Locator) -> Diagnostic:
    """A finding about an object that only an index has is shown where the linted files start."""
    place = diagnostic.location
    if place.region is not None:
        return diagnostic
    top = locator.locate(Position(target.inputs.files[0]))
    shown = place._replace(file=top.file, region=top.region and top.region._replace(source=""))
    home = place._replace(label=f"{place.identity} is in this file of another component")
    return diagnostic._replace(location=shown, related=(home, *diagnostic.related))


def _less_ignores(result: Result, known: Rules, config: Config, locator: Locator) -> tuple[Result, list[Diagnostic]]:
    """The result without what is ignored, and a finding for each ignore that is sure to be unused."""
    target = result.target
    override_files = {override.at.source.file for override in target.payload.cvo.overrides or []}
    ignores = [
        *configured_ignores(config.source["ignore"], config.base, known),
        *inline_ignores([*target.own_files, *override_files], locator, known),
    ]
    kept, unused = apply_ignores(result.findings, ignores, result.conclusive)
    result = result.keeping(kept, "ignored")
    if not unused or unused_ignore.name not in result.completed or not _sees_everything(target, config.options):
        return result, []
    rule = known[unused_ignore.name]
    return result, [weigh(locator.diagnose(rule, finding), target.payload) for finding in unused]


def _less_baseline(result: Result, baseline: Baseline, options: Options) -> Result:
    new, unmatched = subtract(leads_of(result.findings), baseline)
    conclusive = result.conclusive
    gone = sum(count for entry, count in unmatched.items() if entry.rule in conclusive)
    if gone and _sees_everything(result.target, options):
        notice = f"{options.baseline} holds {counted(gone, 'finding')} that no longer occur; write it again"
        result.target.notices.append(notice)
    return result.keeping(with_their_groups(new, result.findings), "baseline")


def _sees_everything(target: LintTarget, options: Options) -> bool:
    """Whether a finding that was not seen is surely gone. A file that does not load may still have it."""
    if any(payload.without_operands.broken_files for payload in target.payloads):
        return False
    if target.inputs.named is not None or options.only_component or target.payload.solver.only:
        return False
    return not target.leaves_out_files()


def _new_since(where: str, result: Result, known: Rules, config: Config, tree: Tree) -> list[Diagnostic]:
    target, side = result.target, result.target.base
    if side.inputs and _paths_on_disk(side.inputs) == _paths_on_disk(target.inputs):
        target.notices.append(f"--since: {where} is the very same as what is linted, so no finding can count as new")
    if not result.findings:
        return []
    try:
        other = load_side(side, target, config, tree)
    except LintError as error:
        other = None
        target.notices.append(f"--since: every finding counts as new, since {where} cannot be linted: {error}")
    if other is None:
        return result.findings
    reporting = {diagnostic.rule.name for diagnostic in result.findings}
    rules = [rule for rule in result.ran if rule.name in reporting or unused_ignore.name in reporting]
    new = new_findings(result.findings, _examine(other, rules, known, config).findings, target)
    new_ids = set(map(id, new))
    already_there = [diagnostic for diagnostic in result.findings if id(diagnostic) not in new_ids]
    already_there = [diagnostic for diagnostic in already_there if not diagnostic.location.file.origin.is_bundle]
    widened = widened_findings(already_there, target, other, _found_on)
    return with_their_groups([*new, *widened], result.findings)


def _paths_on_disk(inputs: Input) -> set[str]:
    return {os.path.realpath(file.path) for file in inputs.all_files if not file.ref}


def _found_on(cluster: Cluster, target: LintTarget, rules: list[Rule]) -> list[Diagnostic]:
    """What some rules find on one cluster."""
    narrowed = target._replace(payload=target.payload.on_cluster(cluster))
    return on_the_cluster(run_rules(narrowed.payload, rules, {}), narrowed)


def _at_configured_levels(
    findings: list[Diagnostic], levels: dict[str, Severity | None], notices: list[str]
) -> list[Diagnostic]:
    findings = [
        d._replace(severity=reported_level(d.severity, d.finding.evidence, levels.get(d.rule.name))) for d in findings
    ]
    unraised = Counter(d.rule.name for d in findings if levels.get(d.rule.name) not in (None, d.severity))
    for name, count in unraised.items():
        notices.append(f'the config does not raise {counted(count, "finding")} of "{name}", as they are not proven')
    return findings


def _caused_by_component(findings: list[Diagnostic], result: Result) -> list[Diagnostic]:
    """With --payload, a finding in another component's file is kept only if this component causes it."""
    target = result.target
    own = {file.path for file in target.inputs.files}
    rest = {file for file in target.payload.files if file.path not in own}
    reporting = {diagnostic.rule.name for diagnostic in findings if diagnostic.location.file in rest}
    if not target.unchanged or not reporting:
        return findings
    rules = [rule for rule in result.ran if rule.name in reporting]
    before = {(d.key, d.severity) for d in run_rules(target.unchanged(), rules, result.crashes)}
    return [d for d in findings if d.location.file not in rest or (d.key, d.severity) not in before]
