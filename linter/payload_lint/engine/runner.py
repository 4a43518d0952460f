"""Runs the rules, and filters their findings down to those that are reported."""

from collections import Counter
from functools import partial
from typing import Literal, NamedTuple

from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.engine.baseline import read_baseline, subtract
from payload_lint.engine.evidence import reported_level, weigh
from payload_lint.engine.families import run_families
from payload_lint.engine.finding import SEVERITIES, Severity
from payload_lint.engine.focus import (
    as_it_applies,
    brought,
    check_components,
    in_named_files,
    of_components,
    on_the_cluster,
)
from payload_lint.engine.folding import folded, joined, ungrouped
from payload_lint.engine.ignores import apply_ignores, configured_ignores, inline_ignores
from payload_lint.engine.locations import Diagnostic, Locator
from payload_lint.engine.registry import all_rules
from payload_lint.engine.rule import Rule
from payload_lint.engine.secrets import without_secrets
from payload_lint.engine.selection import chosen_in_full, configured_levels, selected_rules
from payload_lint.engine.unused_ignore import unused_ignore
from payload_lint.errors import LintError
from payload_lint.loader.sides import read_side
from payload_lint.loader.target import LintTarget, load_side, load_target
from payload_lint.model.payload import Payload
from payload_lint.read.files.tree import DISK, Tree
from payload_lint.read.yaml.cache import NO_CACHE, Cache
from payload_lint.util.parallel import Progress
from payload_lint.util.wording import counted

# Why a finding is not reported, in the words that follow its count.
Reason = Literal[
    "in other files", "of other components", "about other clusters", "ignored", "already there", "in the baseline"
]


class Result(NamedTuple):
    """A finished run. `skipped` are the selected rules that lacked their input, and `crashes` are by rule name.

    `hidden` has the findings that are not reported, and `unselected` the default rules that were turned off.
    """

    target: LintTarget
    findings: list[Diagnostic]
    ran: list[Rule]
    skipped: list[Rule]
    crashes: dict[str, str]
    fail_on: str
    hidden: dict[Reason, list[Diagnostic]]
    unselected: list[Rule]

    def fails(self, diagnostic: Diagnostic) -> bool:
        """Whether a finding is at or above --fail-on."""
        if self.fail_on == "blocking":
            return diagnostic.blocking and diagnostic.severity == "error"
        return self.fail_on != "never" and SEVERITIES.index(diagnostic.severity) <= SEVERITIES.index(self.fail_on)

    @property
    def exit_code(self) -> int:
        return 2 if self.crashes else int(any(map(self.fails, self.findings)))

    @property
    def completed(self) -> set[str]:
        """The names of the rules that ran to their end."""
        return {rule.name for rule in self.ran} - self.crashes.keys()

    def keeping(self, kept: list[Diagnostic], reason: Reason) -> "Result":
        """The result with only some of its findings, and the others hidden for a reason."""
        same = set(map(id, kept))
        gone = [*self.hidden.get(reason, []), *(d for d in self.findings if id(d) not in same)]
        return self._replace(findings=kept, hidden=self.hidden | ({reason: gone} if gone else {}))


def lint(config: Config, tree: Tree = DISK, progress: Progress | None = None) -> Result:
    """Lint what the settings name, reading it from `tree`."""
    options = config.options
    baseline = read_baseline(options.baseline, tree) if options.baseline is not None else Counter()
    target = load_target(config, tree, partial(_while_reading, progress))
    selected, levels = selected_rules(config), configured_levels(config)
    check_components(options.only_component, target.payload)
    result = _examine(target, selected, config, progress)
    if not result.ran:
        raise LintError("no rule is left to run" + "".join(f"; {r.name} needs --{r.requires}" for r in selected[:1]))

    for flag in ("previous", "overrides"):
        if getattr(options, flag) is not None and all(rule.requires != flag for rule in result.ran):
            target.notices.append(f"none of the rules that check --{flag} is selected")
    new, stale = subtract(result.findings, baseline)
    ran = result.completed
    if _sees_everything(target, options) and (gone := sum(n for entry, n in stale.items() if entry.rule in ran)):
        target.notices.append(
            f"{options.baseline} holds {counted(gone, 'finding')} that no longer occur; write it again"
        )
    result = result.keeping(new, "in the baseline")
    in_full = chosen_in_full(config)
    new = [d for d in new if d.rule.name in in_full or d.rule.branch(d.finding.code)[1].default]
    result = result._replace(findings=new).keeping(
        [d for d in new if d.qualified_code not in options.ignore], "ignored"
    )
    if options.since is not None:
        result = result.keeping(_new_since(options.since, result, config, tree), "already there")
    return result._replace(findings=folded(_at_configured_levels(result.findings, levels, target.notices), in_full))


def _while_reading(progress: Progress | None, what: str, done: int, total: int) -> None:
    """Imports the rules at the first sign of progress, by when other processes are busy decoding a large payload."""
    all_rules()
    if progress:
        progress(what, done, total)


