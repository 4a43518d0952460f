"""The project as users get it: a wheel, a pre-commit hook and a GitHub action. These tests install packages."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ROOT, commit_all, git, obj, program, write, write_payload
from payload_lint.read.yaml.decode import decode
from samples import BROKEN

SHIPPED = ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml", "action.yml", "linter", "rules")


def recipe(start):
    """The YAML block in the integrations page that starts like this."""
    return re.search(rf"```yaml\n({start}.*?)```", (ROOT / "docs/integrations.md").read_text(), re.DOTALL)[1]


def run(*command, cwd=None, **environment):
    return subprocess.run(command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True)


@pytest.fixture
def project(tmp_path):
    target = tmp_path / "project"
    target.mkdir()
    for name in SHIPPED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, target)
    return target


def test_the_wheel_is_small_and_complete(project):
    built = run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", project)
    assert built.returncode == 0, built.stderr
    (wheel,) = Path("dist").glob("*.whl")
    assert wheel.stat().st_size < 2 << 20
    shutil.unpack_archive(wheel, "site", "zip")
    example, site = ROOT / "testdata/example/manifests", str(Path("site").resolve())
    assert (
        site in run(sys.executable, "-c", "import payload_lint; print(payload_lint.__file__)", PYTHONPATH=site).stdout
    )
    done = run(sys.executable, "-m", "payload_lint", example, "--output", "html=a.html", PYTHONPATH=site)
    assert (done.returncode, done.stdout.count("error[")) == (1, 3)


def test_pre_commit_stops_a_commit_that_only_deletes_a_file(project, tmp_path):
    commit_all(project)
    config = re.sub(
        r"rev: \S+",
        f"rev: '{git('rev-parse', 'HEAD', cwd=project)}'",
        re.sub(r"repo: \S+", f"repo: {project}", recipe("repos:")),
    )
    Path("operator").mkdir()
    os.chdir("operator")
    Path(".pre-commit-config.yaml").write_text(config)
    # The namespace has a variant for each of two feature sets, and the account needs both.
    shutil.copytree(ROOT / "testdata/feature-set-mismatch/bad/manifests", "manifests")
    variant = Path("manifests/00_namespace.yaml").read_text().replace("TechPreview", "Custom")
    Path("manifests/00_namespace-custom.yaml").write_text(variant)
    write("manifests", {"09.yaml": obj("ClusterRole", "old-role", colour="amber")})
    commit_all()

    def hook(*flags):
        return run(sys.executable, "-m", "pre_commit", "run", *flags, PRE_COMMIT_HOME=str(tmp_path / "cache"))

    assert (passed := hook()).returncode == 0 and "Not shown: 1 already there" in passed.stdout, passed.stdout
    assert hook("--hook-stage", "post-commit").stdout == ""
    git("rm", "-q", "manifests/00_namespace-custom.yaml")
    assert (failed := hook()).returncode == 1 and "error[feature-set-mismatch]" in failed.stdout
    git("commit", "-qm", "broken")
    config = Path(".pre-commit-config.yaml")
    config.write_text(config.read_text().replace("id: payload-lint", "id: payload-lint-new"))
    git("add", config)
    assert (passed := hook()).returncode == 0 and "already there" in passed.stdout, passed.stdout


def test_actionlint_accepts_the_action_and_its_recipe(project):
    actionlint, action = program("actionlint"), decode((project / "action.yml").read_bytes()).documents[0].value
    workflows = project / ".github/workflows"
    workflows.mkdir(parents=True)
    commit_all(project)
    workflow = re.sub(r"\S+/payload-lint@\S+", "./", recipe("name: manifests"))
    # actionlint does not look into a composite action's steps, so they are also given to it as a job.
    steps = (project / "action.yml").read_text().partition("  steps:\n")[2]
    inputs = "".join(f"      {name}: {{type: string}}\n" for name in action["inputs"])
    (workflows / "steps.yml").write_text(
        f"on:\n  workflow_call:\n    inputs:\n{inputs}jobs:\n a:\n  runs-on: ubuntu-latest\n  steps:\n{steps}"
    )
    (workflows / "recipe.yml").write_text(workflow)
    assert (done := run(actionlint, cwd=project)).returncode == 0, done.stdout
    (workflows / "recipe.yml").write_text(workflow.replace("args:", "arguments:"))
    assert 'input "arguments" is not defined' in run(actionlint, cwd=project).stdout


def test_the_steps_of_the_action_annotate_findings(project, tmp_path):
    shutil.copytree(ROOT / "testdata/example", "operator")
    environment = {
        "PYTHON": sys.executable,
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_ACTION_PATH": str(project),
        "ARGS": "--select needs\n--release 4.20",
    }
    steps = decode((project / "action.yml").read_bytes()).documents[0].value["runs"]["steps"]
    install, lint = (
        run(program("bash"), "-eo", "pipefail", "-c", step["run"], cwd="operator", **environment) for step in steps[1:]
    )
    assert (install.returncode, lint.returncode) == (0, 1), install.stderr + lint.stderr
    assert [line.split(",")[0] for line in lint.stdout.splitlines()] == [
        f"::error file=manifests/{name}.yaml" for name in ("01_account", "02_credentials")
    ]
    commit_all("operator")
    only_new = run(
        program("bash"),
        "-ec",
        steps[-1]["run"],
        cwd="operator",
        SINCE=git("rev-parse", "HEAD", cwd="operator"),
        **environment,
    )
    assert (only_new.returncode, only_new.stdout) == (0, "")

    # The base gains a fault after the pull request was opened, and the merge commit has it.
    os.chdir("operator")
    base = git("rev-parse", "HEAD")
    git("commit", "-q", "--allow-empty", "-m", "the pull request")
    head = git("rev-parse", "HEAD")
    git("checkout", "-q", base)
    write("manifests", {"09.yaml": "{"})
    commit_all()
    git("merge", "-q", "--no-edit", head)
    merged = run(program("bash"), "-ec", steps[-1]["run"], SINCE=base, PULL_HEAD=head, **environment)
    assert (merged.returncode, merged.stdout) == (0, "")


def test_each_step_of_the_action_gives_python_its_library_path(tmp_path):
    """setup-python's builds do not start without it. Here, every program only prints the path that it was given."""
    script = '#!/bin/sh\necho "$LD_LIBRARY_PATH"\n'
    for path in ("python/bin/python", "payload-lint/bin/pip", "payload-lint/bin/payload-lint"):
        (write(".", {path: script}) / path).chmod(0o755)
    environment = {"PYTHON": f"{tmp_path}/python/bin/python", "RUNNER_TEMP": str(tmp_path), "LD_LIBRARY_PATH": "/old"}
    for step in decode((ROOT / "action.yml").read_bytes()).documents[0].value["runs"]["steps"][1:]:
        assert "python-path" in step["env"]["PYTHON"]
        done = run(program("bash"), "-ec", step["run"], **environment)
        assert set(done.stdout.splitlines()) == {f"{tmp_path}/python/lib:/old"}, done.stderr


