"""Reports several findings as one, which lists the others as related places.

This is the last step of a run. Until then every object has a finding of its own, so that ignores, levels and fixes take
each by itself.
"""

from collections.abc import Iterable

from payload_lint.engine.locations import Diagnostic
from payload_lint.model.finding import SEVERITIES, manifests_of
from payload_lint.util.grouping import grouped


def merged(findings: list[Diagnostic], rules_in_full: set[str]) -> list[Diagnostic]:
    """The findings to report. The `rules_in_full` were asked for by name, and merge only their groups."""
    by_group = [_with_same_fault(group) for group in groups_of(findings)]
    by_exclusion = _under_exclusions(by_group, rules_in_full)
    by_cause = grouped(by_exclusion, lambda diagnostic: _cause_of(diagnostic, rules_in_full))
    return [_with_same_cause(alike) for alike in by_cause.values()]


def unmerged(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """A finding for every object, as it was before it was merged."""
    return [part for diagnostic in findings for part in diagnostic.stands_for or [diagnostic]]


def groups_of(findings: Iterable[Diagnostic]) -> list[list[Diagnostic]]:
    """The findings that are one fault, with the first of the gravest leading. Most are a group by themselves."""

    def group_of(diagnostic: Diagnostic) -> object:
        if not diagnostic.finding.group:
            return id(diagnostic)
        return diagnostic.rule.name, diagnostic.finding.group, diagnostic.location.file.component

    groups = grouped(findings, group_of).values()
    return [sorted(group, key=lambda diagnostic: SEVERITIES.index(diagnostic.own_severity)) for group in groups]


def leads_of(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """One finding for each fault, as a baseline counts them."""
    return [group[0] for group in groups_of(findings)]


def with_their_groups(chosen: Iterable[Diagnostic], findings: list[Diagnostic]) -> list[Diagnostic]:
    """The findings that are in a group with one of the chosen ones."""
    chosen_ids = set(map(id, chosen))
    groups = (group for group in groups_of(findings) if not chosen_ids.isdisjoint(map(id, group)))
    return [diagnostic for group in groups for diagnostic in group]


def _merge(lead: Diagnostic, others: list[Diagnostic], labels: Iterable[str]) -> Diagnostic:
    if not others:
        return lead
    places = [other.location._replace(label=label) for other, label in zip(others, labels, strict=True)]
    return lead._replace(related=(*lead.related, *places), stands_for=tuple(unmerged([lead, *others])))


def _with_same_fault(group: list[Diagnostic]) -> Diagnostic:
    lead, *others = group
    return _merge(lead, others, (f"the same goes for {other.location.identity}" for other in others))


def _cause_of(diagnostic: Diagnostic, rules_in_full: set[str]) -> object:
    """Errors merge only within a file, since each file must be edited, and a code host marks each by itself."""
    finding, file = diagnostic.finding, diagnostic.location.file
    if diagnostic.rule.name in rules_in_full:
        return id(diagnostic)
    sort = diagnostic.qualified_code, diagnostic.severity, finding.evidence, finding.blocks
    if diagnostic.is_about_another_component:  # the cause is the linted component, whichever objects it breaks
        return sort
    if not finding.cause:
        return id(diagnostic)
    if diagnostic.severity == "error":
        return sort, finding.cause, finding.remedy, file.address
    return sort, finding.cause, file.component


def _with_same_cause(alike: list[Diagnostic]) -> Diagnostic:
    lead, *others = alike
    if not others:
        return lead
    message = f"{lead.finding.message} (and {len(others)} more like it)"
    whole = _merge(lead, others, map(_in_full, others))
    if lead.severity == "error":  # what is listed under the other errors stays in sight
        places = [*whole.related, *(place for other in others for place in other.related)]
        whole = whole._replace(related=tuple(dict.fromkeys(places)))
    return whole._replace(finding=lead.finding._replace(message=message))


def _in_full(diagnostic: Diagnostic) -> str:
    if diagnostic.when:
        return f"{diagnostic.finding.message}, when {diagnostic.when}"
    return diagnostic.finding.message


def _under_exclusions(findings: list[Diagnostic], rules_in_full: set[str]) -> list[Diagnostic]:
    """What would hold only if an excluded manifest were applied is listed under the error that says it is excluded."""
    exclusions = {diagnostic.manifest: diagnostic for diagnostic in reversed(findings) if _is_exclusion(diagnostic)}
    consequences: dict[int, list[Diagnostic]] = {}  # by the id of the exclusion
    remaining = []
    for diagnostic in findings:
        causes = [exclusions[manifest] for manifest in manifests_of(diagnostic.finding) if manifest in exclusions]
        may_be_the_cause = diagnostic.severity == "error" or diagnostic.rule.family == "syntax"
        stays_apart = may_be_the_cause or diagnostic.rule.name in rules_in_full
        if causes and diagnostic.assumes == "excluded" and not stays_apart:
            consequences.setdefault(id(causes[0]), []).append(diagnostic)
        else:
            remaining.append(diagnostic)
    return [_with_consequences(diagnostic, consequences.get(id(diagnostic), [])) for diagnostic in remaining]


def _is_exclusion(diagnostic: Diagnostic) -> bool:
    """Whether it is the error for a mistake that keeps a manifest off every cluster."""
    if diagnostic.manifest is None or diagnostic.severity != "error":
        return False
    return diagnostic.manifest.excluded_by_mistake and diagnostic.code.even_if_excluded


def _with_consequences(exclusion: Diagnostic, consequences: list[Diagnostic]) -> Diagnostic:
    return _merge(exclusion, consequences, (f"if it were applied: {other.finding.message}" for other in consequences))
