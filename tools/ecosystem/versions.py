"""Installs a version of payload-lint, and runs it."""

import json
import os
import subprocess
import venv
from pathlib import Path
from typing import Any, NamedTuple

from payload_lint.errors import LintError
from tools.repository import git, required_commit

_MOST_SECONDS = 300
# These describe the pull request to payload-lint, and would be taken for one to the linted repository.
_MISLEADING_VARIABLES = ("GITHUB_BASE_REF", "PULL_BASE_REF", "PULL_BASE_SHA", "PRE_COMMIT", "ARTIFACT_DIR")


class Report(NamedTuple):
    """The findings of one run, as in its JSON. `failure` says why they may not be all."""

    findings: list[dict[str, Any]]
    failure: str = ""


def program_of(version: str, cache: Path) -> Path:
    """A version is the path of a program, or a git ref of this project, which gets an environment of its own."""
    if Path(version).is_file():
        return Path(version).absolute()
    commit = required_commit(".", version)
    environment = cache.absolute() / commit
    program = environment / "bin/payload-lint"
    if not program.exists():
        environment.mkdir(parents=True, exist_ok=True)
        archive = environment / "source.tar"
        git(".", "archive", "--prefix=source/", f"--output={archive}", commit)
        venv.create(environment, with_pip=True)
        done = subprocess.run([environment / "bin/pip", "install", archive], capture_output=True, text=True)
        if done.returncode:
            raise LintError(f"{version} cannot be installed: {_last_line(done.stderr)}")
    return program


def lint(program: Path, directory: Path, flags: list[str]) -> Report:
    """Lint a checkout as its maintainers would, with no path."""
    variables = {name: value for name, value in os.environ.items() if name not in _MISLEADING_VARIABLES}
    command = [str(program), "--format", "json", *flags]
    try:
        done = subprocess.run(
            command, cwd=directory, env=variables, capture_output=True, text=True, timeout=_MOST_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return Report([], str(error))
    try:
        findings = json.loads(done.stdout)["findings"]
    except ValueError:
        return Report([], f"no report, and exit code {done.returncode}: {_last_line(done.stderr)}")
    if done.returncode not in (0, 1):
        return Report(findings, f"exit code {done.returncode}: {_last_line(done.stderr)}")
    return Report(findings)


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
