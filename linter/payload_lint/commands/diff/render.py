"""What `diff` prints. Objects of one component that changed in the same way share a line."""

import json
import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator

from payload_lint.commands.diff.changes import KINDS, Change, Diff
from payload_lint.report.common import as_utf8, printable
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed

FORMAT_VERSION = 1
_MOST_IN_FULL = 40  # more changes, to several components, are shown as an overview
_MOST_MARKDOWN = 60_000  # GitHub takes comments of up to 65,536 characters
Quote = Callable[[str], str]


def as_json(diff: Diff) -> str:
    changes = [
        {
            "change": change.kind,
            "component": change.manifest.file.component,
            "object": change.manifest.identity._asdict(),
            "path": as_utf8(change.manifest.file.path),
            **{key: value or None for key, value in change._asdict().items() if type(value) is str and key != "kind"},
            "fields": change.fields,
            "not_applied": change.not_applied,
        }
        for change in diff.changes
    ]
    rest = {"gates": diff.gates, "rebuilt": diff.rebuilt, "notices": diff.notices}
    return json.dumps({"version": FORMAT_VERSION, "changes": changes, **rest}, indent=2) + "\n"


def as_text(diff: Diff, in_full: bool = False) -> str:
    in_full = in_full or _is_short(diff)
    risky, plain = _split(diff)
    lines = [f"From {diff.old} to {diff.new}: {_headline(diff)}"]
    if risky:
        lines += ["", "Look at these first", *_listing(risky, in_full)]
    if diff.gates:
        lines += ["", "Feature gates", *(f"  {line}" for line in _gates(diff, in_full))]
    if plain and in_full:
        lines += ["", "Other changes" if risky else "Changes", *_listing(plain, in_full)]
    elif plain:
        rows = _table(diff.changes)
        width = max(len(row[0]) for row in rows)
        lines += ["", *(name.ljust(width) + "".join(cell.rjust(12) for cell in cells) for name, *cells in rows)]
        lines += ["", "--only-component NAME lists every change of a component."]
    return "".join(printable(line) + "\n" for line in [*lines, *_rebuilt(diff)])


def as_markdown(diff: Diff, in_full: bool = False) -> str:
    in_full = in_full or _is_short(diff)
    risky, plain = _split(diff)
    lines = [f"### From {_code(diff.old)} to {_code(diff.new)}", "", _headline(diff).capitalize(), *_rebuilt(diff)]
    lines += [line for notice in diff.notices for line in ("", f"> {_escaped(notice)}")]
    if risky:
        lines += ["", "#### Look at these first", "", *_bullets(risky, in_full)]
    if diff.gates:
        lines += ["", "#### Feature gates", "", *(f"- {_escaped(line)}" for line in _gates(diff, in_full))]
    if plain and in_full:
        lines += ["", "#### Other changes" if risky else "#### Changes", "", *_bullets(plain, in_full)]
    elif plain:
        head, *rows = ([_escaped(cell) for cell in row] for row in _table(diff.changes))
        table = [f"| {' | '.join(row)} |" for row in (head, ["---"] + ["--:"] * len(KINDS), *rows)]
        lines += ["", "<details><summary>All changes, by component</summary>", "", *table, "", "</details>"]
    text = "".join(line + "\n" for line in lines)
    if len(text) > _MOST_MARKDOWN:
        text = text[:_MOST_MARKDOWN].rpartition("\n")[0] + "\n\nThe rest does not fit into a comment.\n"
    return text


def _is_short(diff: Diff) -> bool:
    return len(diff.changes) <= _MOST_IN_FULL or len({change.manifest.file.component for change in diff.changes}) == 1


def _split(diff: Diff) -> tuple[list[Change], list[Change]]:
    return [change for change in diff.changes if change.risk], [change for change in diff.changes if not change.risk]


def _headline(diff: Diff) -> str:
    counts = Counter(change.kind for change in diff.changes)
    return f"{listed(f'{counts[kind]} {kind}' for kind in KINDS if counts[kind]) or 'no object changes'}."


def _rebuilt(diff: Diff) -> list[str]:
    return (
        ["", f"Not listed: new image digests or versions in {counted(diff.rebuilt, 'object')}."] if diff.rebuilt else []
    )


def _gates(diff: Diff, in_full: bool) -> list[str]:
    alike = grouped((sentence.partition(" is ") for sentence in diff.gates), lambda parts: parts[2])
    return [
        f"{rest}: {listed((parts[0] for parts in some), most=1000 if in_full else 4)}" for rest, some in alike.items()
    ]


def _listing(changes: list[Change], in_full: bool) -> Iterator[str]:
    for component, entries in _by_component(changes, in_full, str):
        yield f"  {component}"
        for kind, objects, remarks in entries:
            yield f"    {kind:<11}{objects}"
            yield from (f"{'':<15}{remark}" for remark in remarks)


def _bullets(changes: list[Change], in_full: bool) -> Iterator[str]:
    for component, entries in _by_component(changes, in_full, _code):
        yield f"- {_code(component)}"
        for kind, objects, remarks in entries:
            yield f"  - **{kind}** {objects}"
            yield from (f"    - {_escaped(remark)}" for remark in remarks)


def _by_component(
    changes: list[Change], in_full: bool, quote: Quote
) -> Iterator[tuple[str, list[tuple[str, str, list[str]]]]]:
    for component, own in grouped(changes, lambda change: change.manifest.file.component).items():
        alike = grouped(own, lambda change: (change.kind, *_remarks(change, in_full)))
        yield component, [(kind, _objects(some, in_full, quote), remarks) for (kind, *remarks), some in alike.items()]


def _objects(changes: list[Change], in_full: bool, quote: Quote) -> str:
    identities = [change.manifest.identity for change in changes]
    if in_full or len(changes) <= 2:
        return ", ".join(quote("/".join(filter(None, one[1:] if in_full else one[1::2]))) for one in identities)
    return listed(f"{count} {quote(kind)}" for kind, count in Counter(one.kind for one in identities).items())


def _remarks(change: Change, in_full: bool) -> list[str]:
    to, fields = "on" if change.kind in ("added", "deleted") else "", listed(change.fields, most=12)
    parts = [
        change.gains and f"{to or 'gained by'} {change.gains}",
        change.loses and f"{to or ('shipped to' if change.kind == 'dropped' else 'lost by')} {change.loses}",
        in_full and fields and f"in {fields}",
        in_full and change.grants and f"now also grants {change.grants}",
        change.risk,
    ]
    remarks = [part for part in parts if part]
    return remarks if in_full else [textwrap.shorten("; ".join([*remarks[-1:], *remarks[:-1]]), 105, placeholder=" …")]


def _table(changes: list[Change]) -> list[list[str]]:
    groups = sorted(grouped(changes, lambda change: change.manifest.file.component).items())
    rows = [[name, *(str(sum(c.kind == kind for c in own) or "-") for kind in KINDS)] for name, own in groups]
    return [["Component", *KINDS], *rows]


def _code(text: str) -> str:
    """A code span whose fence is longer than any run of backticks within."""
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _escaped(text: str) -> str:
    """Words that Markdown or a code host would act on, such as links and mentions, become code."""
    words = printable(text).split(" ")
    return " ".join(word if re.fullmatch(r"(?!www)[A-Za-z0-9'(,;)-]*[.:,…]?", word) else _code(word) for word in words)
