"""Builders of small manifests, and the means to lint them."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from payload_lint import Manifest
from payload_lint.cli import run
from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.engine.running.registry import built_in_rules
from payload_lint.engine.triage.evidence import UNNAMED_GUESS
from payload_lint.loader.target import load_target
from payload_lint.read.files.source import SourceFile

ROOT = Path(__file__).resolve().parent.parent
BUILT_IN = {rule.name for rule in built_in_rules()}
PROGRAM = [sys.executable, "-m", "payload_lint"]
STANDALONE, HOSTED = "self-managed-high-availability", "ibm-cloud-managed"
INCLUDE = "include.release.openshift.io/"
CAPABILITY = "capability.openshift.io/name"
FEATURE_SET, FEATURE_GATE = "release.openshift.io/feature-set", "release.openshift.io/feature-gate"
DELETE, CREATE_ONLY = "release.openshift.io/delete", "release.openshift.io/create-only"
GONE = {DELETE: "true"}
BOTH = {INCLUDE + HOSTED: "true"}
NS = "openshift-lamp"
IMAGE = "example.com/lamp"
RBAC = "rbac.authorization.k8s.io"
API_VERSIONS = {
    kind: version
    for version, kinds in {
        "apps/v1": "Deployment DaemonSet",
        "batch/v1": "Job CronJob",
        f"{RBAC}/v1": "Role ClusterRole RoleBinding ClusterRoleBinding",
        "apiextensions.k8s.io/v1": "CustomResourceDefinition",
        "admissionregistration.k8s.io/v1": "ValidatingWebhookConfiguration MutatingWebhookConfiguration",
        "config.openshift.io/v1": "ClusterOperator FeatureGate",
        "cloudcredential.openshift.io/v1": "CredentialsRequest",
        "monitoring.coreos.com/v1": "ServiceMonitor PrometheusRule",
        "networking.k8s.io/v1": "NetworkPolicy",
        "lamp.example.com/v1": "Lamp",
    }.items()
    for kind in kinds.split()
}
CLUSTER_SCOPED = ("Namespace", "Cluster", "Custom", "Validating", "Mutating", "FeatureGate")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


def cli(*arguments):
    """Run a command line in this process."""
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8"), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        code = run([str(argument) for argument in arguments])
    out.flush()
    return Outcome(code, out.buffer.getvalue().decode(), err.getvalue())


def findings(*arguments):
    outcome = cli(*arguments, "--format", "json")
    assert outcome.code in (0, 1), outcome.err
    found = json.loads(outcome.out)["findings"]
    for finding in found:
        if finding["rule"] in BUILT_IN:
            assert finding["effect"] and finding["remedy"], f"{finding['rule']}[{finding['code']}] must say both"
            assert UNNAMED_GUESS not in (finding["assumes"] or ""), f"{finding['code']} must name its guess"
    return found


def summary(*arguments):
    return json.loads(cli(*arguments, "--format", "json").out)["summary"]


def brief(*arguments):
    """Each finding as `severity rule name`."""
    return [f"{f['severity']} {f['rule']} {(f['object'] or {}).get('name', '-')}" for f in findings(*arguments)]


def refusal(*arguments):
    """The message of a run that must end with exit code 2."""
    outcome = cli(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert "internal error" not in outcome.err
    return outcome.err


def obj(kind, name, notes=None, *, namespace=None, labels=None, api=None, **body):
    """A manifest in the default profile, with further annotations from `notes`; one that is None is taken out."""
    annotations = {INCLUDE + STANDALONE: "true"} | (notes or {})
    metadata = {"name": name, "annotations": {key: value for key, value in annotations.items() if value is not None}}
    namespace = ("" if kind.startswith(CLUSTER_SCOPED) else NS) if namespace is None else namespace
    metadata |= ({"namespace": namespace} if namespace else {}) | ({"labels": labels} if labels else {})
    return {"apiVersion": api or API_VERSIONS.get(kind, "v1"), "kind": kind, "metadata": metadata, **body}


def namespace(notes=None, name=NS, **more):
    return obj("Namespace", name, notes, **more)


def deployment(notes=None, *, name="lamp-operator", pod=None, container=None, spec=None, **more):
    pod = {"containers": [{"name": "operator", "image": IMAGE, **(container or {})}], **(pod or {})}
    template = {"metadata": {"labels": {"app": "lamp"}}, "spec": pod}
    spec = {"selector": {"matchLabels": {"app": "lamp"}}, "template": template, **(spec or {})}
    return obj("Deployment", name, notes, spec=spec, **more)


def crd(notes=None, fields=None, version="v1"):
    schema = {"type": "object", "properties": {"spec": {"type": "object", **(fields or {})}}}
    versions = [{"name": version, "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}]
    names = {"kind": "Lamp", "plural": "lamps"}
    spec = {"group": "lamp.example.com", "scope": "Namespaced", "names": names, "versions": versions}
    return obj("CustomResourceDefinition", "lamps.lamp.example.com", notes, spec=spec)


def binding(notes=None, *, name="lamp", role="view", account="lamp", account_namespace=NS, **more):
    subjects = [{"kind": "ServiceAccount", "name": account, "namespace": account_namespace}]
    return obj("RoleBinding", name, notes, roleRef={"kind": "ClusterRole", "name": role}, subjects=subjects, **more)


def cluster_operator(notes=None, version="0.0.1-snapshot"):
    related = [{"group": "", "resource": "namespaces", "name": NS}]
    status = {"versions": [{"name": "operator", "version": version}], "relatedObjects": related}
    return obj("ClusterOperator", "lamp", notes, status=status)


def image_references(name=None):
    tags = [{"name": "lamp", "from": {"kind": "DockerImage", "name": IMAGE}}]
    return {
        "kind": "ImageStream",
        "apiVersion": "image.openshift.io/v1",
        "metadata": {"name": name},
        "spec": {"tags": tags},
    }


def write(directory, files):
    """Write text, bytes, a manifest or a list of manifests under each name. A list of files is numbered in order."""
    if not isinstance(files, dict):
        files = {f"{number:02}.yaml": content for number, content in enumerate(files)}
    for name, content in files.items():
        if isinstance(content, dict | list):
            documents = content if isinstance(content, list) else [content]
            content = "".join(f"---\n{json.dumps(d, indent=2)}\n" for d in documents).removeprefix(
                "---\n" * (len(documents) == 1)
            )
        path = Path(directory, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(directory)


def write_payload(directory, files, release="4.20"):
    if not isinstance(files, dict):
        files = {f"0000_50_lamp_{number:02}.yaml": content for number, content in enumerate(files)}
    metadata = {"kind": "cincinnati-metadata-v0", "version": f"{release}.0"}
    return write(
        directory, {"release-metadata": metadata, "image-references": image_references(f"{release}.0"), **files}
    )


def coded(*arguments):
    """Each finding as `severity rule[code] name`, sorted."""
    return sorted(
        f"{f['severity']} {f['rule']}[{f['code']}] {(f['object'] or {}).get('name', '-')}" for f in findings(*arguments)
    )


def in_payload(manifests, release="4.20", *flags):
    """The findings of every default rule on a payload of these manifests, after a Namespace for them."""
    shutil.rmtree("p", ignore_errors=True)
    return coded(write_payload("p", [namespace(BOTH), *manifests], release), *flags)


def in_update(before, after, previous="4.19"):
    """The same for an update to 4.20."""
    for directory in ("old", "new"):
        shutil.rmtree(directory, ignore_errors=True)
    old = write_payload("old", [namespace(), *before], previous)
    return coded(write_payload("new", [namespace(), *after]), "--previous", old)


def in_component(files, *flags):
    """The same for a component of 4.20, to which nothing is added."""
    shutil.rmtree("manifests", ignore_errors=True)
    return coded(write("manifests", files), *(() if "--release" in flags else ("--release", "4.20")), *flags)


def load(path, **options):
    """The Payload that rules would see."""
    return load_target(Config(Options((str(path),), **options))).payload


def manifest_of(body):
    return Manifest(SourceFile("a.yaml"), 0, body)


def address(manifest, payload):
    """Where an API server keeps the objects of a manifest's kind and namespace."""
    kind = payload.kinds.of(manifest)
    scope = f"/namespaces/{manifest.namespace}" * kind.namespaced
    return f"/api{'s' * bool(manifest.group)}/{manifest.api_version}{scope}/{kind.plural}"


def path_with_payload_lint():
    """A PATH on which a shell finds the payload-lint under test."""
    return os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])


def program(name):
    """The path of a program that a test needs; without it, the test is skipped."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def git(*arguments, cwd="."):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    done = subprocess.run([program("git"), *identity, *arguments], cwd=cwd, check=True, capture_output=True, text=True)
    return done.stdout.strip()


def commit_all(cwd=".", branch="main"):
    if not os.path.exists(os.path.join(cwd, ".git")):
        git("init", "-q", "-b", branch, cwd=cwd)
    git("add", "-A", cwd=cwd)
    git("commit", "-q", "-m", "state", cwd=cwd)


def with_operands(operands, *flags, manifests=None):
    """The same for some operands in assets/, beside a Namespace or some `manifests` for the CVO."""
    shutil.rmtree("assets", ignore_errors=True)
    write("assets", operands)
    return in_component(manifests or [namespace(BOTH)], "--operands", "assets", *flags)
