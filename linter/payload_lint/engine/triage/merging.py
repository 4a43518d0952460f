"""Reports one cause once for each component, however many objects share it.

This comes after ignores and the baseline, so that each of those still names a single object. Errors stay apart, since
each must be fixed and a code host marks each in its own file.
"""

from collections.abc import Iterable

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.locations import Diagnostic, manifests_of
from payload_lint.util.grouping import grouped


def merge_by_cause(findings: list[Diagnostic], in_full: set[str]) -> list[Diagnostic]:
    """The findings, with those that share a cause replaced by the first, which lists the others.

    The rules `in_full` were asked for by name, and report each object.
    """

    def cause_of(one: Diagnostic) -> object:
        finding = one.finding
        if not finding.cause or one.severity == "error" or one.rule.name in in_full:
            return id(one)
        return one.qualified_code, one.severity, finding.evidence, finding.cause, one.location.file.component

    return [_as_one(members) for members in grouped(findings, cause_of).values()]


def under_exclusions(findings: list[Diagnostic], in_full: set[str]) -> list[Diagnostic]:
    """What would hold only if an excluded manifest were applied is listed under the error that says it is excluded."""
    causes = {
        one.manifest: one
        for one in reversed(findings)
        if one.manifest and one.manifest.excluded_by_mistake and one.code.even_if_excluded and one.severity == "error"
    }
    moved: dict[int, list[Diagnostic]] = {}
    for one in findings:
        stays = (
            one.severity == "error" or one.rule.name in in_full or one.rule.family == "syntax"
        )  # it may be the cause
        if one.assumes == "excluded" and not stays:
            cause = next((causes[manifest] for manifest in manifests_of(one.finding) if manifest in causes), None)
            if cause:
                moved.setdefault(id(cause), []).append(one)
    gone = {id(one) for some in moved.values() for one in some}
    return [_with_consequences(one, moved.get(id(one), [])) for one in findings if id(one) not in gone]


def _with_consequences(cause: Diagnostic, consequences: list[Diagnostic]) -> Diagnostic:
    also = [one.location._replace(label=f"if it were applied: {one.finding.message}") for one in consequences]
    return cause._replace(related=(*cause.related, *also), consequences=tuple(consequences))


def merge_by_group(findings: list[Diagnostic]) -> list[Diagnostic]:
    """The findings, with each group replaced by the first of its gravest, which lists the others."""

    def group_of(one: Diagnostic) -> object:
        return (one.rule.name, one.finding.group, one.location.file.component) if one.finding.group else id(one)

    merged = []
    for group in grouped(findings, group_of).values():
        first, *others = sorted(group, key=lambda diagnostic: SEVERITIES.index(diagnostic.severity))
        if others:
            also = [other.location._replace(label=f"the same goes for {other.location.identity}") for other in others]
            first = first._replace(related=(*first.related, *also), peers=tuple(others))
        merged.append(first)
    return merged


def ungrouped(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """A finding for every object."""
    return [one for diagnostic in unmerged(findings) for one in (diagnostic, *diagnostic.peers)]


def unmerged(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each finding by itself, as fixes and baselines need them."""
    return [member for one in findings for member in (*(one.members or [one]), *one.consequences)]


def _as_one(members: list[Diagnostic]) -> Diagnostic:
    first, *others = members
    if not others:
        return first
    also = [other.location._replace(label=other.finding.message) for other in others]
    return first._replace(related=(*first.related, *also), members=tuple(members))
