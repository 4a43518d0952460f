"""`make ecosystem`, on local git repositories."""

import shlex
import sys
from pathlib import Path

import pytest

from helpers import PROGRAM, binding, commit_all, git, namespace, obj, write
from tools.ecosystem.__main__ import main
from tools.ecosystem.projects import LISTED, read_projects

URL = "https://github.com/example/lamp-operator"


def version(name, *flags, script=None):
    """A program that stands for one version: ours, with some flags."""
    path = Path(name)
    path.write_text(f'#!/bin/sh\n{script or "exec " + shlex.join([*PROGRAM, *flags])} "$@"\n')
    path.chmod(0o755)
    return name


@pytest.fixture
def pinned(_alone):
    """The pinned commit changes a role that an update cannot, and has an unknown field. A later commit mends both."""
    home = "mirrors/example/lamp-operator"
    write(home, {".ci-operator.yaml": "tag: golang-openshift-4.20\n"})
    write(f"{home}/manifests", [namespace(), binding()])
    commit_all(home)
    released = git("rev-parse", "HEAD", cwd=home)
    write(f"{home}/manifests", [namespace(), binding(role="edit"), obj("ConfigMap", "a", **{"@all<b>": 1})])
    commit_all(home)
    commit = git("rev-parse", "HEAD", cwd=home)
    write(f"{home}/manifests", [namespace(), binding(), obj("ConfigMap", "a")])
    commit_all(home)
    return {"url": str(Path(home).absolute()), "commit": commit, "branches": {"release-4.19": released}}


@pytest.fixture
def ecosystem(capsys):
    def run(projects, old, new, *more):
        write(".", {"projects.yaml": {"projects": projects}})
        code = main(["--projects", "projects.yaml", "--cache", "cache", "--old", old, "--new", new, *more])
        printed = capsys.readouterr()
        return code, printed.out + printed.err

    return run


@pytest.mark.parametrize("source", ["directory", "url", "mirror"])
def test_findings_that_came_and_went(source, pinned, ecosystem, monkeypatch):
    monkeypatch.setenv("GITHUB_BASE_REF", "release-4.9")  # it is about the pull request to payload-lint
    url = {"directory": pinned["url"], "url": Path(pinned["url"]).as_uri(), "mirror": URL}[source]
    mirrors = ["--mirrors", "mirrors"] if source == "mirror" else []
    old, new = version("old", "--ignore", "immutable-field"), version("new", "--ignore", "unknown-field")
    code, printed = ecosystem([pinned | {"url": url}], old, new, *mirrors)
    assert code == 0
    assert "In 1 project, 1 finding came and 1 went." in printed
    assert "| error | `immutable-field[changed]` | 1 | 0 |\n| warning | `unknown-field[dropped]` | 0 | 1 |" in printed
    assert "#### `example/lamp-operator`\n\n- **came** error `immutable-field[changed]` at " in printed
    assert "@all<b>" in printed and " @all" not in printed
    assert (f"({URL}/blob/{pinned['commit']}/manifests/01.yaml#L" in printed) == (source == "mirror")


def test_the_same_version_differs_in_nothing_and_a_second_run_fetches_nothing(pinned, ecosystem):
    projects, same = [pinned | {"url": Path(pinned["url"]).as_uri()}], version("same")
    first = ecosystem(projects, same, same)
    Path("mirrors").rename("gone")
    assert (
        first == ecosystem(projects, same, same) == (0, "### Ecosystem\n\nIn 1 project, 0 findings came and 0 went.\n")
    )


@pytest.mark.parametrize(
    "script", ["echo broken >&2; exit 2 #", """echo '{"findings": []}'; echo broken >&2; exit 3 #"""]
)
def test_the_findings_of_a_run_that_fails_have_not_gone(script, pinned, ecosystem):
    code, printed = ecosystem([pinned], version("old"), version("new", script=script))
    assert code == 1 and "In 0 projects" in printed and "**went**" not in printed
    assert "the new version:" in printed and "broken" in printed


def test_a_project_that_cannot_be_had_does_not_stop_the_others(pinned, ecosystem):
    absent = {"url": Path("example/absent").absolute().as_uri(), "commit": "1" * 40}
    code, printed = ecosystem([absent, pinned], version("same"), "same")
    assert code == 1 and "In 1 project," in printed and "- `example/absent`:" in printed


@pytest.mark.parametrize("projects", [[], [{"url": URL, "commit": "main"}], [{"commit": "1" * 40}]])
def test_a_bad_list_is_refused(projects, ecosystem):
    code, printed = ecosystem(projects, sys.executable, sys.executable)
    assert code == 2 and printed.startswith("projects.yaml: ")


def test_a_git_ref_is_installed_in_an_environment_of_its_own(pinned, ecosystem):
    settings = '[project]\nname = "stub"\nversion = "1"\nscripts = {payload-lint = "stub:main"}\n'
    backend = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
    write(".", {"pyproject.toml": backend + settings, "stub/__init__.py": """def main(): print('{"findings": []}')"""})
    write(".", {".gitignore": "mirrors\n"})
    commit_all()
    code, printed = ecosystem([pinned], "main", version("new"))
    assert code == 0 and "2 findings came and 0 went" in printed
    assert ecosystem([pinned], "no-such-ref", "new")[0] == 2


def test_the_listed_projects_are_pinned_with_the_release_before():
    projects = read_projects(LISTED)
    assert len({project.name for project in projects}) == len(projects) >= 10
    assert all(project.branches and project.url.startswith("https://github.com/") for project in projects)
