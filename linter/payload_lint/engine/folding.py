"""Reports one cause once, however many objects share it.

This comes after ignores and the baseline, so that each of those still names a single object. Errors stay apart, since
each must be fixed and a code host marks each in its own file.
"""

from collections.abc import Iterable

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.locations import Diagnostic
from payload_lint.util.grouping import grouped


def folded(findings: list[Diagnostic], in_full: set[str]) -> list[Diagnostic]:
    """The findings, with those that share a cause replaced by the first, which lists the others.

    The rules `in_full` were asked for by name, and report each object.
    """

    def key(one: Diagnostic) -> object:
        finding = one.finding
        alone = not finding.cause or one.severity == "error" or one.rule.name in in_full
        return id(one) if alone else (one.qualified_code, one.severity, finding.evidence, finding.cause)

    return [_as_one(group) for group in grouped(findings, key).values()]


def joined(findings: list[Diagnostic]) -> list[Diagnostic]:
    """The findings, with each group replaced by the first of its gravest, which lists the others."""
    result = []
    for group in grouped(findings, lambda d: (d.rule.name, d.finding.group) if d.finding.group else id(d)).values():
        first, *others = sorted(group, key=lambda diagnostic: SEVERITIES.index(diagnostic.severity))
        also = (other.location._replace(label=f"the same goes for {other.location.identity}") for other in others)
        result.append(first._replace(related=(*first.related, *also), peers=tuple(others)) if others else first)
    return result


def ungrouped(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """A finding for every object."""
    return [one for diagnostic in unfolded(findings) for one in (diagnostic, *diagnostic.peers)]


def unfolded(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each finding by itself, as fixes and baselines need them."""
    return [member for diagnostic in findings for member in diagnostic.members or [diagnostic]]


def _as_one(members: list[Diagnostic]) -> Diagnostic:
    first, *others = members
    if not others:
        return first
    return first._replace(
        finding=first.finding._replace(message=f"{first.finding.message} (and {len(others)} more like it)"),
        related=(*first.related, *(other.location._replace(label=other.finding.message) for other in others)),
        members=tuple(members),
    )
