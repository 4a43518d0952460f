"""The top of the page. It is green only if everything was checked and shown, and the check passed."""

from collections import Counter

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.runner import Result
from payload_lint.report.common import all_blockers, hidden_blockers, is_incomplete
from payload_lint.report.html.findings import anchor_of, component_of
from payload_lint.report.html.markup import Content, Markup, tag
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed


def headline(result: Result, anchors: dict[int, str]) -> Markup:
    shown, hidden = [d for d in result.findings if d.blocking], hidden_blockers(result)
    counts = Counter(diagnostic.severity for diagnostic in result.findings)
    partial = bool(result.unselected or result.hidden)
    if shown or hidden:
        words = f"{counted(len(shown) + len(hidden), 'finding')} can stop an install or an update"
        words += f", and {len(hidden)} of them {'is' if len(hidden) == 1 else 'are'} not shown." if hidden else "."
    elif result.unselected or is_incomplete(result):
        words = "Only a part was checked, and that part stops no install or update."
    else:
        words = "Nothing was found that stops an install or an update."
    if result.crashes:
        outcome = f"The check is incomplete: {listed(result.crashes)} crashed."
    else:
        outcome = f"The check {'failed' if result.exit_code else 'passed'}, with --fail-on {result.fail_on}."
    doubtful = partial or counts["error"] or is_incomplete(result)
    level = "error" if shown or hidden or result.exit_code else "warning" if doubtful else "fine"
    tiles = (
        tag(
            "li",
            tag("b", counts[name], data_tile=name),
            f" {name}{'s' * (counts[name] != 1)}",
            class_=name if counts[name] else None,
        )
        for name in SEVERITIES
    )
    lines = [
        tag("p", words, class_=f"headline {level}"),
        tag("p", outcome, _left_out(result)),
        _owners(result, anchors),
    ]
    return tag("div", tag("div", lines), tag("ul", tiles), class_="verdict")


def _left_out(result: Result) -> str:
    parts = [f"{counted(len(found), 'finding')} {reason}" for reason, found in result.hidden.items()]
    if result.unselected:
        parts.append(f"the default rules {listed((rule.name for rule in result.unselected), most=4)}")
    return f" Left out: {listed(parts)}." if parts else ""


def _owners(result: Result, anchors: dict[int, str]) -> Content:
    owners = grouped(all_blockers(result), component_of)
    links = [
        [
            ", " if number else " ",
            tag("a", name, href=anchor_of(own[0], anchors)) if id(own[0]) in anchors else name,
            f" ({len(own)})",
        ]
        for number, (name, own) in enumerate(owners.items())
    ]
    return tag("p", "The blockers belong to", links, ".") if links else None
