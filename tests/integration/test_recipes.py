"""The recipes of the manual, run as they are written."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from helpers import NS, ROOT, commit_all, git, namespace, obj, path_with_payload_lint, program, write, write_payload
from samples import BROKEN, CONSOLE, NO_PROFILE, account, working


def recipe(heading, **variables):
    """Run the first shell block under a heading of the integrations page, one outcome for each line."""
    page = (ROOT / "docs/integrations.md").read_text()
    block = re.search(rf"## {heading}\n.*?```sh\n(.*?)```", page, re.DOTALL)[1]
    environment = os.environ | variables | {"PATH": path_with_payload_lint()}
    return [
        subprocess.run([program("bash"), "-c", line], env=environment, capture_output=True, text=True)
        for line in block.splitlines()
    ]


def test_a_pull_request():
    write("manifests", [namespace(), account(), obj("ClusterRole", "old-fault", NO_PROFILE)])
    commit_all()
    git("update-ref", "refs/remotes/origin/main", "HEAD")
    write("manifests", [namespace(CONSOLE)])
    lint, diff = recipe("A pull request")
    assert lint.returncode == 1 and "missing-capability" in lint.stdout and "old-fault" not in lint.stdout
    assert diff.returncode == 0 and "without the capability Console" in Path("comment.md").read_text()


def test_a_nightly_against_the_last_one():
    write_payload("last", [namespace(), account()])
    write_payload("new", BROKEN)
    lint, diff = recipe("A nightly against the last one", NIGHTLY="new", LAST_NIGHTLY="last")
    assert lint.returncode == 1 and "== lamp ==" in lint.stdout and Path("report.html").exists()
    assert diff.returncode == 0 and "1 retargeted" in diff.stdout


def test_a_stuck_cluster():
    write_payload("p", working())
    held = {"group": "apps", "kind": "Deployment", "namespace": NS, "name": "lamp-operator", "unmanaged": True}
    version = {"kind": "ClusterVersion", "spec": {"overrides": [held]}, "status": {"history": [{"state": "Completed"}]}}
    failing = {"type": "Failing", "status": "True", "message": "Cluster operator lamp is not available"}
    version["status"]["conditions"] = [failing]
    write("must-gather/image/cluster-scoped-resources/config.openshift.io", {"clusterversions/version.yaml": version})
    why, lint = recipe("A stuck cluster", IMAGE="p")
    assert lint.returncode == 1 and "override-collision" in lint.stdout and "blocks: updates" in lint.stdout
    assert why.returncode == 0 and re.search("FAILS +Operator", why.stdout)


@pytest.mark.parametrize(("base", "code"), [("HEAD~", 2), ("1" * 40, 0), ("", 2)], ids=["pull", "rehearsal", "local"])
def test_the_line_for_prow(base, code):
    page = (ROOT / "docs/integrations.md").read_text()
    write(".", {"Makefile": re.search(r"```make\n(.*?)```", page, re.DOTALL)[1], "manifests/00.yaml": namespace()})
    commit_all()
    write("manifests", {"01.yaml": account(NO_PROFILE)})
    commit_all()
    path = path_with_payload_lint()
    environment = os.environ | {"PATH": path, "PULL_BASE_SHA": base}
    done = subprocess.run([program("make"), "verify"], env=environment, capture_output=True, text=True)
    assert done.returncode == code and "Examined:" in done.stdout
