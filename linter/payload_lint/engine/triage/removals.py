"""Weighs the findings that follow from what a component no longer ships.

Such a finding is known by putting the files back: it is the one that then goes away. If they are the base's, the change
itself causes it, which is proof. If it is only presumed that they were the component's, it is not proven.
"""

from collections.abc import Sequence

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.running.execution import run_rules
from payload_lint.engine.triage.evidence import weigh
from payload_lint.loader.target import LintTarget
from payload_lint.read.files.source import SourceFile


def weigh_removals(findings: list[Diagnostic], target: LintTarget) -> list[Diagnostic]:
    errors = [d for d in findings if d.severity == "error"]
    unproven = _cured_by(target.removals.presumed_own, errors, target)
    findings = [_as_unproven(d, target) if id(d) in unproven else d for d in findings]

    proven = _cured_by(target.removals.changed, [d for d in findings if _can_be_proven(d)], target)
    return [_as_proven(d, target) if id(d) in proven else d for d in findings]


def _can_be_proven(diagnostic: Diagnostic) -> bool:
    """A removal proves nothing of what clusters had in the release that they update from."""
    return diagnostic.assumes == "index" and diagnostic.would_block != "nothing" and not diagnostic.finding.start


def _cured_by(files: Sequence[SourceFile], findings: list[Diagnostic], target: LintTarget) -> set[int]:
    """The ids of the findings that go away if some files ship beside the linted ones."""
    if not files or not findings:
        return set()
    rules = list({diagnostic.rule.name: diagnostic.rule for diagnostic in findings}.values())
    crashes: dict[str, str] = {}
    remaining = {(d.key, d.finding.code) for d in run_rules(target.removals.restore(files), rules, crashes)}
    return {id(d) for d in findings if (d.key, d.finding.code) not in remaining and d.rule.name not in crashes}


def _as_unproven(diagnostic: Diagnostic, target: LintTarget) -> Diagnostic:
    return weigh(diagnostic._replace(finding=diagnostic.finding._replace(evidence="index")), target.payload)


def _as_proven(diagnostic: Diagnostic, target: LintTarget) -> Diagnostic:
    finding = diagnostic.finding._replace(evidence="files", severity="error", blocks=diagnostic.would_block)
    return weigh(diagnostic._replace(finding=finding, assumes=None, would_block="nothing"), target.payload)
