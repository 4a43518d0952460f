"""The top of the page. It is green only if everything was checked and shown, and the check passed."""

from collections import Counter

from payload_lint.engine.result import Result
from payload_lint.engine.triage.focus import of_components
from payload_lint.model.finding import SEVERITIES
from payload_lint.report.closing import NOT_SHOWN, all_blockers, hidden_blockers, is_incomplete
from payload_lint.report.html.findings import Anchors, anchor_of, component_of
from payload_lint.report.html.markup import Content, Markup, tag
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed


def headline(result: Result, anchors: Anchors) -> Markup:
    counts = Counter(diagnostic.severity for diagnostic in result.findings)
    if result.exit_code or (all_blockers(result) and not _passes_when_narrowed(result)):
        level = "error"
    elif result.unselected or result.hidden or counts["error"] or is_incomplete(result):
        level = "warning"
    else:
        level = "fine"
    if result.crashes:
        outcome = f"The check is incomplete: {listed(result.crashes)} crashed."
    elif result.exit_code:
        outcome = f"The check failed, with --fail-on {result.fail_on}."
    else:
        outcome = f"The check passed, with --fail-on {result.fail_on}."
    lines = [
        tag("p", _what_blocks(result), class_=f"headline {level}"),
        tag("p", outcome, _left_out(result)),
        _owners(result, anchors),
    ]
    tiles = [_tile(name, counts[name]) for name in SEVERITIES]
    return tag("div", tag("div", lines), tag("ul", tiles), class_="verdict")


def _what_blocks(result: Result) -> str:
    blockers, hidden = all_blockers(result), hidden_blockers(result)
    words = f"{counted(len(blockers), 'finding')} can stop an install or an update"
    if _passes_when_narrowed(result):
        chosen = result.options.only_component
        own = f"{listed(chosen)} {'blocks' if len(chosen) == 1 else 'block'} nothing."
        return f"{own} In other components, {words}." if blockers else own
    if hidden:
        return f"{words}, and {counted(len(hidden), 'of them is', 'of them are')} not shown."
    if blockers:
        return f"{words}."
    if result.exit_code == 1:
        failing = counted(sum(map(result.fails, result.findings)), "finding fails", "findings fail")
        return f"{failing} the check, without stopping an install or an update."
    if result.unselected or is_incomplete(result):
        return "Only a part was checked, and that part stops no install or update."
    return "Nothing was found that stops an install or an update."


def _passes_when_narrowed(result: Result) -> bool:
    """Whether the run was narrowed to some components, and they were checked in full, pass and have no blocker."""
    chosen = result.options.only_component
    if not chosen or result.exit_code or result.unselected or is_incomplete(result):
        return False
    return not of_components(all_blockers(result), chosen)


def _tile(level: str, count: int) -> Markup:
    noun = level if count == 1 else f"{level}s"
    return tag("li", tag("b", count, data_tile=level), f" {noun}", class_=level if count else None)


def _left_out(result: Result) -> str:
    parts = [
        f"{counted(len(diagnostics), 'finding')} {NOT_SHOWN[reason]}" for reason, diagnostics in result.hidden.items()
    ]
    if result.unselected:
        parts.append(f"the default rules {listed((rule.name for rule in result.unselected), most=4)}")
    return f" Left out: {listed(parts)}." if parts else ""


def _owners(result: Result, anchors: Anchors) -> Content:
    links: list[Content] = []
    for name, own in grouped(all_blockers(result), component_of).items():
        link: Content = name
        if id(own[0]) in anchors:
            link = tag("a", name, href=anchor_of(own[0], anchors))
        links += [", ", link, f" ({len(own)})"]
    if not links:
        return None
    return tag("p", "The blockers belong to ", links[1:], ".")
