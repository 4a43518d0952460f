"""Applies the fixes of a run in memory, pass by pass, until no more apply."""

import os
from typing import NamedTuple

from payload_lint.config.file import Config
from payload_lint.engine.finding import AddDocument, Fix, Move
from payload_lint.engine.fixes.protection import protection
from payload_lint.engine.fixes.text import Unfixable, block_yaml
from payload_lint.engine.fixes.verified import Outdated, edited
from payload_lint.engine.folding import unfolded
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.runner import Result, lint
from payload_lint.model.manifest.field import Document
from payload_lint.read.files.source import SourceFile
from payload_lint.read.files.tree import Tree, Unsaved, join
from payload_lint.read.yaml.decode import decode
from payload_lint.util.grouping import grouped

_MOST_PASSES = 10


class Fixed(NamedTuple):
    """The outcome of fixing, before anything is written.

    `before` and `after` hold the content of each changed file, and a new file is None before. `result` is what
    linting the fixed files gives.
    """

    before: dict[str, bytes | None]
    after: dict[str, bytes]
    applied: list[Diagnostic]
    skipped: list[tuple[Diagnostic, str]]
    result: Result


def fix(config: Config, tree: Tree, result: Result, unsafe: bool) -> Fixed:
    """Work out the fixed files, and write nothing."""
    fixed = Fixed({}, {}, [], [], result)
    for _ in range(_MOST_PASSES):
        done = len(fixed.applied)
        fixed.skipped.clear()
        additions: list[tuple[Diagnostic, AddDocument]] = []
        offers = [
            (diagnostic, offer)
            for diagnostic in unfolded(fixed.result.findings)
            if (offer := diagnostic.finding.fix) and (unsafe or not offer.risk)
        ]
        moved: set[Document] = set()
        # A key that is put right may be just what another fix would add, so moves go first and the rest wait a pass.
        for diagnostic, offer in sorted(offers, key=lambda pair: not _moves(pair[1])):
            sources = {edit.at.source for edit in offer.edits}
            if not _moves(offer) and not moved.isdisjoint(sources):
                continue
            try:
                _apply(offer, fixed)
            except Outdated:
                continue
            except Unfixable as reason:
                fixed.skipped.append((diagnostic, str(reason)))
                continue
            moved |= sources if _moves(offer) else set()
            new = [(diagnostic, edit) for edit in offer.edits if isinstance(edit, AddDocument)]
            additions += new
            fixed.applied.extend([] if new else [diagnostic])
        _add_files(additions, fixed)
        if len(fixed.applied) == done:
            break
        fixed = fixed._replace(result=lint(config, Unsaved(tree, fixed.after)))
    return fixed


def _moves(offer: Fix) -> bool:
    return any(isinstance(edit, Move) for edit in offer.edits)


def _apply(offer: Fix, fixed: Fixed) -> None:
    changes: dict[SourceFile, bytes] = {}
    for edit in offer.edits:
        file = edit.at.source.file
        if reason := protection(edit, fixed.result.target.payload):
            raise Unfixable(reason)
        if not isinstance(edit, AddDocument):
            current = changes.get(file, fixed.after.get(file.path, file.data))
            changes[file] = edited(file, current, edit)
            if changes[file] == current:
                raise Outdated("it is already done")
    for file, data in changes.items():
        fixed.before.setdefault(file.path, file.data)
        fixed.after[file.path] = data


def _add_files(additions: list[tuple[Diagnostic, AddDocument]], fixed: Fixed) -> None:
    by_path = grouped(additions, lambda pair: join(os.path.dirname(pair[1].at.source.file.path), pair[1].name))
    for path, members in by_path.items():
        bodies = [edit.body for _, edit in sorted(members, key=lambda pair: pair[1].rank)]
        eol = b"\r\n" if b"\r\n" in members[0][1].at.source.file.data else b"\n"
        data = "---\n".join(map(block_yaml, bodies)).encode().replace(b"\n", eol)
        if os.path.lexists(path) or path in fixed.after:
            fixed.skipped.extend((diagnostic, f"{path} already exists") for diagnostic, _ in members)
        elif [document.value for document in decode(data).documents] != bodies:
            fixed.skipped.extend(
                (diagnostic, "the new file would not parse to the intended documents") for diagnostic, _ in members
            )
        else:
            fixed.before[path], fixed.after[path] = None, data
            fixed.applied.extend(diagnostic for diagnostic, _ in members)
