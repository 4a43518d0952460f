"""The Pod Security evaluator against dry runs on a real API server. `pytest -s` shows the figures."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from helpers import load
from mutations import mutate_security
from payload_lint import Field
from payload_lint.model.manifest.manifest import WORKLOADS
from payload_lint.model.workloads.pod_security import objections

MUTATIONS = 2000
POLICIES = list(product(("baseline", "restricted"), (21, 24, 31, 34)))


def test_agrees_with_dry_runs(request_to, corpus):
    workloads, rng = load(corpus / "payloads/4.21").of_kind(*WORKLOADS), random.Random(1)
    for level, version in POLICIES:
        labels = {
            "pod-security.kubernetes.io/enforce": level,
            "pod-security.kubernetes.io/enforce-version": f"v1.{version}",
        }
        assert (
            request_to("/api/v1/namespaces", {"metadata": {"name": f"{level}-{version}", "labels": labels}})[0] == 201
        )
    cases = [(workload.template.value, policy) for workload in workloads for policy in POLICIES]
    cases += [
        (mutate_security(rng.choice(workloads).template.value, rng), rng.choice(POLICIES)) for _ in range(MUTATIONS)
    ]

    def dry_run(case):
        template, (level, version) = case
        metadata = {"name": "pod", "annotations": template["metadata"].get("annotations")}
        return request_to(f"/api/v1/namespaces/{level}-{version}/pods?dryRun=All", template | {"metadata": metadata})

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(dry_run, cases))
    tally = Counter()
    for (template, (level, version)), (status, text) in zip(cases, answers, strict=True):
        verdict = {201: "admitted", 403: "refused", 422: "not a valid pod"}[status]
        tally[verdict] += 1
        if status != 422:
            # Before 1.35, a server has no leniency for user namespaces unless a gate is on.
            ours = list(objections(Field(workloads[0], (), template), level, version, user_namespaces=False))
            assert bool(ours) == (status == 403), (
                level,
                version,
                list(map(str, ours)),
                json.loads(text).get("message"),
            )
            assert status == 201 or "violates PodSecurity" in text
    print(f"\n{len(workloads)} pods under {len(POLICIES)} policies, and {MUTATIONS} mutations: {dict(tally)}")
    assert min(tally["admitted"], tally["refused"]) > 500
