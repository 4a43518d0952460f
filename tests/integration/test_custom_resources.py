"""Seeded CRDs and their resources against a real API server, on loopback. `pytest -s` shows the figures."""

import json
import random
import time
from collections import Counter

from helpers import crd, findings, obj, write_payload
from payload_lint.model.schema.stored_values import as_stored
from random_schemas import random_object, random_value

SCHEMAS = 200
RESOURCES_EACH = 16
RELEASE = "4.21"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
ROOT_RULES = ["!has(self.status)", "has(self.status)", "self.metadata.name.size() < 9"]


def random_crd(number, rng):
    """A CRD in a group of its own. It may have a status, with or without the subresource."""
    body = crd()
    body["metadata"]["name"] = f"lamps.g{number}.example.com"
    body["spec"] |= {"group": f"g{number}.example.com", "scope": "Cluster"}
    root = {"type": "object", "properties": {"spec": random_object(rng, 1)}}
    if rng.random() < 0.4:
        root["properties"]["status"] = random_object(rng, 0) | rng.choice([{}, {"default": {}}])
        root |= rng.choice([{}, {}, {"x-kubernetes-validations": [{"rule": rng.choice(ROOT_RULES)}]}])
        body["spec"]["versions"][0] |= rng.choice([{}, {"subresources": {"status": {}}}])
    elif rng.random() < 0.2:
        root |= {"minProperties": 4}
        root["properties"]["metadata"] = {"type": "object", "properties": {"name": {"type": "string", "maxLength": 8}}}
    body["spec"]["versions"][0]["schema"]["openAPIV3Schema"] = root
    return body


def schema_of(definition):
    return definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]


def random_resource(definition, number, rng):
    fields = schema_of(definition)["properties"]
    content = {name: random_value(fields[name], rng, slips=0.1) for name in ("spec", "status") if name in fields}
    if rng.random() < 0.6:
        content.pop("status", None)
    return obj("Lamp", f"lamp-{number}", api=f"{definition['spec']['group']}/v1", namespace="", **content)


def as_go_sends(body):
    return json.loads(
        json.dumps(body), parse_float=lambda text: int(float(text)) if text.endswith(".0") else float(text)
    )


def dry_run(request_to, resource):
    """It waits for the server to serve a new CRD."""
    for _ in range(100):
        status, text = request_to(f"/apis/{resource['apiVersion']}/lamps?dryRun=All", as_go_sends(resource))
        if status != 404:
            break
        time.sleep(0.1)
    assert status in (201, 422), text
    return status == 201, json.loads(text)


def our_refusals(bodies):
    """Why we refuse each CRD or resource, or nothing."""
    reasons = [""] * len(bodies)
    directory = write_payload("p", {f"{number}.json": body for number, body in enumerate(bodies)}, RELEASE)
    for finding in findings(directory, "--select", "invalid-field,invalid-cel"):
        if finding["severity"] == "error":
            reasons[int(finding["path"].removeprefix("p/").removesuffix(".json"))] = finding["message"]
    return reasons


def test_no_refusal_that_the_server_does_not_share(request_to):
    rng = random.Random(1)
    taken, refused = [], []
    while len(taken) < SCHEMAS:
        definition = random_crd(len(taken) + len(refused), rng)
        status, text = request_to(CRDS, definition)
        assert status in (201, 422), text
        (taken if status == 201 else refused).append((definition, status == 201, json.loads(text)))
    resources = []
    for definition, _, _ in taken:
        for _ in range(RESOURCES_EACH):
            resource = random_resource(definition, len(resources), rng)
            is_taken, answer = dry_run(request_to, resource)
            resources.append((resource, is_taken, answer))
            if is_taken:
                assert as_stored(resource, schema_of(definition)).get("spec") == answer.get("spec"), definition

    cases = [*taken, *refused, *resources]
    tally, false, missed = Counter(), [], []
    for (body, is_taken, answer), ours in zip(cases, our_refusals([body for body, _, _ in cases]), strict=True):
        tally[body["kind"], not is_taken, bool(ours)] += 1
        if ours and is_taken:
            false.append(ours)
        elif not ours and not is_taken:
            missed.append(answer["message"][:300])
    print(f"\nBy (kind, the server refuses, we do): {dict(sorted(tally.items()))}", *missed, sep="\n")
    assert not false, "\n".join(false)
    assert min(tally["Lamp", True, True], tally["Lamp", False, False]) > len(resources) / 4
    assert len(missed) < 0.03 * len(resources)
