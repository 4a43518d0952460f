"""Seeded admission policies over built-in objects, against a real API server. `pytest -s` shows the figures."""

import copy
import json
import os
import random
import time
from collections import Counter
from typing import NamedTuple

import pytest

from helpers import NS, address, findings, load, manifest_of, namespace, obj, write_payload
from mutations import parent_of, paths
from payload_lint.cel.values import UNKNOWN, Partial
from payload_lint.model.admission.certain_form import certain_form
from payload_lint.model.update.merge import merge_generic, merge_typed, plan_for
from payload_lint.model.update.stored import StoredForm
from random_objects import OBJECTS, structs, varied
from samples import admission_policy, matching, policy_binding

FORMS = 1000 * int(os.environ.get("FUZZ_SEEDS", "1"))
CREATES = UPDATES = 400
RELEASE = "4.21"
LABELS = ["app", "tier", "lamp", "job-name", "kubernetes.io/metadata.name"]


@pytest.fixture
def payload(request_to):
    """A payload that knows the built-in kinds."""
    request_to("/api/v1/namespaces", namespace())
    return load(write_payload("empty", [namespace()], RELEASE))


def url_of(body, payload):
    return address(manifest_of(body), payload)


def dry_run(request_to, url, body, method="POST"):
    """The object that admission has seen, or None if it is refused."""
    status, text = request_to(f"{url}?dryRun=All", body, method)
    return json.loads(text) if status in (200, 201) else None


def vary(request_to, payload, body, rng):
    """An object after up to three changes that the server takes, and what the server makes of it."""
    url, schema = url_of(body, payload), payload.kinds.built_in_schema(manifest_of(body))
    seen = dry_run(request_to, url, body)
    for _ in range(3):
        candidate = varied(body, schema, rng)
        answer = dry_run(request_to, url, candidate)
        if answer:
            body, seen = candidate, answer
    return body, seen


def named(body, name):
    return body | {"metadata": body["metadata"] | {"name": name}}


def false_claims(ours, theirs, where):
    if isinstance(ours, list) and isinstance(theirs, list):
        ours, theirs = dict(enumerate(ours)), dict(enumerate(theirs))
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in ours | theirs:
            is_unknown = isinstance(ours, Partial) and (ours.unknown_keys is None or key in ours.unknown_keys)
            if key in ours or not is_unknown:
                yield from false_claims(ours.get(key, "nothing"), theirs.get(key, "nothing"), f"{where}.{key}")
    elif ours is not UNKNOWN and ours != theirs:
        yield f"{where}: we have {ours!r}, and the server {theirs!r}"


def test_what_we_are_certain_of_is_what_the_server_makes(request_to, payload):
    rng, claims = random.Random(1), set()
    for _ in range(FORMS):
        body, seen = vary(request_to, payload, named(rng.choice(OBJECTS), "lamp"), rng)
        claims.update(false_claims(certain_form(body, manifest_of(body), payload), seen, body["kind"]))
    assert not claims, "\n".join(sorted(claims))


class Case(NamedTuple):
    """An object of the new release, and the request that writes it."""

    new: dict
    old: dict | None
    sent: dict
    policy: dict


def sent_on_update(stored, new, payload):
    manifest = manifest_of(new)
    if not payload.kinds.is_typed(manifest):
        sent = merge_generic(stored, new)
        return sent and sent | {
            "metadata": new["metadata"] | {"resourceVersion": stored["metadata"]["resourceVersion"]}
        }
    return merge_typed(stored, StoredForm(manifest, payload).decoded(new), plan_for(manifest.kind, payload.release))


def random_expression(written, seen, schema, is_update, rng):
    """A test of a field as the manifest has it, as the server has it, or that neither has."""
    source = copy.deepcopy(rng.choice([written, seen]))
    if rng.random() < 0.3:
        struct, fields = rng.choice(list(structs(source, schema)))
        struct.setdefault(rng.choice(list(fields)), "lamp")
    path = rng.choice([path for path in paths(source) if "managedFields" not in path[:-1]])
    value, step = parent_of(source, path)[path[-1]], json.dumps(path[-1])
    parent = "object" + "".join(f"[{json.dumps(one)}]" for one in path[:-1])
    field = f"{parent}[{step}]"
    tests = [f"{step} in {parent}", f"{parent}[?{step}].hasValue()"] if isinstance(path[-1], str) else []
    if isinstance(value, dict | list):
        tests += [f"size({field}) == {len(value)}", f"{field}.all(part, part != 'app')"]
    else:
        tests += [f"{field} == {json.dumps(value)}"] * 2
    if is_update:
        tests += [f"{field} == {field.replace('object', 'oldObject', 1)}"] * 2
    return rng.choice(["", "", "!"]) + f"({rng.choice(tests)})"


