"""No input gives a traceback, and the way a file was saved does not change the verdict.

Each fuzzer runs one seed here, and many under `make fuzz`.
"""

import json
import os
import random
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import (
    BOTH,
    CAPABILITY,
    FEATURE_GATE,
    FEATURE_SET,
    GONE,
    NS,
    PROGRAM,
    ROOT,
    binding,
    cli,
    cluster_operator,
    crd,
    deployment,
    findings,
    image_references,
    namespace,
    obj,
    refusal,
    write,
    write_payload,
)
from mutations import EXCESSES, ODD_VALUES, mutate, paths, replaced
from payload_lint.read.files.decoding import decode_all
from payload_lint.read.files.origin import Origin
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml import events
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.decoded_files import DecodedFiles
from payload_lint.read.yaml.documents import Dialect

SEEDS = range(int(os.environ.get("FUZZ_SEEDS", "1")))
TEXTS = sorted({path.read_bytes() for path in ROOT.glob("testdata/*/bad/**/*.yaml")})
REFERENCE = {"name": "lamp", "key": "a", "optional": False, "items": [{"key": "a", "path": "a"}]}
CONTEXT = {"runAsGroup": 1, "privileged": True, "capabilities": {"add": ["A"]}, "sysctls": [{"name": "a"}]}
SERVICE = {"service": {"name": "lamp", "namespace": NS}}
RULES = [
    {
        "apiGroups": ["", "lamp.example.com"],
        "resources": ["configmaps", "lamps"],
        "resourceNames": ["lamp"],
        "verbs": ["get"],
        "nonResourceURLs": [],
    }
]
EVERY_KEY = {
    CAPABILITY: "Console",
    FEATURE_GATE: "A",
    "config.openshift.io/inject-proxy": "operator",
    "release.openshift.io/major-version": "5",
    "release.openshift.io/create-only": "false",
}
# With the manifests under testdata/, these have every key that a rule reads.
RICH = [
    deployment(
        EVERY_KEY,
        spec={
            "replicas": 2,
            "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": "10%", "maxSurge": 1}},
        },
        pod={
            "serviceAccountName": "lamp",
            "priorityClassName": "a",
            "hostNetwork": True,
            "restartPolicy": "Always",
            "securityContext": CONTEXT,
            "nodeSelector": {"node-role.kubernetes.io/master": ""},
            "tolerations": [
                {"key": "a", "operator": "Equal", "value": "b", "effect": "NoExecute", "tolerationSeconds": 1}
            ],
            "volumes": [
                {"name": "a", "configMap": REFERENCE},
                {"name": "b", "projected": {"sources": [{"secret": REFERENCE}]}},
            ],
        },
        container={
            "args": ["--image=quay.io/a/b"],
            "ports": [{"name": "web", "containerPort": 1, "hostPort": 1}],
            "securityContext": CONTEXT,
            "env": [{"name": "A", "value": "", "valueFrom": {"configMapKeyRef": REFERENCE}}],
            "envFrom": [{"secretRef": REFERENCE}],
            "volumeMounts": [{"name": "a", "mountPath": "/a"}],
            "livenessProbe": {"exec": {}},
            "resources": {"requests": {"cpu": 1}, "limits": {"cpu": "1"}},
        },
    ),
    obj(
        "CronJob",
        "lamp",
        spec={
            "jobTemplate": {"spec": {"selector": {}, "manualSelector": True, "template": {"spec": {"containers": []}}}}
        },
    ),
    obj(
        "Service",
        "lamp",
        {"service.beta.openshift.io/serving-cert-secret-name": "lamp"},
        labels={"a": "b"},
        spec={"selector": {"app": "lamp"}, "ports": [{"name": "a", "port": 1, "targetPort": "web"}]},
    ),
    obj(
        "ServiceMonitor",
        "lamp",
        spec={
            "namespaceSelector": {"any": False, "matchNames": [NS]},
            "endpoints": [{"port": "a"}],
            "selector": {
                "matchLabels": {"a": "b"},
                "matchExpressions": [{"key": "a", "operator": "In", "values": ["b"]}],
            },
        },
    ),
    obj("ConfigMap", "lamp", data={"a": "b"}, binaryData={"b": "Yg=="}, immutable=True),
    obj("ClusterRole", "lamp", rules=RULES, aggregationRule={"clusterRoleSelectors": []}),
    obj(
        "ValidatingWebhookConfiguration",
        "lamp",
        {"service.beta.openshift.io/inject-cabundle": "true"},
        webhooks=[{"clientConfig": SERVICE, "rules": RULES}],
    ),
    obj("ImageStream", "lamp", api="image.openshift.io/v1", spec={"tags": [{"name": "a"}]}),
    obj("CredentialsRequest", "lamp", spec={"secretRef": {"name": "lamp", "namespace": NS}}),
    obj(
        "FeatureGate",
        "cluster",
        {FEATURE_SET: "Default"},
        spec={"featureSet": ""},
        status={"featureGates": [{"enabled": [{"name": "A"}], "disabled": [{"name": "B"}]}]},
    ),
    crd(
        fields={
            "required": ["a"],
            "anyOf": [{"required": ["a"]}],
            "properties": {
                "a": {
                    "type": "array",
                    "maxItems": 1,
                    "items": {"type": "string", "enum": ["x"], "pattern": "x", "format": "byte"},
                },
                "b": {"type": "number", "multipleOf": 2, "minimum": 0},
            },
        }
    ),
    obj("Lamp", "lamp", spec={"a": ["x", "y"], "b": 3}),
    binding(role="lamp"),
    cluster_operator(),
    namespace(BOTH),
    crd(GONE),
    obj("ServiceAccount", "lamp", GONE),
]
DOCUMENTS = RICH + [d.value for text in TEXTS for d in decode(text).documents if "kind" in d.value]
OVERRIDES = [{"group": "apps", "kind": "Deployment", "namespace": NS, "name": "lamp-operator", "unmanaged": True}]


