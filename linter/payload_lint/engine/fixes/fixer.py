"""Fixes a run's findings in memory, leaving out each fix that turns out to bring an error or to do harm."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from payload_lint.config.file import Config
from payload_lint.engine.fixes.passes import Fixed, apply_fixes, apply_one
from payload_lint.engine.fixes.safety import harm
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Result
from payload_lint.engine.runner import lint
from payload_lint.engine.triage.merging import unmerged
from payload_lint.model.finding import file_of, places_of
from payload_lint.model.manifest.field import Field, Position
from payload_lint.read.files.tree import Tree, Unsaved
from payload_lint.util.grouping import grouped

_MOST_ROUNDS = 8  # after so many, every suspect of a setback is left out at once
_MOST_RETRIALS = 8
Place = tuple[str, int | None]  # a file, and one of its documents


class _Setback(NamedTuple):
    """Something that is worse after fixing, and the places that it involves, its own first."""

    reason: str
    places: list[Place]


def fix(config: Config, tree: Tree, result: Result, unsafe: bool) -> Fixed:
    """Work out the fixed files, and write nothing. A fix that was left out is tried again once others are made."""
    fixed = latest = _fix_together(config, tree, result, unsafe)
    for _ in range(_MOST_ROUNDS):
        if not (latest.applied and latest.skipped):
            break
        latest = _fix_together(config, Unsaved(tree, fixed.after), fixed.result, unsafe)
        fixed = latest._replace(
            before=latest.before | fixed.before,
            after=fixed.after | latest.after,
            applied=fixed.applied + latest.applied,
        )
    return fixed


def _fix_together(config: Config, tree: Tree, result: Result, unsafe: bool) -> Fixed:
    """Fixes are judged when all are made, since one may bring an error that the next repairs."""
    judge = copy(config)  # the rules that the command line leaves out still judge a fix
    judge.options = config.options._replace(select=None, ignore=(), since=None)
    narrowed = config.options.select is not None or bool(config.options.ignore)
    start = lint(judge, tree) if narrowed else result

    def attempt(vetoes: dict[object, str]) -> tuple[Fixed, list[_Setback]]:
        fixed = apply_fixes(config, tree, result, unsafe, lambda diagnostic: vetoes.get(_name(diagnostic)))
        if not fixed.after:
            return fixed, []
        end = lint(judge, Unsaved(tree, fixed.after)) if narrowed else fixed.result
        setbacks = list(_new_errors(start, end))
        if not unsafe:
            setbacks += _harms(start, end)
        return fixed, setbacks

    vetoes: dict[object, str] = {}
    fixed, setbacks = attempt(vetoes)
    rounds = 0
    while setbacks:
        rounds += 1
        touching = grouped(((place, d) for d in fixed.applied for place in _edited(d)), lambda pair: pair[0])
        for reason, places in setbacks:
            nearest = (
                touching[place] for place in (*places, *((path, None) for path, _ in places)) if place in touching
            )
            suspects = [diagnostic for _, diagnostic in next(nearest, [])] or fixed.applied
            if rounds <= _MOST_ROUNDS:
                suspects = suspects[-1:]
            vetoes |= dict.fromkeys(map(_name, suspects), reason)
        fixed, setbacks = attempt(vetoes)
    if not 1 < len(vetoes) <= _MOST_RETRIALS:
        return fixed
    for name in list(vetoes):  # some suspects were innocent
        fewer = {other: reason for other, reason in vetoes.items() if other != name}
        retried, setbacks = attempt(fewer)
        if not setbacks:
            vetoes, fixed = fewer, retried
    return fixed


def _name(diagnostic: Diagnostic) -> object:
    """What a finding is known by from one pass to the next, in which its object may be renamed."""
    return diagnostic.qualified_code, _place(diagnostic.finding.at), diagnostic.key[2]


def _place(at: Field | Position) -> Place:
    return file_of(at).path, at.source.chunk if isinstance(at, Field) else None


def _edited(diagnostic: Diagnostic) -> set[Place]:
    if not diagnostic.finding.fix:
        return set()
    places = {_place(edit.at) for edit in diagnostic.finding.fix.edits}
    return places | {(path, None) for path, _ in places}


def _errors(result: Result) -> list[Diagnostic]:
    unignored = (diagnostics for reason, diagnostics in result.hidden.items() if reason != "ignored")
    return [
        d for diagnostics in (result.findings, *unignored) for d in unmerged(diagnostics) if d.own_severity == "error"
    ]


def _new_errors(start: Result, end: Result) -> Iterator[_Setback]:
    """An error is old if its object had one of its code. One that was a warning before is new."""
    old = {(d.qualified_code, mark) for d in _errors(start) for mark in (d.key, _place(d.finding.at))}
    for error in _errors(end):
        finding, code = error.finding, error.qualified_code
        if old.isdisjoint([(code, error.key), (code, _place(finding.at))]):
            places = [_place(at) for at in places_of(finding)]
            yield _Setback(f"it would bring a new error, {code}: {finding.message}", places)


def _harms(start: Result, end: Result) -> Iterator[_Setback]:
    payload = start.target.payload
    solver = payload.solver.everywhere
    before = {(_place(m.title), m.file.dialect): m for m in payload.manifests}
    for after in end.target.payload.manifests:
        old = before.get((_place(after.title), after.file.dialect))
        reason = old and old.body != after.body and harm(old, after, solver)
        if reason:
            yield _Setback(f"it needs --unsafe-fixes, as {reason}", [_place(after.title)])


def fix_one(config: Config, tree: Tree, result: Result, diagnostic: Diagnostic) -> Fixed | None:
    """The files after one finding's fix, unless it cannot be made, or claims to be safe and brings an error."""
    fixed = apply_one(config, tree, result, diagnostic)
    if not fixed.after or not diagnostic.finding.fix:
        return None
    if diagnostic.finding.fix.risk:
        return fixed
    end = lint(config, Unsaved(tree, fixed.after))
    if any(_new_errors(result, end)) or any(_harms(result, end)):
        return None
    return fixed
