"""Seeded cases on operands: making a value unknown invents no fault, and hides none that it has no bearing on."""

import json
import os
import random
from collections import Counter

import pytest

from helpers import BOTH, binding, crd, deployment, namespace, obj, write
from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.engine.runner import lint
from payload_lint.engine.triage.merging import unmerged
from payload_lint.read.files.tree import DISK, Unsaved
from samples import AS_LAMP, ON_MASTERS, account, lamp, monitor, policy, service
from unknown_values import FAULTS, as_yaml, hide, paths_in

SEEDS = int(os.environ.get("FUZZ_SEEDS", "1"))
LARGEST_FILE = 200_000
NOT_CHECKED = "unloadable[unknown-object]"  # it says that a document went unchecked, and is no fault


class Repository:
    """A component with operands, in which one file at a time is replaced."""

    def __init__(self, manifests, operands):
        options = Options(tuple(map(str, manifests)), operands=tuple(map(str, operands)), select=("all",))
        self._config = Config(options)
        files = lint(self._config, DISK).target.inputs.files
        self.documents = {
            file.path: [json.loads(json.dumps(document.value)) for document in file.decoded.documents]
            for file in files
            if file.origin.is_operand and len(file.data) < LARGEST_FILE and not file.decoded.problems
        }
        self.objects = [
            (path, number)
            for path, documents in self.documents.items()
            if all(isinstance(body, dict) and body.get("kind") != "Template" for body in documents)
            for number in range(len(documents))
        ]

    def findings(self, path, number, body, hidden=None):
        """The findings of the component, with this in place of one document of a file."""
        texts = [as_yaml(document) for document in self.documents[path]]
        texts[number] = as_yaml(body, hidden)
        result = lint(self._config, Unsaved(DISK, {path: "---\n".join(texts).encode()}))
        assert not result.crashes
        return unmerged(result.findings)

    def has_own_braces(self, path):
        return any("{{" in str(value) for _, value in paths_in(self.documents[path]) if isinstance(value, str))


def invented():
    container = {"ports": [{"name": "web", "containerPort": 8443}], "env": [{"name": "A", "value": "b"}]}
    container |= {"readinessProbe": {"httpGet": {"port": "web"}}, "volumeMounts": [{"name": "a", "mountPath": "/a"}]}
    pod = AS_LAMP | ON_MASTERS | {"volumes": [{"name": "a", "configMap": {"name": "settings"}}]}
    hues = {"required": ["hue"], "properties": {"hue": {"type": "string", "enum": ["red", "blue"]}}}
    operands = [
        deployment(name="bulb", pod=pod, container=container),
        account(),
        binding(),
        service(),
        monitor(),
        obj("ConfigMap", "settings", data={"a.json": "{}"}),
        policy("deny"),
        policy("allow", selector={"matchLabels": {"app": "lamp"}}, egress=[{}], ingress=[{"ports": [{"port": 8443}]}]),
        crd(fields=hues),
        lamp(spec={"hue": "red"}),
    ]
    return Repository([write("manifests", [namespace(BOTH)])], [write("assets", operands)])


def real(corpus, rng):
    top = corpus / "operand-repos"
    name, entry = rng.choice(sorted(json.loads((top / "repos.json").read_text()).items()))
    manifests = [top / name / entry["manifests"]] if entry["manifests"] else []
    return Repository(manifests, [top / name / directory for directory in entry["operands"]])


def false_alarms(repository, rng, count):
    """For each case, what making one value or block unknown adds to the findings."""
    for path, number in rng.choices(repository.objects, k=count) if repository.objects else ():
        body = repository.documents[path][number]
        before = _codes(repository.findings(path, number, body))
        parts = list(paths_in(body))
        for where, value in rng.sample(parts, min(len(parts), 5)):
            hidden = hide(rng, where, value, repository.has_own_braces(path))
            added = _codes(repository.findings(path, number, body, hidden)) - before
            del added[NOT_CHECKED]
            yield f"{path} #{number} {hidden}: {dict(added)}" if added else None


def hidden_faults(repository, rng, count):
    """For each case, whether a fault goes unreported once a value that has no bearing on it is unknown."""
    workloads = [(path, n) for path, n in repository.objects if _first_container(repository.documents[path][n])]
    for path, number in rng.choices(workloads, k=count) if workloads else ():
        sound = repository.documents[path][number]
        body, fault = json.loads(json.dumps(sound)), rng.choice(FAULTS)
        bearing = (*fault(body["spec"], _first_container(body)), "kind", "apiVersion")
        shown = _faults(repository.findings(path, number, body)) - _faults(repository.findings(path, number, sound))
        values = [(where, value) for where, value in paths_in(body) if _has_no_bearing(where, value, bearing)]
        beside = [pair for pair in values if pair not in list(paths_in(sound))] or values
        for where, value in (*rng.choices(beside, k=2), *rng.choices(values, k=2)) if shown else ():
            hidden = hide(rng, where, value, repository.has_own_braces(path), whole_entry=False)
            is_found = shown & _faults(repository.findings(path, number, body, hidden))
            yield None if is_found else f"{path} #{number} {fault.__name__} {hidden}: {shown}"


def _first_container(body):
    containers = dict(paths_in(body)).get(("spec", "template", "spec", "containers"))
    is_workload = body.get("kind") in ("Deployment", "DaemonSet") and isinstance(containers, list)
    return containers[0] if is_workload and isinstance(containers[0], dict) else None


def _codes(findings):
    return Counter(finding.qualified_code for finding in findings)


def _faults(findings):
    """The sub-code and the key path of each finding of a default rule."""
    return {(one.qualified_code, str(one.finding.at)) for one in findings if one.rule.default}


def _has_no_bearing(where, value, bearing):
    keys = "." + ".".join(step for step in where if isinstance(step, str))
    return not isinstance(value, dict | list) and not keys.endswith(tuple(f".{key}" for key in bearing))


def failures(cases):
    return [outcome for outcome in cases if outcome]


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("cases", [false_alarms, hidden_faults])
def test_on_invented_operands(cases, seed):
    assert failures(cases(invented(), random.Random(seed), 12)) == []


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("cases", [false_alarms, hidden_faults])
def test_on_real_operands(corpus, cases, seed):
    rng = random.Random(f"real {seed}")
    assert failures(cases(real(corpus, rng), rng, 5)) == []