def random_policy(body, expression, operation, payload, rng):
    """A policy for one object, perhaps with a selector or an exclusion."""
    manifest = manifest_of(body)
    rule = matching(payload.kinds.of(manifest).plural, apiGroups=[manifest.group], apiVersions=["*"])
    rule |= {"operations": [operation], "resourceNames": [manifest.name]}
    constraints = {"resourceRules": [rule], "matchPolicy": rng.choice(["Exact", "Equivalent"])}
    if rng.random() < 0.2:
        term = {"key": rng.choice(LABELS), "operator": rng.choice(["Exists", "DoesNotExist"])}
        constraints["objectSelector"] = {"matchExpressions": [term]}
    if manifest.kind == "HorizontalPodAutoscaler" and rng.random() < 0.5:
        constraints["excludeResourceRules"] = [rule | {"apiVersions": ["v1"]}]
    failure_policy = rng.choice(["Fail", "Fail", "Ignore"])
    return named(admission_policy(expression, constraints=constraints, failurePolicy=failure_policy), manifest.name)


def random_case(request_to, payload, name, is_update, rng):
    """None if the write would change nothing, or the server would refuse it without any policy."""
    first, seen = vary(request_to, payload, named(rng.choice(OBJECTS), name), rng)
    new, sent, url = first, first, url_of(first, payload)
    old = stored = None
    if is_update:
        old, (new, _) = first, vary(request_to, payload, first, rng)
        if rng.random() < 0.7:
            new = new | {"metadata": new["metadata"] | {"labels": {rng.choice(LABELS[:3]): "new"}}}
        status, text = request_to(url, old)
        if status != 201:  # a dry run allocates no port
            return None
        stored = json.loads(text)
        sent = sent_on_update(stored, new, payload)
        seen = sent and dry_run(request_to, f"{url}/{name}", sent, "PUT")
    if not seen or seen == stored:
        return None
    expression = random_expression(new, seen, payload.kinds.built_in_schema(manifest_of(new)), is_update, rng)
    return Case(new, old, sent, random_policy(new, expression, "UPDATE" if is_update else "CREATE", payload, rng))


def with_binding(policy):
    name = policy["metadata"]["name"]
    return [policy, named(policy_binding(policyName=name), name)]


def enforce(request_to, policies, payload):
    """It waits until one more policy, which is made last, has come into force."""
    last = admission_policy("false", constraints={"resourceRules": [matching(resourceNames=["last"])]})
    for policy in [*policies, last]:
        for body in with_binding(policy):
            status, text = request_to(url_of(body, payload), body)
            assert status == 201, text
    for _ in range(600):
        if not dry_run(request_to, f"/api/v1/namespaces/{NS}/configmaps", obj("ConfigMap", "last")):
            return
        time.sleep(0.2)
    pytest.fail("the policies did not come into force")


def is_denied(request_to, case, payload):
    url = url_of(case.new, payload) + (f"/{case.new['metadata']['name']}" if case.old else "")
    status, text = request_to(f"{url}?dryRun=All", case.sent, "PUT" if case.old else "POST")
    assert status in (200, 201) or "ValidatingAdmissionPolicy" in text, text
    return status not in (200, 201)


def test_no_denial_that_the_server_does_not_share(request_to, payload):
    rng, cases = random.Random(1), []
    for number in range(10 * (CREATES + UPDATES)):
        case = random_case(request_to, payload, f"lamp-{number}", len(cases) >= CREATES, rng)
        cases += [case] if case else []
        if len(cases) == CREATES + UPDATES:
            break
    enforce(request_to, [case.policy for case in cases], payload)

    guards = [namespace(), *(body for case in cases for body in with_binding(case.policy))]
    write_payload("old", {"0.yaml": guards, "1.yaml": [case.old for case in cases if case.old]}, "4.20")
    write_payload("new", {"0.yaml": guards, "1.yaml": [case.new for case in cases]}, RELEASE)
    ours = {f["object"]["name"]: f for f in findings("new", "--previous", "old", "--select", "policy-denies")}
    tally, false = Counter(), []
    for case in cases:
        theirs, finding = is_denied(request_to, case, payload), ours.get(case.new["metadata"]["name"])
        tally["update" if case.old else "create", theirs, finding["severity"] if finding else ""] += 1
        if finding and not theirs:
            false.append(finding["message"])
    print(f"\nBy (operation, the server denies, our finding): {dict(sorted(tally.items()))}")
    assert not false, "\n".join(false)
    assert tally["create", True, "error"] > tally["create", True, ""]
    assert tally["update", True, "error"] + tally["update", True, "warning"] > tally["update", True, ""]
