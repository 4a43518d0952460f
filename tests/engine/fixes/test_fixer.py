"""Fixes repair their finding, and touch nothing else."""

import difflib
import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from helpers import (
    CAPABILITY,
    INCLUDE,
    NS,
    ROOT,
    STANDALONE,
    binding,
    brief,
    cli,
    deployment,
    findings,
    namespace,
    obj,
    program,
    write,
    write_payload,
)
from payload_lint.read.yaml.decode import decode

ALL = ("--fix", "--unsafe-fixes")
PROFILE = f'{INCLUDE}{STANDALONE}: "true"'
HEAD = "apiVersion: v1\nkind: ServiceAccount\n"
NAMED = HEAD + "metadata:\n  name: a\n  namespace: default\n"
SOUND = f"{NAMED}  annotations:\n    {PROFILE}\n"
ROLE = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\n"
JSON = (
    '{\n\t"apiVersion": "v1",\n\t"kind": "Namespace",\n\t"metadata": {\n\t\t"name": "a",\n\t\t"annotations": {\n\t\t\t"'
    + INCLUDE
    + STANDALONE
    + '": "true"\n\t\t}«,\n\t\t"namespace": "b"|»\n\t}\n}'
)

# «before|after» marks what changes.
EDITS = {
    "a new block": f"{NAMED}«|  annotations:\n    {PROFILE}\n»# the end\n",
    "wider": f"{HEAD}metadata:\n    name: a # why\n    namespace: b\n«|    annotations:\n        {PROFILE}\n»",
    "an empty block": f"{NAMED}  annotations: # soon\n«|    {PROFILE}\n»",
    "after a block scalar": f"{NAMED}  annotations:\n    a: |\n      # text\n«|    {PROFILE}\n»\nsecrets: []\n",
    "no final line end": f"{NAMED}  annotations:\n    a: b«|\n    {PROFILE}»",
    "single quotes": f"{NAMED}  annotations:\n    a: 'b'\n«|    {INCLUDE}{STANDALONE}: 'true'\n»",
    "empty flow": f"{NAMED}  annotations: {{«|{PROFILE}»}}\n",
    "flow": f"{HEAD}metadata: {{ name: a, namespace: default«|, annotations: {{{PROFILE}}}» }}\n",
    "flow on lines": f"{NAMED}  annotations: {{\n    a: b«|,» # why\n«|    {PROFILE}\n»  }}\n",
    "quoting keeps digits": f'{SOUND}    a: «4.10|"4.10"» # why\n',
    "a yes that means true": f'{SOUND}    release.openshift.io/create-only: «yes|"true"»\n',
    "a false delete": f"{SOUND}«    release.openshift.io/delete: false\n|»",
    "a separator": f"{SOUND}    {CAPABILITY}: «Console, Build|Console+Build»\n",
    "a near miss": f"{SOUND}    release.openshift.io/feature-set: '«TechPreveiwNoUpgrade|TechPreviewNoUpgrade»'\n",
    "a misspelt key": f"{SOUND}«imagePullSecret|imagePullSecrets»: []\n",
    "a misspelt block": f"{NAMED}  «annotation|annotations»:\n    {PROFILE}\n",
    "a label for an annotation": f"{SOUND}«  labels:\n|»    {CAPABILITY}: Console # why\n",
    "indented too far": f"{SOUND}«  |»secrets:\n«  |»- name: a # why\n",
    "a stray namespace": f"{ROLE}metadata:\n«  namespace: default\n|»  name: a\n  annotations:\n    {PROFILE}\n",
    "its comment stays": f"{ROLE}metadata:\n  name: a\n  «namespace: default |»# why\n  annotations:\n    {PROFILE}\n",
    "from flow": f"{ROLE}metadata: {{name: a, «namespace: b, |»annotations: {{{PROFILE}}}}}\n",
    "from JSON": JSON,
    "into JSON": '{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a\\/é"«|, "annotations": {"'
    + INCLUDE + STANDALONE + '": "true"}»}}\n',
    "a second document": f"{SOUND}---\n# é\n{ROLE}metadata:\n  name: é\n«|  annotations:\n    {PROFILE}\n»",
    "an unused anchor": f'{SOUND}    a: &x «1|"1"»\n',
}  # fmt: skip


