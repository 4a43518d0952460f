"""The model of an update against a real API server, on loopback. `pytest -s` shows the figures."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from borderline import NOT_TAKEN, TAKEN
from helpers import NS, address, load, write_payload
from mutations import mutate
from payload_lint.model.update.results import MergeResult
from payload_lint.model.update.stored import StoredForm
from refused import REFUSED
from sparse import SPARSE

RELEASE = "4.21"
MUTATIONS = 1500


def comparable(body):
    """Less what the server allocates or keeps for itself, and what the model leaves to the image's name."""
    text = json.dumps({key: value for key, value in body.items() if key not in ("metadata", "status")})
    body = json.loads(text.replace('"Always"', '"IfNotPresent"'))
    if body["kind"] == "Job":
        body["spec"] = {key: value for key, value in body["spec"].items() if key not in JOB_OWN}
        body["spec"]["template"].pop("metadata")
    if body["kind"] == "Service":
        body["spec"] = {key: value for key, value in body["spec"].items() if key not in SERVICE_OWN}
    for container in body.get("spec", {}).get("template", {}).get("spec", {}).get("containers", []):
        container["resources"] = sorted(container["resources"])  # the server respells quantities
        for port in container.get("ports", []):
            port.pop("hostPort", None)  # on the host network, it is the CVO that fills this in
    return body


JOB_OWN = ("selector", "manualSelector", "podReplacementPolicy")
SERVICE_OWN = ("clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy")


def differences(ours, theirs, where):
    if isinstance(ours, list) and isinstance(theirs, list):
        ours, theirs = dict(enumerate(ours)), dict(enumerate(theirs))
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in ours | theirs:
            yield from differences(ours.get(key), theirs.get(key), f"{where}.{key}")
    elif ours != theirs:
        yield f"{where}: we have {ours}, and the server {theirs}"


def created(request_to, corpus):
    """Each manifest that the server has stored, with its payload and the stored object."""
    for payload in (load(write_payload("sparse", SPARSE, RELEASE)), load(corpus / "payloads" / RELEASE)):
        for name in sorted({manifest.namespace for manifest in payload.live} - {""}):
            request_to("/api/v1/namespaces", {"metadata": {"name": name}})
        for manifest in payload.live:
            if payload.kinds.built_in_schema(manifest) and not manifest.is_a("Namespace", "CustomResourceDefinition"):
                status, text = request_to(address(manifest, payload), manifest.body)
                assert status == 201 or not manifest.file.path.startswith("sparse"), text
                if status == 201:
                    yield manifest, payload, json.loads(text)


def test_the_stored_form_and_what_an_update_may_change(request_to, corpus):
    objects = list(created(request_to, corpus))
    forms = [
        (m, comparable(StoredForm(m, payload).stored(m.body)), comparable(theirs)) for m, payload, theirs in objects
    ]
    assert "\n".join(line for m, ours, theirs in forms for line in differences(ours, theirs, str(m))) == ""

    rng = random.Random(1)
    by_kind = {
        kind: [o for o in objects if o[0].kind == kind]
        for kind in sorted({o[0].kind for o in objects} - {"ServiceAccount"})
    }
    by_kind = {kind: [o for o in found if len(o[0].body) > 3] for kind, found in by_kind.items()}
    olds = [rng.choice(by_kind[kind]) for kind in rng.choices([*by_kind, *["Deployment", "Job"] * 3], k=MUTATIONS)]
    bodies = [
        mutate(old.body, rng, lambda path: path[0] not in ("apiVersion", "kind", "metadata", "status"))
        for old, *_ in olds
    ]
    changed = load(write_payload("new", {f"{n:05}.json": body for n, body in enumerate(bodies)}, RELEASE))
    faulty = {violation.manifest for violation in changed.violations}

    def judge(pair):
        (old, _, theirs), new = pair
        fresh = new.body | {"metadata": new.body["metadata"] | {"name": "fresh"}}
        if new in faulty or request_to(f"{address(old, changed)}?dryRun=All", fresh)[0] != 201:
            return None
        outcome = MergeResult(old, new, changed)
        if old.is_a("Job"):  # the server has made it a selector
            outcome.before = outcome.before | {"spec": theirs["spec"]}
        url = f"{address(old, changed)}/{old.name}"
        sent = (outcome.sent or outcome.before) | {"metadata": json.loads(request_to(url)[1])["metadata"]}
        status, text = request_to(f"{url}?dryRun=All", sent, "PUT")
        reasons = [*outcome.frozen, *(fault for _, fault in outcome.refused)]
        return status != 200, bool(reasons), f"{old}: {reasons or json.loads(text).get('message')}"

    with ThreadPoolExecutor(4) as pool:
        verdicts = [v for v in pool.map(judge, zip(olds, changed.manifests, strict=True)) if v]
    tally = Counter((theirs, ours) for theirs, ours, _ in verdicts)
    print(f"\n{len(objects)} stored objects agree. Updates, by (refused, we say so): {dict(tally)}")
    assert not (wrong := {text[:300] for theirs, ours, text in verdicts if theirs != ours}), "\n".join(wrong)
    assert tally[True, True] > 30


def test_the_server_refuses_what_we_say_that_it_does(request_to):
    request_to("/api/v1/namespaces", {"metadata": {"name": NS}})
    payload = load(write_payload("p", list(REFUSED.values()), RELEASE))
    answers = [
        request_to(address(manifest, payload) + "?dryRun=All" * (manifest.name != "pasted"), manifest.body)
        for manifest in payload.live
    ]
    assert [words for words, (status, _) in zip(REFUSED, answers, strict=True) if status not in (422, 500)] == []


def test_the_server_agrees_on_the_borderline(request_to):
    request_to("/api/v1/namespaces", {"metadata": {"name": NS}})
    files = {f"{number:03}.yaml": body for number, body in enumerate([*TAKEN, *NOT_TAKEN])}
    payload = load(write_payload("p", files, RELEASE))
    answers = [request_to(address(manifest, payload) + "?dryRun=All", manifest.body) for manifest in payload.live]
    is_refused = [status in (400, 422) for status, _ in answers]
    assert is_refused == [False] * len(TAKEN) + [True] * len(NOT_TAKEN)
