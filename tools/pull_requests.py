"""Replay a random sample of merged pull requests through the gate: `python -m tools.pull_requests REPOSITORY...`.

Each REPOSITORY is a git URL or a mirror of an operator, with its release branches. The output lists every error and
warning, and then counts the pull requests that fail and those that draw a warning.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from tools.repository import git

SAMPLE_SIZE = 240
PERIOD = ("--since=2025-01-01", "--until=2026-09-01")
MANIFESTS = [f":(glob){directory}/**/*.yaml" for directory in ("manifests", "install", "bindata", "assets")]


def release_branches(clone: Path, selection: str, commit: str) -> list[str]:
    """The release branches that have the commit, or that lack it, the oldest first."""
    names = git(clone, "branch", "--remotes", "--sort=version:refname", "--format=%(refname:short)", selection, commit)
    return [name for name in names.split() if re.fullmatch(r"origin/release-\d+\.\d+", name)]


def new_findings(clone: Path, commit: str) -> list[dict[str, Any]] | None:
    """None if the commit cannot be linted. Clusters update from the last release as it was when it was branched."""
    git(clone, "checkout", "--quiet", "--force", commit)
    command = [sys.executable, "-m", "payload_lint", "--since", f"{commit}^", "--format", "json"]
    later, earlier = release_branches(clone, "--contains", commit), release_branches(clone, "--no-contains", commit)
    if later:
        command += ["--release", later[0].removeprefix("origin/release-")]
    if earlier:
        command += ["--previous", git(clone, "merge-base", commit, earlier[-1]).strip()]
    done = subprocess.run(command, cwd=clone, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        print(f"{clone.name} {commit[:7]} {done.stderr.strip()}")
        return None
    return [finding for finding in json.loads(done.stdout)["findings"] if finding["severity"] != "note"]


def main(repositories: list[str], scratch: Path) -> None:
    merges = []
    for repository in sorted(repositories):
        clone = scratch / Path(repository).name
        git(scratch, "clone", "--quiet", "--no-checkout", "--", repository, clone.name)
        commits = git(clone, "log", "--first-parent", "--format=%H", *PERIOD, "--", *MANIFESTS)
        merges += [(clone, commit) for commit in commits.split()]
    tally: Counter[str] = Counter()
    for clone, commit in sorted(random.Random(1).sample(merges, min(SAMPLE_SIZE, len(merges)))):
        findings = new_findings(clone, commit)
        if findings is None:
            tally["cannot be linted"] += 1
            continue
        for finding in findings:
            print(f"{clone.name} {commit[:7]} {finding['severity']} {finding['rule']} {finding['message']!r}")
        levels = {finding["severity"] for finding in findings}
        if "error" in levels:
            tally["fail"] += 1
        else:
            tally["draw a warning" if levels else "pass with no warning"] += 1
    print(f"Of {tally.total()} pull requests out of {len(merges)}:", ", ".join(f"{n} {w}" for w, n in tally.items()))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as directory:
        main(sys.argv[1:], Path(directory))
