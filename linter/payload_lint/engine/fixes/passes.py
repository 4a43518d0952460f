"""Applies fixes in memory, pass by pass, until no more apply."""

import os
from collections.abc import Callable
from typing import NamedTuple

from payload_lint.config.file import Config
from payload_lint.engine.fixes.draft import Draft, KeyEdit, draft_of
from payload_lint.engine.fixes.protection import home_of, protection
from payload_lint.engine.fixes.text import Unfixable, block_yaml
from payload_lint.engine.fixes.verified import Outdated
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Result
from payload_lint.engine.runner import lint
from payload_lint.engine.triage.merging import unmerged
from payload_lint.loader.inputs import read_for_cvo
from payload_lint.model.finding import AddDocument, Fix, Move
from payload_lint.model.manifest.field import Document
from payload_lint.read.files.tree import Tree, Unsaved, join
from payload_lint.read.yaml.decode import decode
from payload_lint.util.grouping import grouped

_MOST_PASSES = 10
Offer = tuple[Diagnostic, Fix]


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


def apply_fixes(
    config: Config, tree: Tree, result: Result, unsafe: bool, veto: Callable[[Diagnostic], str | None]
) -> Fixed:
    """`veto` gives the reason, if there is one, for which a finding's fix must be skipped."""
    fixed = Fixed({}, {}, [], [], result)
    for _ in range(_MOST_PASSES):
        done = len(fixed.applied)
        offers = [
            (d, offer)
            for d in unmerged(fixed.result.findings)
            if (offer := d.finding.fix) and (unsafe or not offer.risk)
        ]
        fixed.skipped[:] = [(diagnostic, reason) for diagnostic, _ in offers if (reason := veto(diagnostic))]
        additions = _edit_files([pair for pair in offers if not veto(pair[0])], fixed)
        _add_files(additions, fixed, config, tree)
        if len(fixed.applied) == done:
            return fixed
        fixed = fixed._replace(result=lint(config, Unsaved(tree, fixed.after)))
    fixed.result.target.notices.append(f"fixing stopped after {_MOST_PASSES} passes; run it again")
    return fixed


def _edit_files(offers: list[Offer], fixed: Fixed) -> list[tuple[Diagnostic, AddDocument]]:
    """Make the edits to files that exist, and return the documents that are still to be added."""
    drafts: dict[str, Draft] = {}
    additions: list[tuple[Diagnostic, AddDocument]] = []
    made: list[Diagnostic] = []
    moved: set[Document] = set()
    # A key that is put right may be just what another fix would add, so moves go first and the rest wait a pass.
    for diagnostic, offer in sorted(offers, key=lambda pair: not _moves(pair[1])):
        sources = {edit.at.source for edit in offer.edits}
        if not _moves(offer) and not moved.isdisjoint(sources):
            continue
        try:
            _edit_drafts(offer, drafts, fixed.result)
        except Outdated:
            continue
        except Unfixable as reason:
            fixed.skipped.append((diagnostic, str(reason)))
            continue
        if _moves(offer):
            moved |= sources
        new = [(diagnostic, edit) for edit in offer.edits if isinstance(edit, AddDocument)]
        additions += new
        if not new:
            made.append(diagnostic)
    try:
        contents = {path: draft.content() for path, draft in drafts.items()}
    except Unfixable as reason:
        fixed.skipped.extend((diagnostic, str(reason)) for diagnostic in made)
        return additions
    names = {os.path.realpath(path): path for path in fixed.after}
    for real_path, data in contents.items():
        file = drafts[real_path].file
        if data != file.data:
            path = names.get(real_path, file.path)
            fixed.before.setdefault(path, file.data)
            fixed.after[path] = data
    fixed.applied.extend(made)
    return additions


def _moves(offer: Fix) -> bool:
    return any(isinstance(edit, Move) for edit in offer.edits)


def _edit_drafts(offer: Fix, drafts: dict[str, Draft], result: Result) -> None:
    """All of a fix's edits, or none."""
    by_file: dict[str, list[KeyEdit]] = {}
    for edit in offer.edits:
        if reason := protection(edit, result.target):
            raise Unfixable(reason)
        if not isinstance(edit, AddDocument):
            file = edit.at.source.file
            real_path = os.path.realpath(file.path)  # a file may have two names, and must have one draft
            if real_path not in drafts:
                drafts[real_path] = draft_of(file)
            by_file.setdefault(real_path, []).append(edit)
    for real_path, edits in by_file.items():
        drafts[real_path].propose(edits)
    for real_path in by_file:
        drafts[real_path].accept()


def _add_files(additions: list[tuple[Diagnostic, AddDocument]], fixed: Fixed, config: Config, tree: Tree) -> None:
    by_path = grouped(additions, lambda pair: join(home_of(pair[1], fixed.result.target) or "", pair[1].name))
    for path, members in by_path.items():
        bodies = [edit.body for _, edit in sorted(members, key=lambda pair: pair[1].rank)]
        eol = b"\r\n" if b"\r\n" in members[0][1].at.source.file.data else b"\n"
        data = "---\n".join(map(block_yaml, bodies)).encode().replace(b"\n", eol)
        shipped = read_for_cvo(Unsaved(tree, {path: data}), config.options, config, lenient=False)
        if tree.exists(path) or path in fixed.after:
            reason = f"{path} already exists"
        elif [document.value for document in decode(data).documents] != bodies:
            reason = "the new file would not parse to the intended documents"
        elif all(os.path.abspath(file.path) != os.path.abspath(path) for file in shipped.files):
            reason = f"{path} would not ship; add its directory to {shipped.dockerfile or 'the `paths` of the config'}"
        else:
            fixed.before[path], fixed.after[path] = None, data
            fixed.applied.extend(diagnostic for diagnostic, _ in members)
            continue
        fixed.skipped.extend((diagnostic, reason) for diagnostic, _ in members)


def apply_one(config: Config, tree: Tree, result: Result, diagnostic: Diagnostic) -> Fixed:
    """The files after one finding's fix alone. `result` is not brought up to date."""
    fixed = Fixed({}, {}, [], [], result)
    offers = [(diagnostic, diagnostic.finding.fix)] if diagnostic.finding.fix else []
    _add_files(_edit_files(offers, fixed), fixed, config, tree)
    return fixed
