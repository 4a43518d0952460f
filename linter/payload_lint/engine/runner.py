"""Runs the rules, and filters their findings down to those that are reported."""

import os
from collections import Counter
from functools import partial
from itertools import chain
from typing import NamedTuple

from payload_lint.config.file import Config
from payload_lint.engine.baseline import read_baseline, subtract
from payload_lint.engine.evidence import reported_level, weigh
from payload_lint.engine.finding import SEVERITIES, Finding, Severity
from payload_lint.engine.folding import folded
from payload_lint.engine.ignores import apply_ignores, configured_ignores, inline_ignores
from payload_lint.engine.locations import Diagnostic, Locator
from payload_lint.engine.registry import all_rules
from payload_lint.engine.rule import Rule
from payload_lint.engine.selection import chosen_in_full, configured_levels, selected_rules
from payload_lint.engine.unused_ignore import unused_ignore
from payload_lint.errors import LintError
from payload_lint.loader.target import LintTarget, load_target
from payload_lint.model.payload import Payload
from payload_lint.read.files.tree import DISK, Tree
from payload_lint.util.grouping import grouped
from payload_lint.util.parallel import Progress, run_jobs
from payload_lint.util.wording import counted, did_you_mean, listed


class Result(NamedTuple):
    """A finished run. `skipped` are the selected rules that lacked their input, and `crashes` are by rule name."""

    target: LintTarget
    findings: list[Diagnostic]
    ran: list[Rule]
    skipped: list[Rule]
    crashes: dict[str, str]
    fail_on: str
    ignored: int = 0
    baselined: int = 0

    def fails(self, diagnostic: Diagnostic) -> bool:
        """Whether a finding is at or above --fail-on."""
        return self.fail_on != "never" and SEVERITIES.index(diagnostic.severity) <= SEVERITIES.index(self.fail_on)

    @property
    def exit_code(self) -> int:
        return 2 if self.crashes else int(any(map(self.fails, self.findings)))


def lint(config: Config, tree: Tree = DISK, progress: Progress | None = None) -> Result:
    """Lint what the settings name, reading it from `tree`."""
    options, selected, levels = config.options, selected_rules(config), configured_levels(config)
    ignores = list(configured_ignores(config.source["ignore"], config.base))
    baseline = read_baseline(options.baseline, tree) if options.baseline is not None else Counter()
    target = load_target(config, tree, progress)
    payload, locator = target.payload, Locator()
    skipped = [rule for rule in selected if rule.requires and getattr(payload, rule.requires) is None]
    result = Result(
        target, [], [rule for rule in selected if rule not in skipped], skipped, {}, options.fail_on or "error"
    )
    findings = _in_focus(_run_rules(payload, result, locator, progress), result, locator, options.only_component)

    override_files = {override.at.source.file for override in payload.overrides or []}
    ignores += inline_ignores([*target.given.files, *override_files], locator)
    ran = {rule.name for rule in result.ran} - result.crashes.keys()
    kept, unused = apply_ignores(findings, ignores, ran)
    ignored = len(findings) - len(kept)
    saw_everything = target.given.named is None and options.only_component is None and not payload.solver.only
    if saw_everything and unused_ignore.name in ran:
        rule = all_rules()[unused_ignore.name]
        kept += [locator.diagnose(rule, weigh(rule, finding, payload)) for finding in unused]

    kept.sort(key=lambda d: (d.location.file.path, d.location.region or (), d.rule.name, d.finding.message))
    new, stale = subtract(kept, baseline)
    if saw_everything and (gone := sum(count for entry, count in stale.items() if entry.rule in ran)):
        target.notices.append(
            f"{options.baseline} holds {counted(gone, 'finding')} that no longer occur; write it again"
        )
    in_full = chosen_in_full(config)
    new_count, new = len(new), [d for d in new if d.rule.name in in_full or d.rule.branch(d.finding.code)[1].default]
    shown = [diagnostic for diagnostic in new if diagnostic.qualified_code not in options.ignore]
    return result._replace(
        findings=folded(_at_configured_levels(shown, levels, target.notices)),
        ignored=ignored + len(new) - len(shown),
        baselined=len(kept) - new_count,
    )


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
    payload: Payload, result: Result, locator: Locator, progress: Progress | None = None
) -> list[Diagnostic]:
    """A family is one job, as its rules share most of their work. The largest starts first."""
    families = sorted(grouped(result.ran, lambda rule: rule.family).values(), key=len, reverse=True)
    jobs = [partial(_run_family, family, payload) for family in families]
    payloads = [payload, *([payload.previous.payload] if payload.previous else [])]
    sources = [
        *(m for one in payloads for m in (*one.manifests, *one.with_index)),
        *(o.at.source for o in payload.overrides or []),
    ]
    shared = [*sources, *(source.file for source in sources), *(file for one in payloads for file in one.files)]
    size = sum(len(file.data) for file in payload.files)
    outcomes = run_jobs(jobs, size, lambda done: progress and progress("checking", done, len(jobs)), shared)

    found: dict[object, Diagnostic] = {}
    for rule, (findings, crash) in zip(chain(*families), chain(*outcomes), strict=True):
        try:
            for diagnostic in (locator.diagnose(rule, weigh(rule, finding, payload)) for finding in findings):
                found.setdefault((rule.name, diagnostic.location, diagnostic.finding.message), diagnostic)
        except Exception as error:
            crash = f"it yielded a malformed finding ({type(error).__name__}: {error})"
        if crash:
            result.crashes[rule.name] = crash
    return list(found.values())


def _run_family(rules: list[Rule], payload: Payload) -> list[tuple[list[Finding], str]]:
    """Each rule's findings, and what it crashed with if it did. One rule's bug must not silence the others."""
    outcomes = []
    for rule in rules:
        findings: list[Finding] = []
        try:
            findings.extend(rule.check(payload))
            outcomes.append((findings, ""))
        except Exception as error:
            if os.environ.get("PAYLOAD_LINT_DEBUG"):
                raise
            outcomes.append((findings, f"{type(error).__name__}: {error}"))
    return outcomes


def _in_focus(findings: list[Diagnostic], result: Result, locator: Locator, component: str | None) -> list[Diagnostic]:
    """Keep what involves the files, or the component, that the user asked about."""
    target = result.target
    if target.unchanged:
        # Of the rest of the payload, only what this change breaks is reported.
        rest = set(target.payload.files) - set(target.given.files)
        if outside := [diagnostic for diagnostic in findings if diagnostic.location.file in rest]:
            rerun = result._replace(ran=[rule for rule in result.ran if any(p.rule is rule for p in outside)])
            before = {(p.key, p.severity) for p in _run_rules(target.unchanged(), rerun, locator)}
            findings = [p for p in findings if p.location.file not in rest or (p.key, p.severity) not in before]
    if (named := target.given.named) is not None:
        findings = [
            p
            for p in findings
            if any(place.file.path in named and not place.file.ref for place in (p.location, *p.related))
        ]
    if component is not None:
        owners = {file.component for file in target.payload.files if file.loaded}
        if component not in owners:
            alike = sorted(owner for owner in owners if component in owner or owner in component) or sorted(owners)
            hint = did_you_mean(component, owners) or f"; there are {listed(alike, most=60)}"
            raise LintError(f'--only-component: no file belongs to "{component}"{hint}')
        findings = [diagnostic for diagnostic in findings if diagnostic.location.file.component == component]
    return findings