def _examine(target: LintTarget, selected: list[Rule], config: Config, progress: Progress | None = None) -> Result:
    """The findings that are in focus and not ignored, in the order of their files."""
    payload, options, locator = target.payload, config.options, Locator()
    skipped = [rule for rule in selected if rule.requires and getattr(payload, rule.requires) is None]
    unselected = [rule for rule in all_rules().values() if rule.default and rule not in selected]
    rules = [rule for rule in selected if rule not in skipped]
    result = Result(target, [], rules, skipped, {}, options.fail_on or "error", {}, unselected)
    ignores = list(configured_ignores(config.source["ignore"], config.base))

    cache = config.cache if options.index_file is None else NO_CACHE  # the cache knows only the shipped indexes
    apart = [rule for rule in rules if target.overridden and rule.requires == "overrides"]
    findings = _run_rules(
        payload, [rule for rule in rules if rule not in apart], result.crashes, locator, cache, progress
    )
    findings += _run_rules(target.overridden, apart, result.crashes, locator) if target.overridden else []
    result = result._replace(findings=_caused_by_component(findings, result, locator))
    result = result.keeping(in_named_files(result.findings, target), "in other files")
    result = result.keeping(of_components(result.findings, options.only_component), "of other components")
    result = result.keeping(on_the_cluster(result.findings, target), "about other clusters")

    override_files = {override.at.source.file for override in payload.overrides or []}
    ignores += inline_ignores([*target.given.files, *override_files], locator)
    ran = result.completed
    kept, unused = apply_ignores(result.findings, ignores, ran)
    result = result.keeping(kept, "ignored")
    kept = joined(kept)
    if any(diagnostic.finding.fix for diagnostic in kept):
        from payload_lint.engine.fixes.safety import with_risks

        kept = with_risks(kept, payload)
    if _sees_everything(target, options) and unused_ignore.name in ran:
        rule = all_rules()[unused_ignore.name]
        kept += [locator.diagnose(rule, weigh(rule, finding, payload)) for finding in unused]
    kept.sort(key=lambda d: (d.location.file.path, d.location.region or (), d.rule.name, d.finding.message))
    return result._replace(findings=[as_it_applies(diagnostic, target) for diagnostic in kept])


def _sees_everything(target: LintTarget, options: Options) -> bool:
    return target.given.named is None and not options.only_component and not target.payload.solver.only


def _new_since(where: str, result: Result, config: Config, tree: Tree) -> list[Diagnostic]:
    target = result.target
    side = read_side("--since", where, config, tree, target.payload.release.name, merge_base=True)
    try:
        other = load_side(side, target, config, tree) if result.findings else None
    except LintError as error:
        other = None
        target.notices.append(f"--since: every finding counts as new, since {where} cannot be linted: {error}")
    if other is None:
        return result.findings
    reporting = {diagnostic.rule.name for diagnostic in result.findings}
    rules = [rule for rule in result.ran if rule.name in reporting or unused_ignore.name in reporting]
    before = ungrouped(_examine(other, rules, config).findings)
    new = set(map(id, brought(ungrouped(result.findings), before, target)))
    return [diagnostic for diagnostic in result.findings if not new.isdisjoint(map(id, ungrouped([diagnostic])))]


def _at_configured_levels(
    findings: list[Diagnostic], levels: dict[str, Severity | None], notices: list[str]
) -> list[Diagnostic]:
    findings = [
        d._replace(severity=reported_level(d.severity, d.finding.evidence, levels.get(d.rule.name))) for d in findings
    ]
    unraised = Counter(d.rule.name for d in findings if levels.get(d.rule.name) not in (None, d.severity))
    for name, count in unraised.items():
        notices.append(
            f'the config does not raise {counted(count, "finding")} of "{name}", since the evidence is short of proof'
        )
    return findings


def _run_rules(
    payload: Payload,
    rules: list[Rule],
    crashes: dict[str, str],
    locator: Locator,
    cache: Cache = NO_CACHE,
    progress: Progress | None = None,
) -> list[Diagnostic]:
    outcomes = run_families(payload, rules, locator, cache, progress)
    found: dict[object, Diagnostic] = {}
    for rule in rules:
        findings, crash = outcomes[rule.name]
        try:
            for diagnostic in (without_secrets(locator.diagnose(rule, weigh(rule, f, payload))) for f in findings):
                file, *where = diagnostic.location  # a template has a file for each profile, all of one path
                found.setdefault((rule.name, file.path, file.ref, *where, diagnostic.finding.message), diagnostic)
        except Exception as error:
            crash = f"it yielded a malformed finding ({type(error).__name__}: {error})"
        if crash:
            crashes[rule.name] = crash
    return list(found.values())


def _caused_by_component(findings: list[Diagnostic], result: Result, locator: Locator) -> list[Diagnostic]:
    """Of the rest of a payload that a component is put into, only what the component breaks is reported."""
    target = result.target
    rest = set(target.payload.files) - set(target.given.files)
    reporting = {diagnostic.rule.name for diagnostic in findings if diagnostic.location.file in rest}
    if not target.unchanged or not reporting:
        return findings
    rules = [rule for rule in result.ran if rule.name in reporting]
    before = {(d.key, d.severity) for d in _run_rules(target.unchanged(), rules, result.crashes, locator)}
    return [d for d in findings if d.location.file not in rest or (d.key, d.severity) not in before]
