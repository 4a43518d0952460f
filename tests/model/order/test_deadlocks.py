"""The search for deadlocks, against a replay of an install."""

import random

import pytest

from helpers import findings, namespace, obj, write_payload


def installs(nodes):
    """Replay an install: every node goes as far as it can, again and again."""
    made, before = set(), None
    while made != before:
        before = set(made)
        for node in nodes:
            for manifest in node:
                if manifest["metadata"].get("namespace") not in (None, *made):
                    break
                made.add(manifest["metadata"]["name"])
    return len(made) == sum(map(len, nodes))


@pytest.mark.parametrize("seed", range(60))
def test_deadlocks_agree_with_a_replay(seed):
    rng = random.Random(seed)
    nodes = [[namespace(name=f"space-{name}")] for name in "abcd"]
    for number in range(rng.randint(2, 6)):
        home, other = rng.sample(range(4), 2)
        user = obj(
            "ServiceAccount", f"user-{number}", namespace=f"space-{'abcd'[home if rng.random() < 0.05 else other]}"
        )
        nodes[home].insert(0 if rng.random() < 0.8 else len(nodes[home]), user)
    files = {f"0000_50_{name}_all.yaml": node for name, node in zip("abcd", nodes, strict=True)}
    assert bool(findings(write_payload("p", files), "--select", "dependency-order")) == (not installs(nodes))
