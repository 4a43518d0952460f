"""CEL against a real API server, on loopback. `pytest -s` shows the figures."""

import json
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from expressions import FAILING, REFUSED, SCHEMA, TRUE, VALUE
from helpers import findings, load, write_payload
from payload_lint.cel.tokens import tokens_of
from payload_lint.model.schema.walk import SchemaWalk, rules_of

MUTATIONS = 1500
RELEASE = "4.21"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
WORDS = [
    "self",
    "oldSelf",
    "1",
    "1.5",
    "'a'",
    "null",
    "true",
    "[]",
    "[1]",
    "{'a': 1}",
    "==",
    "!=",
    "<",
    "+",
    "in",
    "&&",
]
WORDS += ["size", "all", "exists", "map", "filter", "matches", "split", "join", "has", "string", "int", "contains", "?"]
WRAPPERS = [
    "size({}) > 0",
    "string({}) == ''",
    "{}.matches('^a+$')",
    "{}.all(v, v != '')",
    "dyn({}) == 1",
    "{} + {} == {}",
]
WRAPPERS += ["{}.split('.').all(v, v.matches('a'))", "{}.all(v, {}.exists_one(w, v == w))", "{}.join(',') != ''"]
WRAPPERS += ["{}.map(v, v).isSorted()", "isIP({})", "optional.of({}).hasValue()", "{}.replace('a', 'bb').contains('b')"]


def verdicts(request_to, crds):
    """For each CRD, why the server refuses it, and why we do; or nothing."""

    def dry_run(crd):
        status, text = request_to(f"{CRDS}?dryRun=All", crd)
        assert status in (201, 422), text
        return json.loads(text)["message"] if status == 422 else ""

    with ThreadPoolExecutor(4) as pool:
        theirs = list(pool.map(dry_run, crds))
    ours = [""] * len(crds)
    directory = write_payload("p", {f"{number}.json": crd for number, crd in enumerate(crds)}, RELEASE)
    for finding in findings(directory, "--select", "invalid-cel"):
        if finding["severity"] == "error" or finding["code"] == "new-library":
            ours[int(finding["path"].removeprefix("p/").removesuffix(".json"))] = finding["message"]
    return zip(theirs, ours, strict=True)


def without_inner_rules(schema):
    if isinstance(schema, dict):
        kept = (key for key in schema if key not in ("x-kubernetes-validations", "default"))
        return {
            key: without_inner_rules(schema[key])
            for key in kept
            if not (key == "description" and isinstance(schema[key], str))
        }
    return schema


def mutated(node, rng):
    """A CRD with one rule of a node, changed, on that node's schema; perhaps in a list, perhaps with a bound gone."""
    schema = without_inner_rules(node.schema)
    words = [token.text for token in tokens_of(rng.choice(rules_of(node.schema)))[:-1]]
    position = rng.randrange(len(words))
    change = rng.choice(["replace", "replace", "drop", "wrap", "wrap", "unbound"])
    if change == "replace":
        words[position] = rng.choice([*WORDS, *words])
    elif change == "drop":
        del words[position]
    elif change == "wrap":
        operand = rng.choice(["self", *(f"self.{name}" for name in schema.get("properties", ()))])
        words = [rng.choice(WRAPPERS).replace("{}", operand)]
    else:
        schema = json.loads(re.sub(r'"max(Items|Length|Properties)": \d+', '"title": ""', json.dumps(schema)))
    schema["x-kubernetes-validations"] = [{"rule": " ".join(words) or "true", "message": "no"}]
    if rng.random() < 0.4:
        schema = {"type": "array", "items": schema} | rng.choice([{}, {"maxItems": 10 ** rng.randint(0, 6)}])
    return as_crd(schema)


def as_crd(schema):
    root = {"type": "object", "properties": {"spec": schema}}
    versions = [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": root}}]
    spec = {
        "group": "example.com",
        "scope": "Cluster",
        "names": {"kind": "Lamp", "plural": "lamps"},
        "versions": versions,
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "lamps.example.com"},
        "spec": spec,
    }


def test_agrees_on_real_rules_and_on_their_mutations(request_to, corpus):
    crds = load(corpus / "payloads" / RELEASE).of_kind("CustomResourceDefinition")
    originals = {crd.name: crd for crd in crds if b"x-kubernetes-validations" in crd.file.data}
    walk = SchemaWalk(lambda node: rules_of(node.schema)[:1] if node.parent else [])
    roots = [version["schema"]["openAPIV3Schema"].mapping for crd in crds for version in crd["spec"]["versions"]]
    nodes = {rule: node for root in roots for node, rule in walk.find(root) if len(json.dumps(node.schema)) < 30_000}
    rng = random.Random(1)
    cases = [crd.body for crd in originals.values()]
    cases += [mutated(node, rng) for node in rng.choices(list(nodes.values()), k=MUTATIONS)]

    tally, false, missed = Counter(), [], []
    for crd, (theirs, ours) in zip(cases, verdicts(request_to, cases), strict=True):
        tally[bool(theirs), bool(ours)] += 1
        rules = re.findall(r'"rule": (".*?"), "message": "no"', json.dumps(crd))
        if ours and not theirs:
            false.append((rules, ours))
        elif theirs and not ours:
            missed.append((rules, theirs[-200:]))
    print(
        f"\n{len(originals)} CRDs and {MUTATIONS} mutations, by (server refuses, we do): {dict(tally)}",
        *missed,
        sep="\n",
    )
    assert false == []
    assert len(missed) <= 0.01 * tally[True, True]


def test_the_samples_have_the_servers_verdicts(request_to, corpus):
    """The server evaluates a rule on the default of its field, and says what went wrong."""
    texts = [*TRUE, *FAILING, *(text for text, _, _ in REFUSED)]
    cases = [as_crd(SCHEMA | {"default": VALUE, "x-kubernetes-validations": [{"rule": text}]}) for text in texts]
    for text, (theirs, ours) in zip(texts, verdicts(request_to, cases), strict=True):
        assert bool(theirs) == bool(ours) == (text not in TRUE), (text, theirs[-300:], ours)
        is_refused = "compilation failed" in theirs or "must evaluate" in theirs
        assert is_refused == (text not in TRUE + FAILING), (text, theirs[-300:])