def survives(*arguments):
    outcome = cli(*arguments)
    assert "crashed" not in outcome.err and "internal error" not in outcome.err, outcome.err
    return outcome


@pytest.mark.parametrize("odd", [None, 7, "é\u202e\x1b[0m\n", [[]], [{}], {"a": {"b": [1]}}], ids=repr)
def test_an_odd_value_at_every_key(odd):
    """In each round every document has one key spoilt, until all keys have had their turn."""
    todo = [(document, list(paths(document))) for document in RICH]
    seen = {(document["kind"], path) for document, keys in todo for path in keys}
    for document in DOCUMENTS:
        keys = [path for path in paths(document) if (document["kind"], path) not in seen]
        seen.update((document["kind"], path) for path in keys)
        todo.append((document, keys))
    write("previous", RICH)
    write(".", {"o.json": json.dumps(OVERRIDES)})
    step = 12  # spoilt copies of one document in a round, which are also variants of each other
    for start in range(0, max(len(keys) for _, keys in todo), step):
        shutil.rmtree("m", ignore_errors=True)
        write(
            "m", RICH + [json.dumps(replaced(d, path, odd)) for d, keys in todo for path in keys[start : start + step]]
        )
        assert survives("m", "--select", "all", "--previous", "previous", "--overrides", "o.json").code == 1
        survives("previous", "--select", "update,deletion", "--previous", "m")


@pytest.mark.parametrize("seed", SEEDS)
def test_mutated_payloads_in_every_command(seed):
    rng = random.Random(seed)
    for _ in range(3):
        files = {
            f"0000_{rng.randint(10, 12)}_{rng.choice('ab')}_{n}.yaml": mutate(d, rng)
            for n, d in enumerate(rng.sample(DOCUMENTS, 20) + RICH)
        }
        shutil.rmtree("p", ignore_errors=True)
        write_payload("p", files | {"image-references": mutate(image_references("5.0.0"), rng)}, "5.0")
        for form in ("text", "sarif", "junit", "github", "html"):
            assert survives("p", "--select", "all", "--format", form).code == 1
        for arguments in (
            ["plan", "p", "--format", "dot"],
            ["index", "p"],
            ["why", "deploy/lamp-operator", "p", "--capabilities", ""],
        ):
            survives(*arguments)


def scrambled(data, rng):
    pieces = [
        *b"\n\r\t -:#&*!|>'\"[]{},?%@`\\\0\xff0",
        b"---",
        b"...",
        b"<<: ",
        b"&a ",
        b"*a",
        b"!!binary ",
        b"\xef\xbb\xbf",
        b"\xc2\x85",
        b"\\U",
        b"{{",
        b"? ",
        b"\n  ",
    ]
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, piece = rng.randrange(len(data) + 1), rng.choice(pieces)
        data[at : at + rng.choice([0, 0, 1, 5])] = piece if isinstance(piece, bytes) else bytes([piece])
    return bytes(data)


@pytest.mark.parametrize("seed", SEEDS)
def test_fuzzing_the_reader(seed, parser):
    rng = random.Random(seed)
    for _ in range(1000 if events.CParser else 150):
        data = scrambled(rng.choice([*TEXTS, *[json.dumps(RICH[2]).encode()] * 20]), rng)
        (file,) = decode_all(
            [SourceFile("a.yaml", data, origin=Origin(shipper="cvo" if rng.random() < 0.2 else "component"))],
            Dialect(),
            DecodedFiles(),
        )
        for document in file.decoded.documents:
            assert json.loads(json.dumps(document.value, allow_nan=False)) == document.value
            assert file.layout().find(document.chunk, ("metadata", "name")).line >= 1
            file.layout().comments(document.chunk)


