"""Which findings a change brings to clusters that did not have them.

A finding names only its smallest cluster. So where a change alters who gets one of its objects, the clusters at that
difference are picked out, and the finding's rule is asked about each of them, on both sides.
"""

from collections.abc import Callable, Iterator
from itertools import product

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.rule import Rule
from payload_lint.loader.target import LintTarget
from payload_lint.model.conditions.condition import ALWAYS, CUSTOM, Cluster, Condition
from payload_lint.model.manifest.field import Identity
from payload_lint.model.payload import Payload

FindOn = Callable[[Cluster, LintTarget, list[Rule]], list[Diagnostic]]


def widened_findings(known: list[Diagnostic], new: LintTarget, old: LintTarget, find_on: FindOn) -> list[Diagnostic]:
    """The `known` findings, which both sides have, that now hold on a cluster that was free of them."""
    suspects: dict[Cluster, list[Diagnostic]] = {}
    for diagnostic in known:
        for cluster in dict.fromkeys(_clusters_to_try(diagnostic, new.payload, old.payload)):
            suspects.setdefault(cluster, []).append(diagnostic)
    widened = []
    for cluster, findings in suspects.items():
        rules = list(dict.fromkeys(diagnostic.rule for diagnostic in findings))
        after = {(d.key, d.finding.code) for d in find_on(cluster, new, rules)}
        before = {(d.key, d.finding.code) for d in find_on(_as_it_was(cluster, old.payload), old, rules)}
        widened += [d for d in findings if (d.key, d.finding.code) in after - before]
    return widened


def _clusters_to_try(diagnostic: Diagnostic, new: Payload, old: Payload) -> Iterator[Cluster]:
    """In each setting, the smallest clusters that get the finding's object, and gain or lose one that it involves."""
    involved = dict.fromkeys(place.identity for place in (diagnostic.location, *diagnostic.related) if place.identity)
    changed = [identity for identity in involved if _has_other_clusters(identity, new, old)]
    if not changed:
        return
    own = diagnostic.manifest.condition if diagnostic.manifest else ALWAYS
    questions: list[tuple[Condition, list[Condition]]] = [(ALWAYS, [])]
    for identity in changed:
        new_conditions, old_conditions = _conditions(identity, new), _conditions(identity, old)
        questions += [(condition, old_conditions) for condition in new_conditions]
        questions += [(condition, new_conditions) for condition in old_conditions]
    for profile, feature_set in product(new.release.profiles, new.release.feature_sets):
        setting = Condition(frozenset([profile]), frozenset([feature_set]))
        for including, excluding in questions:
            cluster = new.solver.find_cluster([own, setting, including], excluding)
            if cluster:
                yield cluster._replace(forced=(), any_capabilities=False)


def _conditions(identity: Identity, payload: Payload) -> list[Condition]:
    return [manifest.condition for manifest in payload.variants.get(identity, [])]


def _has_other_clusters(identity: Identity, new: Payload, old: Payload) -> bool:
    """Its annotations may differ, or a gate that it names may have been promoted."""
    new_conditions = set(_conditions(identity, new))
    if new_conditions != set(_conditions(identity, old)):
        return True
    named = {gate for condition in new_conditions for gate in condition.gates_on | condition.gates_off}
    rows = old.solver.gates.table
    return any((on ^ rows.get(setting, on)) & named for setting, on in new.solver.gates.table.items())


def _as_it_was(cluster: Cluster, old: Payload) -> Cluster:
    """The same cluster before the change, when its feature set may have had other gates."""
    if cluster.feature_set == CUSTOM:
        return cluster
    return cluster._replace(gates=old.solver.gates.table.get((cluster.profile, cluster.feature_set), cluster.gates))
