"""After a safe fix, no cluster may delete an object, lose one, or gain one that restricts others."""

from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy

from payload_lint.engine.fixes.text import Unfixable
from payload_lint.engine.fixes.verified import put, take
from payload_lint.engine.locations import Diagnostic
from payload_lint.model.conditions.condition import NEVER
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.finding import Edit, Move, Quote, Remove, SetValue
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.model.update.effects import restricts_others
from payload_lint.util.grouping import grouped


def with_risks(findings: list[Diagnostic], payload: Payload) -> list[Diagnostic]:
    """The findings, with a risk on each fix that claims none and has one.

    The fixes of one manifest are judged alone and together, since it may take two to make a tombstone work.
    """
    claims = [(d, edit) for d in findings if d.finding.fix and not d.finding.fix.risk for edit in d.finding.fix.edits]
    solver, risks = payload.solver.everywhere, {}
    for source, own in grouped(claims, lambda claim: claim[1].at.source).items():
        if not isinstance(source, Manifest):
            continue
        together = harm(source, _after(source, (edit for _, edit in own), payload), solver)
        for diagnostic, edit in own:
            risk = ""
            if edit.at.path[:1] == ("metadata",):
                risk = harm(source, _after(source, [edit], payload), solver) or together
            risk = risk or _unblocked(diagnostic, source)
            if risk:
                risks[id(diagnostic)] = risk
    return [_with_risk(diagnostic, risks.get(id(diagnostic))) for diagnostic in findings]


def _with_risk(diagnostic: Diagnostic, risk: str | None) -> Diagnostic:
    finding = diagnostic.finding
    if not risk or not finding.fix:
        return diagnostic
    return diagnostic._replace(finding=finding._replace(fix=finding.fix._replace(risk=risk)))


def harm(before: Manifest, after: Manifest, solver: Solver) -> str:
    """What replacing a manifest does to some cluster, if that is not safe."""
    old_condition, new_condition = before.inclusion.as_written, after.inclusion.as_written
    is_same = _same_object(before, after)
    if after.tombstone:
        deleted_already = old_condition if before.tombstone and is_same else NEVER
        if solver.find_cluster([new_condition], [deleted_already]):
            return f"updates will delete {after}"
        return ""
    still_applied = new_condition if is_same else NEVER
    if not before.tombstone and solver.find_cluster([old_condition], [still_applied]):
        return f"some clusters will no longer get {before}"
    applied_already = NEVER if keys.DELETE in before.annotations else old_condition
    if restricts_others(after) and solver.find_cluster([new_condition], [applied_already]):
        return f"clusters will get {after}, which restricts others"
    return ""


def _same_object(before: Manifest, after: Manifest) -> bool:
    """A fix takes a namespace away only where the server ignores it."""
    return after.identity in (before.identity, before.identity._replace(namespace=""))


def _unblocked(diagnostic: Diagnostic, manifest: Manifest) -> str:
    """An object that the server refuses today takes effect once it is valid."""
    refused = diagnostic.blocking or (diagnostic.own_severity == "error" and not manifest.excluded_by_mistake)
    if refused and manifest.tombstone:
        return f"updates will delete {manifest}"
    if refused and restricts_others(manifest):
        return f"clusters will get {manifest}, which restricts others"
    return ""


def _after(manifest: Manifest, edits: Iterable[Edit], payload: Payload) -> Manifest:
    """The manifest with those of some edits that are to its metadata."""
    draft = Manifest(manifest.file, manifest.chunk, manifest.body | {"metadata": deepcopy(manifest.metadata.value)})
    for edit in (edit for edit in edits if edit.at.path[:1] == ("metadata",)):
        at = draft.at(*edit.at.path)
        with suppress(Unfixable, KeyError, TypeError):  # the fixer reports an edit that does not fit
            if isinstance(edit, SetValue | Quote):
                put(at, edit.value if isinstance(edit, SetValue) else keys.as_written(at.value))
            elif isinstance(edit, Move | Remove):
                if isinstance(edit, Move) and edit.to[:1] == ("metadata",):
                    put(draft.at(*edit.to), at.value)
                take(at)
    return Manifest(manifest.file, manifest.chunk, draft.body, release=payload.release)