@pytest.mark.parametrize("seed", SEEDS)
def test_fuzzing_annotations_and_the_fixer(seed):
    rng = random.Random(seed)
    words = [
        "Console",
        "console",
        "Default",
        "TechPreviewNoUpgrade",
        "NewOLM",
        "+",
        ",",
        " ",
        "-",
        "5",
        "true",
        "²",
        "\\",
        "'",
    ]
    keys = [*EVERY_KEY, FEATURE_SET, *GONE, *BOTH]
    files = [
        obj("Secret", f"s{n}", {key: "".join(rng.choices(words, k=rng.randint(0, 4))) for key in rng.sample(keys, 2)})
        for n in range(40)
    ]
    files += [scrambled(text, rng) for text in rng.sample(TEXTS, 40)] + [
        json.dumps(mutate(d, rng), indent=rng.choice([None, 1])) for d in RICH
    ]
    arguments = (write("m", files), "--select", "all", "--release", rng.choice(["4.11", "4.20", "5.0"]))
    broken = {finding["path"] for finding in findings(*arguments, "--select", "unloadable")}
    survives(*arguments, "--fix", "--unsafe-fixes")
    assert {finding["path"] for finding in findings(*arguments, "--select", "unloadable")} <= broken
    assert "Fixed 0 findings" in survives(*arguments, "--fix", "--unsafe-fixes").err


@pytest.mark.parametrize("seed", SEEDS)
def test_mutated_settings(seed):
    rng = random.Random(seed)
    shutil.copytree(ROOT / "testdata/formats/v1", ".", dirs_exist_ok=True)
    samples = {
        flag: decode(Path(name).read_bytes()).documents[0].value
        for flag, name in (
            ("--config", ".payload-lint.yaml"),
            ("--baseline", "baseline.json"),
            ("--index", "index.json"),
        )
    }
    samples["--overrides"] = [{"op": "add", "path": "/spec/overrides/0", "value": OVERRIDES[0]}]
    samples["--install-config"] = {
        "featureSet": "CustomNoUpgrade",
        "featureGates": ["A=true"],
        "capabilities": {"baselineCapabilitySet": "None", "additionalEnabledCapabilities": ["Build"]},
    }
    for flag, sample in samples.items():
        for _ in range(8):
            Path("given").write_text(json.dumps(mutate(sample, rng) if rng.random() < 0.9 else rng.choice(ODD_VALUES)))
            outcome = survives(flag, "given", "--select", "all")
            assert outcome.code != 2 or outcome.err.startswith("payload-lint: error: ")


@pytest.mark.parametrize("flag", ["--config", "--baseline", "--index", "--overrides", "--install-config"])
def test_limits_cover_every_file(flag):
    write("manifests", [namespace()])
    write(".", {"deep": EXCESSES["json"][0], "aliases": EXCESSES["aliases"][0]})
    with open("huge", "wb") as stream:
        stream.truncate(40 << 20)
    assert "deep: nesting is deeper" in refusal(flag, "deep")
    assert "huge: the file is larger" in refusal(flag, "huge")
    assert refusal(flag, "aliases").startswith("payload-lint: error: aliases: ")


def test_very_many_findings_are_placed():
    """Each of these once took time that grew with the square of the count."""
    head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s, namespace: default}\n"
    keys = "".join(f"  k{n}: é\n  k{n}: b\n" for n in range(2000))
    write("m", ["---\n".join(head % f"c{n}" for n in range(2000)), head % "twice" + "data:\n" + keys])
    assert len(findings("m", "--select", "missing-profile,duplicate-key")) == 4001
    assert len(findings("m")) == 2002  # each file's missing profiles are merged


def test_excesses_are_refused_under_a_memory_cap():
    write("manifests", {f"{name}.yaml": text for name, (text, _) in EXCESSES.items()})
    done = subprocess.run(
        PROGRAM,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
    )
    assert (done.returncode, done.stdout.count("error[unloadable]")) == (1, len(EXCESSES))
    lines = done.stdout.splitlines()
    assert max(map(len, lines)) < 200
    assert len(lines) < 10 * len(EXCESSES)


@pytest.mark.parametrize(
    "saved",
    [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, lambda text: text.rstrip() + " # café ☕"],
    ids=["crlf", "bom", "non-ascii"],
)
def test_files_as_people_save_them(saved):
    shutil.copytree(ROOT / "testdata/example", "my repo é")
    os.chdir("my repo é")
    write(
        ".",
        {
            ".payload-lint.yaml": 'release: "4.20"\noverrides: o.json\n',
            "o.json": json.dumps(OVERRIDES, indent=1) + "\n",
        },
    )
    clean = findings()
    for path in [p for p in Path().rglob("*") if p.is_file()]:
        path.write_bytes(saved(path.read_text()).encode())
    assert findings() == clean != []


def test_the_c_locale_and_a_read_only_home():
    write("é", {"ü.yaml": obj("Secret", "grün")})
    os.mkdir("home", 0o500)
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "HOME": "home"}
    for flags in ([], ["--format", "json"]):
        done = subprocess.run([*PROGRAM, "é", *flags], env=environment, capture_output=True)
        assert (done.returncode, done.stdout.decode()) == (1, cli("é", *flags).out)
    assert os.listdir("home") == []


def test_output_is_the_same_from_run_to_run_and_on_one_core(corpus):
    command = [
        *PROGRAM,
        corpus / "payloads/4.22",
        "--previous",
        corpus / "payloads/4.21",
        "--select",
        "all",
        "--format",
        "html",
    ]
    one_core = getattr(os, "sched_setaffinity", None) and (
        lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    )
    first = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "1"})
    second = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": "2"}, preexec_fn=one_core)
    assert first.returncode == 1 and first.stdout == second.stdout