def side(text, number):
    return re.sub(r"(?s)«([^»]*)\|([^»]*)»", rf"\{number}", text)


@pytest.mark.parametrize("name", EDITS)
@pytest.mark.parametrize("windows", [False, True])
def test_edits(name, windows):
    before, after = (side(EDITS[name], number) for number in (1, 2))
    if windows and "\n" in before:
        before, after = ("\ufeff" * (text[0] != "{") + text.replace("\n", "\r\n") for text in (before, after))
    write("manifests", {"a.yaml": before})
    assert "Not fixed" not in cli(*ALL).err
    assert Path("manifests/a.yaml").read_bytes().decode() == after
    assert "Fixed 0 findings" in cli(*ALL).err


@pytest.mark.parametrize(
    "case",
    sorted(p.parent for p in ROOT.glob("testdata/*/bad/expected.txt") if "(--fix" in p.read_text()),
    ids=lambda p: p.parent.name,
)
def test_every_offered_fix_silences_its_rule(case):
    shutil.copytree(case, ".", dirs_exist_ok=True)
    inputs = [
        word
        for flag, path in (("--previous", "previous"), ("--overrides", "overrides.yaml"))
        if Path(path).exists()
        for word in (flag, path)
    ]
    assert findings("--release", "4.20", "--select", case.parent.name, *inputs, *ALL) == []


def test_unsafe_fixes_wait_for_their_flag_and_diff_writes_nothing():
    write("manifests", {"a b.yaml": NAMED})
    assert "--unsafe-fixes would try 1 more" in cli("--fix").err
    outcome = cli("--diff", "--unsafe-fixes")
    assert (outcome.code, Path("manifests/a b.yaml").read_text()) == (1, NAMED)
    subprocess.run([program("git"), "apply"], input=outcome.out, text=True, check=True)
    assert Path("manifests/a b.yaml").read_text() == SOUND


def test_a_key_is_put_right_before_another_fix_would_add_it():
    sound = f"{SOUND.replace('default', NS)}    {CAPABILITY}: Console\n"
    write("manifests", {"0.yaml": namespace({CAPABILITY: "Console"}), "a.yaml": sound.replace("/name:", "/nmae:")})
    assert cli(*ALL).code == 0
    assert Path("manifests/a.yaml").read_text() == sound


def test_modes_and_links_survive():
    write("real", {"a.yaml": NAMED})
    os.chmod("real/a.yaml", 0o751)
    os.mkdir("manifests")
    os.symlink("../real/a.yaml", "manifests/a.yaml")
    assert cli(*ALL).code == 0
    assert os.path.islink("manifests/a.yaml") and os.stat("real/a.yaml").st_mode & 0o777 == 0o751
    assert os.listdir("real") == ["a.yaml"]


def test_a_failed_write_leaves_the_file_whole(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write("manifests", {"a.yaml": NAMED})
    monkeypatch.setattr(os, "fsync", full)
    outcome = cli(*ALL)
    assert outcome.code == 2 and "manifests/a.yaml: cannot write the file: No space" in outcome.err
    assert (os.listdir("manifests"), Path("manifests/a.yaml").read_text()) == (["a.yaml"], NAMED)


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("vendor/x/a.yaml", NAMED, "vendored"),
        ("m/a.yaml", "# Code generated by make. DO NOT EDIT.\n" + NAMED, "generated"),
        ("m/a.yaml", NAMED + "  annotations: &both {a: b}\n  labels: *both\n", 'the anchor "both"'),
        ("m/a.yaml", NAMED + "  labels: &both {a: b}\n  annotations: {<<: *both}\n", "takes keys from an anchor"),
        ("p/0000_50_a_a.yaml", NAMED, "a payload is built"),
    ],
)
def test_what_is_not_fixed_and_why(path, text, reason):
    write_payload("p", {})
    write(".", {path: text})
    assert re.search(f"Not fixed: {path}.*{reason}", cli(os.path.dirname(path), *ALL).err)
    assert Path(path).read_text() == text


