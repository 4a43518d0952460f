"""The listed repositories, and a checkout of each at its pinned commit."""

import re
from pathlib import Path
from typing import NamedTuple

from payload_lint.errors import LintError
from payload_lint.loader.remotes import owner_and_repository
from payload_lint.model.manifest.field import first_document
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.tree import DISK
from payload_lint.release.go_api import CAPABILITIES_FILE, GATES_FILE
from tools.repository import git, required_commit

LISTED = Path(__file__).with_name("projects.yaml")
# Most of a repository is vendored code. Only the manifests in it, and two files of openshift/api, are ever read.
_CHECKED_OUT = ("/*", "!**/vendor/**", "*.yaml", "*.yml", f"**/{CAPABILITIES_FILE}", f"**/{GATES_FILE}")


class Project(NamedTuple):
    """`branches` pins the release branches that clusters update from, so that the update is judged too."""

    url: str
    commit: str
    branches: dict[str, str]

    @property
    def name(self) -> str:
        """Such as `openshift/console-operator`."""
        return "/".join(owner_and_repository(self.url))


def read_projects(path: Path) -> list[Project]:
    projects = []
    for entry in first_document(read_settings(str(path), DISK))["projects"]:
        branches = {name: commit.text for name, commit in entry["branches"].items()}
        project = Project(entry["url"].text, entry["commit"].text, branches)
        is_pinned = all(re.fullmatch("[0-9a-f]{40}", commit) for commit in (project.commit, *branches.values()))
        if not project.url or not is_pinned:
            raise LintError(f"{path}: {entry} needs a url, and the full id of each commit")
        projects.append(project)
    if not projects:
        raise LintError(f"{path}: it lists no projects")
    return projects


def check_out(project: Project, cache: Path, mirrors: Path | None) -> Path:
    """A shallow clone, which is kept for the next run."""
    directory = cache / project.name.replace("/", "+")
    directory.mkdir(parents=True, exist_ok=True)
    git(directory, "init", "--quiet")
    git(directory, "config", "remote.origin.url", project.url)  # payload-lint recognises a component by it
    commits = [project.commit, *project.branches.values()]
    mirror = _mirror_of(project, mirrors)
    if mirror:
        _borrow(commits, mirror, directory)
    missing = [one for one in commits if not git(directory, "rev-list", "-1", "--ignore-missing", one, "--")]
    if missing:
        git(directory, "fetch", "--quiet", "--depth=1", "origin", *missing)

    git(directory, "sparse-checkout", "set", "--no-cone", *_CHECKED_OUT)
    git(directory, "checkout", "--quiet", "--force", "-B", "main", project.commit)
    for ref in git(directory, "for-each-ref", "--format=%(refname)", "refs/remotes").splitlines():
        git(directory, "update-ref", "-d", ref)
    for branch, commit in project.branches.items():
        git(directory, "update-ref", f"refs/remotes/origin/{branch}", commit)
    return directory


def _mirror_of(project: Project, mirrors: Path | None) -> Path | None:
    candidates = [Path(project.url)]
    if mirrors:
        candidates += [mirrors / project.name, mirrors / f"{project.name}.git"]
    return next((path for path in candidates if path.is_dir()), None)


def _borrow(commits: list[str], mirror: Path, directory: Path) -> None:
    """Use a mirror's objects in place. Its history is hidden, so that the findings are those of a fetched clone."""
    for commit in commits:
        required_commit(mirror, commit)
    objects = git(mirror, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (directory / ".git/objects/info/alternates").write_text(objects)
    (directory / ".git/shallow").write_text("".join(f"{commit}\n" for commit in sorted(set(commits))))
