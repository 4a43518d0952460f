"""The RBAC evaluator against SubjectAccessReviews on a real API server. `pytest -s` shows the figures."""

import copy
import json
import random
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers import RBAC, STANDALONE, load, program, write
from payload_lint import Cluster, Manifest
from payload_lint.model.manifest.manifest import BINDINGS, ROLES, identify
from payload_lint.model.workloads.rbac import Rbac, Request, group_names, user_name
from payload_lint.read.files.source import SourceFile

API = f"/apis/{RBAC}/v1"
KINDS = (*ROLES, *BINDINGS)
MUTATIONS = 250
QUESTIONS = 40  # for each account, beside those that the rules ask


@pytest.fixture
def aggregation(request_to):
    """Runs the controller that fills in aggregated roles."""
    server = {"server": f"https://127.0.0.1:{request_to.port}", "insecure-skip-tls-verify": True}
    config = {
        "clusters": [{"name": "a", "cluster": server}],
        "users": [{"name": "a", "user": {"token": "test-token"}}],
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "current-context": "a",
    }
    write(".", {"kubeconfig": config})
    flags = [
        "--kubeconfig=kubeconfig",
        "--controllers=clusterrole-aggregation",
        "--leader-elect=false",
        "--secure-port=0",
    ]
    with (
        open("controller.log", "wb") as log,
        subprocess.Popen([program("kube-controller-manager"), *flags], stderr=log) as process,
    ):
        yield
        process.kill()


def mutated(bodies, accounts, rng):
    """The roles and bindings, with changes to what the authorizer looks at."""
    bodies = copy.deepcopy(bodies)
    for number, body in enumerate(rng.sample(bodies, MUTATIONS)):
        account = rng.choice(accounts)
        if body["kind"] in BINDINGS:
            body["subjects"] = [
                rng.choice(
                    [
                        {"kind": "User", "name": user_name(account)},
                        {"kind": "User", "name": account.name},
                        {"kind": "Group", "name": group_names(account)[0]},
                        {"kind": "ServiceAccount", "name": account.name, "namespace": rng.choice(accounts).namespace},
                        {"kind": "ServiceAccount", "name": account.name, "namespace": account.namespace},
                    ]
                )
            ]
        elif body["kind"] == "ClusterRole" and number % 4 == 0:
            body["aggregationRule"] = {"clusterRoleSelectors": [{"matchLabels": {"layer": str(number % 3 + 1)}}]}
            body["metadata"]["labels"] = {"layer": str(number % 3)}
        elif body["kind"] == "ClusterRole" and number % 4 == 1:
            body["metadata"]["labels"] = {"layer": str(rng.randint(1, 3))}
        elif rules := [rule for rule in body.get("rules") or [] if "resources" in rule]:
            edits = {
                "verbs": ["*"],
                "apiGroups": ["*"],
                "resources": [rng.choice(["*", "*/status"])],
                "resourceNames": ["dns"],
            }
            rng.choice(rules).update([rng.choice(list(edits.items()))])
    return bodies


def questions(account, bodies, rng):
    """What the rules ask; and requests made from the rules of the account's own roles and of others, some altered."""
    yield from (Request(verb, "config.openshift.io", "clusteroperators/status", "dns") for verb in ("update", "patch"))
    for name in ("restricted-v2", "nonroot-v2", "privileged"):
        yield Request("use", "security.openshift.io", "securitycontextconstraints", name, account.namespace)
    bound = {b["roleRef"]["name"] for b in bodies if account.name in json.dumps(b.get("subjects"))}
    rules = [(b["metadata"]["name"] in bound, r) for b in bodies for r in b.get("rules") or [] if "resources" in r]
    for _, rule in rng.choices(rules, [1 + 100 * own for own, _ in rules], k=QUESTIONS):
        request = Request(
            *(rng.choice(rule.get(key) or [""]) for key in ("verbs", "apiGroups", "resources", "resourceNames"))
        )
        change = rng.choice(
            [
                {},
                {},
                {"verb": "delete"},
                {"name": "other"},
                {"resource": request.resource.partition("/")[0] + "/status"},
            ]
        )
        yield request._replace(
            namespace=rng.choice(["", account.namespace, account.namespace, "openshift-config"]), **change
        )


@pytest.mark.parametrize("mutate", [False, True], ids=["as shipped", "mutated"])
def test_agrees_with_subject_access_reviews(request_to, aggregation, corpus, mutate):
    payload, rng = load(corpus / "payloads/4.21"), random.Random(1)
    cluster = Cluster(STANDALONE, capabilities=frozenset(payload.release.capabilities))
    accounts = sorted(
        {m.identity for m in payload.of_kind("ServiceAccount")}
        | {identify("ServiceAccount", "openshift-monitoring", "prometheus-k8s")}
    )
    bodies = list(
        {
            payload.kinds.stored_identity(m): m.body
            for m in payload.of_kind(*KINDS)
            if m.inclusion.as_written.holds(cluster)
        }.values()
    )
    bodies = mutated(bodies, accounts, rng) if mutate else bodies

    def listing():
        lists = {kind: json.loads(request_to(f"{API}/{kind.lower()}s")[1])["items"] for kind in KINDS}
        return [item | {"apiVersion": f"{RBAC}/v1", "kind": kind} for kind, items in lists.items() for item in items]

    built_in = listing()
    for body in bodies:
        namespace = "" if body["kind"].startswith("Cluster") else body["metadata"]["namespace"]
        request_to("/api/v1/namespaces", {"metadata": {"name": namespace or "default"}})
        status, text = request_to(f"{API}{f'/namespaces/{namespace}' * bool(namespace)}/{body['kind'].lower()}s", body)
        assert status == 201, text
    stored = None
    for _ in range(60):  # until the controller has started, and has nothing left to aggregate
        before, stored = stored, listing()
        if stored == before and any(item["metadata"]["name"] == "view" and item["rules"] for item in stored):
            break
        time.sleep(1)

    def evaluator(objects):
        return Rbac([Manifest(SourceFile("a.yaml"), 0, body) for body in objects], payload.release)

    informed, alone = evaluator(built_in + bodies), evaluator(bodies)
    cases = [(account, request) for account in accounts for request in questions(account, bodies, rng)]

    def review(case):
        account, (verb, group, resource, name, namespace) = case
        resource, _, subresource = resource.partition("/")
        attributes = {
            "verb": verb,
            "group": group,
            "resource": resource,
            "subresource": subresource,
            "name": name,
            "namespace": namespace,
        }
        spec = {"user": user_name(account), "groups": group_names(account), "resourceAttributes": attributes}
        return json.loads(request_to("/apis/authorization.k8s.io/v1/subjectaccessreviews", {"spec": spec})[1])[
            "status"
        ]["allowed"]

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(review, cases))
    tally = Counter()
    for (account, request), allowed in zip(cases, answers, strict=True):
        tally["allowed" if allowed else "denied"] += 1
        # A grant with no role is through one that this server lacks, such as OpenShift's cluster-reader.
        assert any(len(grant) > 1 for grant in informed.grants(account, request)) == allowed, (account, request)
        if request.resource in ("clusteroperators/status", "securitycontextconstraints") and allowed:
            assert alone.grants(account, request), (account, request)  # without the server's own roles, as in a run
    print(
        f"\n{len(accounts)} accounts, {len(bodies)} roles and bindings, {MUTATIONS * mutate} mutations: {dict(tally)}"
    )
    assert min(tally.values()) > 300