def test_tombstones_go_in_one_late_file_in_order():
    kept = {"0000_30_lamp_00.yaml": namespace()}
    old = [obj("ServiceAccount", "lamp"), binding(), deployment(pod={"serviceAccountName": "lamp"}, name="old")]
    write("previous", kept | {"0000_30_lamp_10.yaml": old})
    write("manifests", kept | {"0000_30_lamp_operator.yaml": deployment()})
    assert brief("--previous", "previous", "--ignore", "images", *ALL) == []
    documents = decode(Path("manifests/0000_30_lamp_zz_tombstones.yaml").read_bytes()).documents
    assert [d.value["kind"] for d in documents] == ["Deployment", "RoleBinding", "ServiceAccount"]
    assert documents[0].value["metadata"]["namespace"] == NS


def test_the_marketplace_incident_gets_its_real_fix(corpus):
    incident = corpus / "incidents/missing-capability--operator-marketplace-1825d32"
    shutil.copytree(incident / "before", "m")
    cli("m", "--release", "4.11", *ALL)
    assert contents("m") == contents(incident / "after")


def contents(directory):
    return {path.name: path.read_bytes() for path in Path(directory).iterdir() if path.is_file()}


# Faults whose repair gives back the document as it was.
FAULTS = [
    (r'(?m)(^    include\.release\.openshift\.io/self\S+ )["\']true["\']', r"\1true"),
    (r"(?m)(^    capability\.openshift\.io/)name:", r"\1nmae:"),
    (r"(?m)(^    capability\.openshift\.io/name: \W?)([A-Z])", lambda match: match[1] + match[2].lower()),
    (r"(?m)(^ +)serviceAccountName:", r"\1serviceaccountName:"),
    (r"(?m)(^kind: ClusterRole\nmetadata:\n)", r"\1  namespace: stray\n"),
    (r"(?m)(^  annotations:)\n", r"  annotatons: # a comment\n"),
]
STYLES = {
    "as it is": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "json": lambda text: "\n".join(json.dumps(d.value, indent=3) for d in decode(text.encode()).documents),
    "flow": lambda text: "".join(f"---\n# é\n{json.dumps(d.value)}\n" for d in decode(text.encode()).documents),
}


@pytest.mark.parametrize("seed", range(24))
def test_injected_faults_are_undone(corpus, seed):
    rng = random.Random(seed)
    sources = [
        d for d in sorted(corpus.glob("repos/*/manifests")) if sum(p.stat().st_size for p in d.iterdir()) < 300_000
    ]
    shutil.copytree(rng.choice(sources), "m")
    cli("m", *ALL)  # so that the injected faults are the only ones with a fix
    sound, spoilt = contents("m"), {}
    for name, data in sorted(sound.items()):
        pattern, fault = rng.choice(FAULTS)
        repeats = any(document.repeated for document in decode(data).documents)
        if (
            name.endswith(".yaml")
            and not repeats
            and not re.search(rb"(?i)generated|controller-gen", data)
            and rng.random() < 0.7
        ):
            spoilt[name] = rng.choice(list(STYLES.values()))(re.sub(pattern, fault, data.decode(), count=1)).encode()
    write("m", spoilt)
    cli("m", *ALL)
    fixed = contents("m")
    for name, before in spoilt.items():
        assert [d.value for d in decode(fixed[name]).documents] == [d.value for d in decode(sound[name]).documents], (
            name
        )
        changes = [
            line
            for line in difflib.ndiff(before.decode().splitlines(True), fixed[name].decode().splitlines(True))
            if line[0] in "+-"
        ]
        assert len(changes) <= 3 and before.count(b"#") == fixed[name].count(b"#"), name
    assert {name: data for name, data in fixed.items() if name not in spoilt} == {
        n: d for n, d in sound.items() if n not in spoilt
    }
    cli("m", *ALL)
    assert contents("m") == fixed
