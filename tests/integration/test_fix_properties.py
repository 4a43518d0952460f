"""Seeded faults in the operators of the corpus, and what fixing them may do."""

import os
import random
import re
import shutil
from itertools import product
from pathlib import Path

import pytest

from helpers import (
    CAPABILITY,
    CREATE_ONLY,
    DELETE,
    FEATURE_SET,
    HOSTED,
    INCLUDE,
    STANDALONE,
    cli,
    findings,
    load,
    write,
)
from payload_lint.model.conditions.condition import Cluster
from payload_lint.read.yaml.decode import decode

RESTRICTING = re.compile("NetworkPolicy|Webhook|AdmissionPolicy|Quota")
FAULTS = [
    {INCLUDE + STANDALONE: True}, {INCLUDE + STANDALONE: None, INCLUDE + HOSTED: None}, {INCLUDE + STANDALONE: "True"},
    {DELETE: True}, {DELETE: "false"}, {DELETE: "true", "weight": 1}, {DELETE: True, INCLUDE + STANDALONE: True},
    {CAPABILITY: "console"}, {CAPABILITY: "Console,Insights"}, {CAPABILITY: "Console"},
    {FEATURE_SET: "techPreviewNoUpgrade"}, {CREATE_ONLY: True},
]  # fmt: skip


def inject(rng):
    """Damage the annotations, or the namespace, of a few manifests. Those that restrict others come first."""
    paths = sorted(path for path in Path("manifests").glob("*.yaml") if path.stat().st_size < 50_000)
    restricting = [path for path in paths if RESTRICTING.search(path.read_text())]
    for path in restricting[:1] + rng.sample(paths, min(3, len(paths))):
        documents = [document.value for document in decode(path.read_bytes()).documents]
        for metadata in (document["metadata"] for document in documents[:1]):
            notes = (metadata.get("annotations") or {}) | rng.choice(FAULTS)
            metadata["annotations"] = {key: value for key, value in notes.items() if value is not None}
            if rng.random() < 0.3:
                metadata.setdefault("namespace", "default")
            write("manifests", {path.name: documents})


def state():
    """By plain enumeration, what each of some clusters applies and deletes; and the errors, by code and file."""
    payload = load("manifests")
    sets = (frozenset(), frozenset(payload.release.capabilities))
    clusters = [
        Cluster(p, f, frozenset(), c)
        for p, f, c in product(payload.release.profiles, payload.release.feature_sets, sets)
    ]
    got = [(cluster, m) for cluster in clusters for m in payload.manifests if m.inclusion.as_written.holds(cluster)]
    applied = {(cluster, m.kind, m.name) for cluster, m in got if DELETE not in m.annotations}
    errors = {
        (f["rule"], f["code"], place["path"])
        for f in findings("manifests")
        if f["severity"] == "error"
        for place in (f, *f["related"])
    }
    return applied, {(cluster, m.kind, m.name) for cluster, m in got if m.tombstone}, errors


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", 4))))
def test_safe_fixes_are_safe_and_no_fix_adds_an_error(corpus, seed):
    repos = [path for name in ("manifests", "install") for path in sorted(corpus.glob(f"repos/*/{name}"))]
    shutil.copytree(repos[seed % len(repos)], "manifests", copy_function=shutil.copyfile)
    inject(random.Random(seed))
    applied, deleted, errors = state()
    for flags in ([], ["--unsafe-fixes"]):
        assert cli("manifests", "--fix", *flags).code < 2
        now_applied, now_deleted, _ = state()
        new = [
            f
            for f in findings("manifests")
            if f["severity"] == "error" and (f["rule"], f["code"], f["path"]) not in errors
        ]
        assert new == []
        if not flags:
            assert now_deleted <= deleted and applied <= now_applied
            assert not [gained for gained in now_applied - applied if RESTRICTING.search(gained[1])]
