"""invalid-field and unknown-field against a real API server, on loopback. `pytest -s` shows the figures."""

import json
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from helpers import address, findings, load, write_payload
from mutations import mutate, parent_of
from payload_lint.model.manifest.field import Field

MUTATIONS = 3000
RELEASE = "4.21"


def mutable(path):
    """What addresses the request stays, and so does the status, which the server discards."""
    return path[0] not in ("apiVersion", "kind", "status") and path not in (("metadata",), ("metadata", "namespace"))


def test_agrees_with_a_strict_dry_run(request_to, corpus):
    payload = load(corpus / "payloads" / RELEASE)
    originals = [
        m
        for m in payload.live
        if payload.kinds.built_in_schema(m) and (m.namespace or not payload.kinds.of(m).namespaced)
    ]
    for name in sorted({manifest.namespace for manifest in originals} - {""}):
        request_to("/api/v1/namespaces", {"metadata": {"name": name}})
    rng = random.Random(1)
    by_kind = {
        kind: [m for m in originals if m.kind == kind and len(json.dumps(m.body)) < 20_000]
        for kind in sorted({m.kind for m in originals})
    }
    chosen = [rng.choice(by_kind[kind]) for kind in rng.choices([*by_kind, *["Deployment"] * 5], k=MUTATIONS)]
    cases = [(m, m.body) for m in originals] + [(m, mutate(m.body, rng, mutable)) for m in chosen]

    def dry_run(case):
        manifest, body = case
        status, text = request_to(f"{address(manifest, payload)}?dryRun=All&fieldValidation=Strict", body)
        assert status in (201, 400, 403, 409, 422, 500), text
        return status, json.loads(text)

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(dry_run, cases))
    directory = write_payload("p", {f"{number}.json": body for number, (_, body) in enumerate(cases)}, RELEASE)
    rules = "invalid-field,unknown-field,cvo-panic,selector-mismatch,annotation-not-string,unloadable"
    ours = {}
    for finding in findings(directory, "--select", rules):
        if finding["severity"] == "error" or finding["rule"] == "unknown-field":
            ours.setdefault(int(finding["path"].removeprefix("p/").removesuffix(".json")), []).append(finding)
    linted = load("p")
    unknown = {}
    for violation in (violation for violation in linted.violations if violation.kind == "unknown"):
        unknown.setdefault(int(violation.manifest.file.name.removesuffix(".json")), []).append(violation.at)

    tally = Counter()
    for number, (status, answer) in enumerate(answers):
        found, message = ours.get(number, []), answer.get("message", "")
        fields = unknown.get(number, [])
        assert len(fields) == sum(f["rule"] == "unknown-field" for f in found)
        if status in (201, 409):
            assert not [
                f["message"]
                for f in found
                if f["rule"] in ("invalid-field", "cvo-panic") and "projected" not in f["message"]
            ]
        elif number >= len(originals):
            tally["refused"] += 1
            tally["caught"] += bool(found)
        if (status in (201, 409) or "strict decoding error" in message) and not any(
            f["rule"] == "unloadable" for f in found
        ):
            theirs = {name.replace('\\"', '"') for name in re.findall(r'unknown field "((?:[^"\\]|\\.)*)"', message)}
            assert {str(at) for at in fields if not in_nested_schema(at)} == theirs, message
            tally["unknown fields"] += len(theirs)
            for at in filter(in_nested_schema, fields) if status == 201 else ():
                assert at.path[-1] not in parent_of(answer, at.path)  # dropped, as we say
    print(f"\n{len(originals)} objects, {MUTATIONS} mutations: {dict(tally)}")
    assert tally["unknown fields"] > 100 and tally["caught"] > 0.9 * tally["refused"]


def in_nested_schema(at: Field):
    """Below `items` or `additionalProperties` of a CRD, Go drops a field before strict decoding sees it."""
    steps = [step for before, step in zip(at.path, at.path[1:-1], strict=False) if before != "properties"]
    return "openAPIV3Schema" in at.path and ("items" in steps or "additionalProperties" in steps)
