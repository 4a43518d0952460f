"""Runs git for the maintainers' tools."""

import subprocess
from pathlib import Path

from payload_lint.errors import LintError


def git(directory: Path | str, *arguments: str) -> str:
    """What git prints. Raises LintError, with git's reason, if it fails."""
    done = subprocess.run(["git", "-C", directory, *arguments], capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise LintError(f"{directory}: git {arguments[0]} failed: {' '.join(done.stderr.split())}")
    return done.stdout


def required_commit(directory: Path | str, ref: str) -> str:
    """The commit that a ref names. Raises LintError if it names none."""
    return git(directory, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").strip()
