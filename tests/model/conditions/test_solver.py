"""The search for a cluster, against brute force."""

import random
from itertools import chain, combinations, product

import pytest

from helpers import HOSTED, STANDALONE
from payload_lint.model.conditions.condition import ALWAYS, Cluster, Condition
from payload_lint.model.conditions.solver import Gates, Solver
from payload_lint.model.needs.unmet import unmet_conditions
from payload_lint.release.facts import Release

CAPI, COMPAT = "ClusterAPIMachineManagement", "CRDCompatibilityRequirementOperator"
GATES = [CAPI, COMPAT, "Third"]
CAPABILITIES = [
    "marketplace",
    "OperatorLifecycleManager",
    "Console",
    "Ingress",
    "ClusterAPI",
    "CompatibilityRequirements",
]
SETS = ["Default", "TechPreviewNoUpgrade", "CustomNoUpgrade"]


def subsets(items):
    return [frozenset(chosen) for chosen in chain(*(combinations(items, n) for n in range(len(items) + 1)))]


def can_exist(cluster, future_hosted):
    """The constraints of 5.0, written out afresh."""
    has, gates = cluster.capabilities, cluster.gates
    known = {"ClusterAPI": CAPI in gates, "CompatibilityRequirements": bool({CAPI, COMPAT} & gates)}
    implied = [("marketplace", "OperatorLifecycleManager"), ("ClusterAPI", "CompatibilityRequirements")]
    if cluster.profile == HOSTED:
        implied.append(("Console", "Ingress"))
        known |= dict.fromkeys(Release("5.0").names("hosted_never"), False)
        forced = set() if future_hosted else {c for c in CAPABILITIES if known.get(c, True)} - {"Console", "Ingress"}
    else:
        forced = {"Ingress"}
    return forced <= has and all(known.get(c, True) for c in has) and all(b in has for a, b in implied if a in has)


def every_cluster(table, future_hosted):
    for profile, feature_set in product((STANDALONE, HOSTED), Release("5.0").feature_sets):
        for gates in [table[profile, feature_set]] if (profile, feature_set) in table else subsets(GATES):
            clusters = (Cluster(profile, feature_set, gates, capabilities) for capabilities in subsets(CAPABILITIES))
            yield from (cluster for cluster in clusters if can_exist(cluster, future_hosted))


def random_condition(rng):
    def some(items, chance):
        return frozenset(item for item in items if rng.random() < chance)

    sets = some(SETS, 0.6) if rng.random() < 0.4 else None
    return Condition(
        some((STANDALONE, HOSTED), 0.8),
        sets,
        some([*GATES, "Unknown"], 0.1),
        some(GATES, 0.2),
        some(CAPABILITIES, 0.15),
    )


@pytest.mark.parametrize("seed", range(12))
def test_witnesses_agree_with_enumeration(seed):
    rng, release, future_hosted = random.Random(seed), Release("5.0"), seed % 3 == 0
    rows = product(release.profiles, set(release.feature_sets) - {"CustomNoUpgrade"})
    table = {row: rng.choice(subsets(GATES)) for row in sorted(rows) if seed % 4}
    solver, clusters = (
        Solver(release, Gates(table, frozenset(GATES), complete=True)),
        set(every_cluster(table, future_hosted)),
    )
    for _ in range(150):
        wanted, rivals = ([random_condition(rng) for _ in range(rng.randint(*count))] for count in ((1, 2), (0, 4)))
        answers = {c for c in clusters if all(w.holds(c) for w in wanted) and not any(r.holds(c) for r in rivals)}
        witness = solver.find_cluster(wanted, rivals, future_hosted)
        assert (witness is not None) == bool(answers)
        if witness:
            ours = Cluster(*witness[:3], witness.capabilities.intersection(CAPABILITIES))
            assert ours in answers
            assert not any(other[:3] == ours[:3] and other.capabilities < ours.capabilities for other in answers)
        if not future_hosted:
            unmet = any(wanted[0].holds(c) and not any(r.holds(c) for r in rivals) for c in clusters)
            found = [short for short in unmet_conditions(solver, wanted[0], rivals) if not short.future_hosted]
            assert bool(found) == unmet
            assert all(wanted[0].holds(s.witness) and not any(r.holds(s.witness) for r in rivals) for s in found)


def test_what_counts_as_gated():
    sets = frozenset(SETS)
    assert Condition(gates_on=frozenset("A")).is_feature_gated and not Condition(feature_sets=sets).is_feature_gated


def test_widening_to_any_is_any():
    narrow = Condition(frozenset([HOSTED]))
    assert narrow.widened_to(ALWAYS) == ALWAYS.widened_to(narrow) == ALWAYS


def test_a_declared_gate_is_free_and_an_unborn_set_has_no_cluster():
    gates = Gates({}, complete=True, declared=frozenset("A"), unborn_sets=frozenset([SETS[1]]))
    solver = Solver(Release("5.0"), gates)
    assert solver.find_cluster([Condition(gates_on=frozenset("A"))])
    assert not solver.find_cluster([Condition(feature_sets=frozenset([SETS[1]]))])
