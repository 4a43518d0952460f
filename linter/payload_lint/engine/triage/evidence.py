"""Lowers the level of a finding that is not proven, and works out what it assumes and what it blocks."""

from typing import get_args

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.rule import Code
from payload_lint.model.finding import SEVERITIES, Finding, Severity, file_of, places_of
from payload_lint.model.manifest.evidence import AS_WRITTEN, Blocks, Evidence
from payload_lint.model.payload import Payload
from payload_lint.model.staleness import involves_something_new
from payload_lint.release.facts import is_past_data

UNNAMED_GUESS = "nothing outside these files, such as an operator's code, prevents the fault"


def weigh(diagnostic: Diagnostic, payload: Payload) -> Diagnostic:
    """The finding with its code, its level and what it blocks filled in. Raises ValueError if it is malformed.

    Unless it is proven, it is a warning at most and blocks nothing. A proven fault in a manifest that no cluster gets
    keeps its level, since the manifest can never work, but blocks nothing yet either. What becomes of an operand's
    fault is up to its operator, so that is never said to block.
    """
    rule, finding = diagnostic.rule, diagnostic.finding
    name, code = rule.branch(finding.code)
    severity = finding.severity or code.severity or rule.severity
    blocks = finding.blocks or code.blocks
    _check_form(finding._replace(severity=severity, blocks=blocks))
    if severity != "error" or diagnostic.location.file.origin.is_operand:
        blocks = "nothing"

    evidence = finding.evidence
    if _rests_on_data(finding, code, payload):
        diagnostic = diagnostic._replace(rests_on_data=True)
        finding = _keeping_what_may_be_new(finding, code)
        if evidence == "files":
            evidence = "data"
    assumes: Evidence | None = None
    if evidence != "files":
        assumes = evidence
        severity = lower_of(severity, "warning")
    elif not code.even_if_excluded and _is_about_unapplied(diagnostic, payload):
        assumes = "excluded"
    if assumes:
        diagnostic = diagnostic._replace(assumes=assumes, would_block=blocks)
        blocks = "nothing"
    if evidence == "guess":
        finding = finding._replace(assumes=_what_is_guessed(finding, code))
    if evidence == "data":
        evidence = "guess"
    if diagnostic.location.file.origin.is_bundle:  # it is the same on every cluster
        finding = finding._replace(witness=None)
    finding = finding._replace(code=name, severity=severity, evidence=evidence, blocks=blocks)
    finding = finding._replace(effect=finding.effect or code.effect, remedy=finding.remedy or code.remedy)
    return diagnostic._replace(severity=severity, finding=finding)


def reported_level(own: Severity, evidence: Evidence, configured: Severity | None) -> Severity:
    """A level in the config replaces a finding's own, but never raises one that is not proven."""
    if configured is None:
        return own
    if evidence == "files":
        return configured
    return lower_of(own, configured)


def lower_of(first: Severity, second: Severity) -> Severity:
    return max(first, second, key=SEVERITIES.index)


def _what_is_guessed(finding: Finding, code: Code) -> str:
    if finding.assumes or code.assumes:
        return finding.assumes or code.assumes
    if any(file_of(at).origin.is_operand for at in places_of(finding)):
        return AS_WRITTEN
    return UNNAMED_GUESS


def _check_form(finding: Finding) -> None:
    for value, allowed in ((finding.severity, Severity), (finding.evidence, Evidence), (finding.blocks, Blocks)):
        if value not in get_args(allowed):
            raise ValueError(f"{value!r} is not one of {', '.join(get_args(allowed))}")
    if not isinstance(finding.message, str):
        raise ValueError(f"its message is {finding.message!r}")


def _rests_on_data(finding: Finding, code: Code, payload: Payload) -> bool:
    if finding.evidence == "data" or (code.rests_on_data and is_past_data(payload.release)):
        return True
    return involves_something_new(finding, payload)


def _keeping_what_may_be_new(finding: Finding, code: Code) -> Finding:
    """The finding with no fix or remedy that takes away what is written. A fix that only adds a key stays."""
    if finding.fix and any(edit.at for edit in finding.fix.edits):
        finding = finding._replace(fix=None)
    return finding._replace(remedy=code.remedy_if_new or finding.remedy)


def _is_about_unapplied(diagnostic: Diagnostic, payload: Payload) -> bool:
    manifest = diagnostic.manifest
    if manifest is None:
        return False
    if manifest.excluded_by_mistake:
        return True
    return not diagnostic.finding.witness and not payload.solver.find_cluster([manifest.inclusion.as_written])
