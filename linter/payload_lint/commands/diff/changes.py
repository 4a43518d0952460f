"""The changes between two payloads, or two states of a component, object by object."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from payload_lint.commands.diff.fields import Comparer, new_grants
from payload_lint.commands.diff.reach import Clusters, Reach, shrinks_by_default
from payload_lint.loader.release_choice import stated_version
from payload_lint.loader.target import LintTarget
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.update.effects import goes_with, restricts_others
from payload_lint.model.update.leftovers import leftovers
from payload_lint.model.update.outcome import Outcome
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import listed

Kind = Literal["deleted", "dropped", "retargeted", "added", "modified"]
KINDS: tuple[Kind, ...] = ("deleted", "dropped", "retargeted", "added", "modified")
KEPT = "updated clusters keep it, unmanaged"


class Change(NamedTuple):
    """One kind of change to one object. `gains` and `loses` are clusters in words, and `risk` is a warning."""

    kind: Kind
    manifest: Manifest
    gains: str = ""
    loses: str = ""
    risk: str = ""
    fields: tuple[str, ...] = ()
    not_applied: tuple[str, ...] = ()
    grants: str = ""


class Diff(NamedTuple):
    """`gates` has a sentence for each gate that other clusters have on. `rebuilt` counts new digests and versions."""

    old: str
    new: str
    changes: list[Change]
    gates: list[str]
    rebuilt: int
    notices: list[str]


def compare(old: LintTarget | None, new: LintTarget, names: tuple[str, str], notices: list[str]) -> Diff:
    """`old` is None if nothing shipped then."""
    comparison = _Comparison(old, new)
    changes = [change for identity in comparison.identities() for change in comparison.changes(identity)]
    changes.sort(key=lambda change: (not change.risk, KINDS.index(change.kind), change.manifest.identity))
    return Diff(*names, changes, list(comparison.gates()), len(comparison.comparer.rebuilt), notices)


class _Comparison:
    def __init__(self, old: LintTarget | None, new: LintTarget) -> None:
        self.old, self.new = (old or new).payload, new.payload
        self.clusters = Clusters(self.old.solver, self.new.solver)
        self.comparer = Comparer([self.old, self.new], [stated_version(side.given) for side in (old or new, new)])
        self.before = grouped(self.old.with_index if old else [], self.new.kinds.stored_identity)
        self.after = grouped(self.new.with_index, self.new.kinds.stored_identity)

    def identities(self) -> Iterator[Identity]:
        """An entry of the index counts only if both sides have it, when a gate may have retargeted it."""
        for identity in self.before | self.after:
            sides = [side.get(identity, []) for side in (self.before, self.after)]
            unread = any(
                not some and may_be_unread(p, identity) for some, p in zip(sides, (self.old, self.new), strict=True)
            )
            if not unread and (all(sides) or not any(m.indexed for side in sides for m in side)):
                yield identity

    def changes(self, identity: Identity) -> Iterator[Change]:
        sides = self.before.get(identity, []), self.after.get(identity, [])
        olds, news = ([m for m in side if not m.tombstone] for side in sides)
        buried, tombstones = ([m for m in side if m.tombstone] for side in sides)
        # The index stands in for what one side lacks, and is no sign that it shipped there.
        if olds and news and olds[0].indexed != news[0].indexed:
            olds, news = ([m for m in side if not m.indexed] for side in (olds, news))
        had, has = self.clusters.reach(olds, self.old.solver), self.clusters.reach(news, self.new.solver)
        deletes = self.clusters.reach(tombstones, self.new.solver)
        if loses := self.clusters.beyond(deletes, self.clusters.reach(buried, self.old.solver)):
            also = goes_with(olds[0] if olds else tombstones[0])
            yield Change(
                "deleted", tombstones[0], loses=loses, risk="updates delete it" + (f", and {also}" if also else "")
            )
        gains = self.clusters.beyond(has, had)
        # A tombstone turns on the capability that it names, and so reaches clusters without it too.
        kept = {s: has.get(s, frozenset()) | {way.without_capabilities for way in deletes.get(s, ())} for s in had}
        loses = self.clusters.beyond(had, kept)
        restricts = "it restricts other objects" if gains and restricts_others(news[0]) else ""
        if not olds:
            if news and (gains or not self.new.solver.only):
                yield Change("added", news[0], gains or "no cluster", risk=restricts)
        elif not news:
            if loses or not (tombstones or self.new.solver.only):
                matters = shrinks_by_default(had, kept) or (loses and self.old.release.name == self.new.release.name)
                yield Change(
                    "dropped",
                    olds[0],
                    loses=loses or "no cluster",
                    risk=KEPT if matters else "",
                )
        else:
            if gains or loses:
                yield Change("retargeted", news[0], gains, loses, _loss(had, kept) if loses else restricts)
            yield from self._modified(olds, news)

    def _modified(self, olds: list[Manifest], news: list[Manifest]) -> Iterator[Change]:
        """Variants are compared where one takes over from the other."""
        fields, lost, refused, grants = [], [], [], []
        pairs = [(old, new) for old in olds for new in news if old.body != new.body and not new.indexed]
        for old, new in pairs:
            if (len(olds) + len(news) > 2 or self.new.solver.only) and not self._succeeds(old, new):
                continue
            if differing := self.comparer.fields(old, new):
                fields += differing
                grants.append(new_grants(old, new))
                if new.create_only:
                    lost.append("anything, as the object is create-only")
                elif not new.is_a("ClusterOperator"):
                    outcome = Outcome(old, new, self.new)
                    lost += [f"that it {leftover.change}" for leftover in leftovers(outcome, self.new.release)]
                    refused += [str(new.at(*path)) for path in outcome.frozen]
        if fields:
            risk = f"the server refuses the change of {listed(dict.fromkeys(refused))}" if refused else ""
            never = tuple(dict.fromkeys(lost))
            yield Change(
                "modified",
                news[0],
                risk=risk or (f"updates never apply {listed(never, most=3)}" if never else ""),
                fields=tuple(dict.fromkeys(fields)),
                not_applied=never,
                grants="; ".join(dict.fromkeys(filter(None, grants))),
            )

    def _succeeds(self, old: Manifest, new: Manifest) -> bool:
        had, has = self.clusters.reach([old], self.old.solver), self.clusters.reach([new], self.new.solver)
        both = (one & other for setting in had.keys() & has.keys() for one in had[setting] for other in has[setting])
        return any(way.gates_on.isdisjoint(way.gates_off) for way in both)

    def gates(self) -> Iterator[str]:
        """The gates that both sides know, and that are on for other clusters now."""
        old, new = self.old.solver, self.new.solver
        for gate in sorted(old.gates.known & new.gates.known):
            was, now = (self.clusters.with_gate(gate, solver) for solver in (old, new))
            for state, clusters in (("on", self.clusters.beyond(now, was)), ("off", self.clusters.beyond(was, now))):
                if clusters:
                    yield f"{gate} is now {state} for {clusters}"


def _loss(had: Reach, has: Reach) -> str:
    if not shrinks_by_default(had, has):
        return ""
    needed, needs = (
        {(s, name) for s, ways in reach.items() for way in ways for name in way.capabilities} for reach in (had, has)
    )
    if new := sorted({name for setting, name in needs - needed if setting in had}):
        return f"an update turns {listed(new)} on, for good, wherever it is off"
    return KEPT
