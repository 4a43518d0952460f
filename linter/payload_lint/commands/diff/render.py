"""What `diff` prints. Objects of one component that changed in the same way share a line."""

import json
import os
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator

from payload_lint.commands.diff.changes import KINDS, Change, Diff, Harm
from payload_lint.commands.diff.fields import ALL
from payload_lint.model.manifest.manifest import BINDINGS, ROLES
from payload_lint.report.common import as_utf8, printable
from payload_lint.report.markup import code, escaped, section
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed

FORMAT_VERSION = 1
_MOST_IN_FULL = 40  # more changes, to several components, are shown as an overview

Quoting = Callable[[str], str]
_GAINED = {"added": "on"}
_LOST = {"deleted": "on", "dropped": "shipped to"}


def as_json(diff: Diff) -> str:
    changes = [
        {
            "change": change.kind,
            "component": change.manifest.file.component,
            "object": change.manifest.identity._asdict(),
            "origin": change.manifest.origin.name,
            "path": as_utf8(change.manifest.file.path),
            **{key: getattr(change, key) or None for key in ("gains", "loses", "risk", "grants")},
            "fields": change.fields,
            "not_applied": change.not_applied,
        }
        for change in diff.changes
    ]
    rest = {"gates": diff.gates, "rebuilt": diff.rebuilt, "notices": diff.notices}
    return json.dumps({"version": FORMAT_VERSION, "changes": changes, **rest}, indent=2) + "\n"


def as_text(diff: Diff, in_full: bool = False) -> str:
    in_full = in_full or _is_short(diff)
    risky, plain = _split(diff, in_full)
    lines = [f"From {diff.old} to {diff.new}: {_headline(diff)}"]
    if risky:
        lines += ["", "Look at these first", *_listing(risky, in_full)]
    granting = [] if in_full else _granting(diff)
    if granting:
        lines += ["", "New permissions"]
        lines += [f"  {line}" for line in granting]
    if diff.gates:
        lines += ["", "Feature gates", *(f"  {line}" for line in _gates(diff))]
    if plain and in_full:
        lines += ["", "Other changes" if risky else "Changes", *_listing(plain, in_full)]
    elif plain:
        rows = _table(diff.changes)
        width = max(len(row[0]) for row in rows)
        lines += [*_routine(plain), ""]
        lines += [name.ljust(width) + "".join(cell.rjust(12) for cell in cells) for name, *cells in rows]
        lines += ["", "--only-component NAME lists every change of a component."]
    return "".join(printable(line) + "\n" for line in [*lines, *_rebuilt(diff)])


def as_markdown(diff: Diff, in_full: bool = False) -> str:
    in_full = in_full or _is_short(diff)
    risky, plain = _split(diff, in_full)
    lines = [f"### From {code(diff.old)} to {code(diff.new)}", "", _headline(diff).capitalize(), *_rebuilt(diff)]
    lines += [line for notice in diff.notices for line in ("", f"> {escaped(notice)}")]
    lines += section("Look at these first", list(_bullets(risky)), is_open=True)
    if not in_full:
        lines += section("New permissions", [f"- {escaped(line)}" for line in _granting(diff)])
    lines += section("Feature gates", [f"- {escaped(line)}" for line in _gates(diff)])
    if not in_full:
        head, *rows = ([escaped(cell) for cell in row] for row in _table(diff.changes))
        table = [f"| {' | '.join(row)} |" for row in (head, ["---"] + ["--:"] * len(KINDS), *rows)]
        lines += section("All changes, by component", table)
    lines += section("Other changes" if risky else "Changes", list(_bullets(plain)))
    return "".join(line + "\n" for line in lines)


def _is_short(diff: Diff) -> bool:
    return len(diff.changes) <= _MOST_IN_FULL or len({change.manifest.file.component for change in diff.changes}) == 1


def _split(diff: Diff, in_full: bool) -> tuple[list[Change], list[Change]]:
    """The risky changes and the others. An overview leaves a routine risk among the others."""
    least = Harm.ROUTINE if in_full else Harm.LEFT_BEHIND
    return [one for one in diff.changes if one.harm >= least], [one for one in diff.changes if one.harm < least]