def test_a_git_url_installs_and_lints_outside_the_checkout(project):
    commit_all(project)
    assert run(sys.executable, "-m", "venv", "fresh").returncode == 0
    installed = run("fresh/bin/pip", "install", "--quiet", f"git+{project.as_uri()}")
    assert installed.returncode == 0, installed.stderr
    shutil.rmtree(project)
    done = run("fresh/bin/payload-lint", write_payload("p", BROKEN))
    assert done.returncode == 1 and "error[missing-capability]" in done.stdout
    assert "needs pygls" in run("fresh/bin/payload-lint", "server").stderr


def test_our_own_workflow_and_hooks():
    assert (
        run(
            sys.executable,
            "-m",
            "pre_commit",
            "validate-config",
            ROOT / ".pre-commit-config.yaml",
            PRE_COMMIT_HOME="home",
        ).returncode
        == 0
    )
    workflow = ROOT / ".github/workflows/checks.yml"
    assert all(
        f"run: {line}" in workflow.read_text()
        for line in re.findall(r"(?m)^make \w+", (ROOT / "README.md").read_text())
    )
    assert (done := run(program("actionlint"), *workflow.parent.iterdir())).returncode == 0, done.stdout


def test_the_containerfile_copies_what_an_install_needs():
    text = (ROOT / "Containerfile").read_text()
    copied = {source for line in re.findall(r"(?m)^COPY (.*) \S+$", text) for source in line.split()}
    assert copied == set(SHIPPED) - {".pre-commit-hooks.yaml", "action.yml"}
    done = run(program("dockerfile-utils"), "lint", "--json", ROOT / "Containerfile")
    assert (done.returncode, done.stdout.strip()) == (0, "[]")