def _routine(changes: list[Change]) -> list[str]:
    kinds = Counter(change.manifest.kind for change in changes if change.risk)
    counts = listed(f"{count} of the kind {kind}" for kind, count in kinds.items())
    return ["", f"New objects that restrict others, as is routine: {counts}."] if kinds else []


def _granting(diff: Diff) -> list[str]:
    """Cloud permissions come first, as an administrator may have to grant them before the update."""
    changes = sorted((one for one in diff.changes if one.grants), key=lambda one: one.manifest.is_a(*ROLES, *BINDINGS))
    lines = []
    for grants, alike in grouped(changes, lambda change: change.grants).items():
        lines.append(f"{listed((change.manifest.identity.address for change in alike), most=ALL)}: {grants}")
    return lines


def _headline(diff: Diff) -> str:
    counts = Counter(change.kind for change in diff.changes)
    return f"{listed(f'{counts[kind]} {kind}' for kind in KINDS if counts[kind]) or 'no object changes'}."


def _rebuilt(diff: Diff) -> list[str]:
    return (
        ["", f"Not listed: new image digests or versions in {counted(diff.rebuilt, 'object')}."] if diff.rebuilt else []
    )


def _gates(diff: Diff) -> list[str]:
    alike = grouped((sentence.partition(" is ") for sentence in diff.gates), lambda parts: parts[2])
    return [f"{rest}: {listed((parts[0] for parts in sentences), most=ALL)}" for rest, sentences in alike.items()]


def _listing(changes: list[Change], in_full: bool) -> Iterator[str]:
    for component, entries in _by_component(changes, in_full, str):
        yield f"  {component}"
        for kind, objects, remarks in entries:
            yield f"    {kind:<11}{objects}"
            yield from (f"{'':<15}{remark}" for remark in remarks)


def _bullets(changes: list[Change]) -> Iterator[str]:
    for component, entries in _by_component(changes, True, code):
        yield f"- {code(component)}"
        for kind, objects, remarks in entries:
            yield f"  - **{kind}** {objects}"
            yield from (f"    - {escaped(remark)}" for remark in remarks)


def _by_component(
    changes: list[Change], in_full: bool, quote: Quoting
) -> Iterator[tuple[str, list[tuple[str, str, list[str]]]]]:
    for component, own in grouped(changes, lambda change: change.manifest.file.component).items():
        alike = grouped(own, lambda change: (change.kind, *_remarks(change, in_full)))
        yield (
            component,
            [
                (kind, _objects(like_changes, in_full, quote), remarks)
                for (kind, *remarks), like_changes in alike.items()
            ],
        )


def _objects(changes: list[Change], in_full: bool, quote: Quoting) -> str:
    identities = [change.manifest.identity for change in changes]
    if in_full or len(changes) <= 2:
        return ", ".join(quote("/".join(filter(None, one[1:] if in_full else one[1::2]))) for one in identities)
    counts = Counter(one.kind for one in identities)
    return listed((f"{count} {quote(kind)}" for kind, count in counts.items()), most=ALL)


def _remarks(change: Change, in_full: bool) -> list[str]:
    remarks = []
    if change.manifest.origin.is_operand:
        remarks.append("an operand, which the operator applies")
    if change.manifest.origin.is_bundle:
        remarks.append(f"OLM installs it, from the bundle in {os.path.dirname(change.manifest.file.path) or '.'}")
    if change.gains:
        remarks.append(f"{_GAINED.get(change.kind, 'gained by')} {change.gains}")
    if change.loses:
        remarks.append(f"{_LOST.get(change.kind, 'lost by')} {change.loses}")
    if in_full and change.fields:
        remarks.append(f"in {listed(change.fields, most=ALL)}")
    if in_full and change.grants:
        remarks.append(f"{'grants' if change.kind == 'added' else 'now also grants'} {change.grants}")
    if change.risk:
        remarks.append(change.risk)
    if in_full:
        return remarks
    width = max(len(change.risk) + 2, 105)
    return [textwrap.shorten("; ".join([*remarks[-1:], *remarks[:-1]]), width, placeholder=" …")]


def _table(changes: list[Change]) -> list[list[str]]:
    groups = sorted(grouped(changes, lambda change: change.manifest.file.component).items())
    rows = [[name, *(str(sum(c.kind == kind for c in own) or "-") for kind in KINDS)] for name, own in groups]
    return [["Component", *KINDS], *rows]
