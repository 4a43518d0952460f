"""What a component's clusters update from when nobody says: the branches of its clone, or else the release index.

Nothing here is an error, and nothing uses the network. Whatever a clone lacks is passed over.
"""

import os
from contextlib import suppress

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.branches import (
    MAIN,
    Branch,
    holds,
    in_branch,
    last_of_major_before,
    named_by_ref,
    nearest_branches,
    release_branches,
    target_branch,
)
from payload_lint.loader.previous import PreviousReleaseLoader, direct_predecessors
from payload_lint.loader.release_choice import ChosenRelease
from payload_lint.loader.sides import repository_of, shipped_in
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.cvo import PreviousRelease
from payload_lint.model.index.entries import indexed_gates, indexed_manifests, select_entries
from payload_lint.model.manifest.loading import Loaded, load_order
from payload_lint.model.payload import Payload
from payload_lint.read.files.git import GitTree, commit_of, git_lines
from payload_lint.read.files.inputs import Input
from payload_lint.release.facts import Release, known_releases, release_before
from payload_lint.release.index import shipped_index

_MOST_REMEMBERED = 8
# The server and the fixer ask for the same commit again and again.
_remembered: dict[object, PreviousRelease[Payload] | None] = {}


def discover_previous_releases(
    inputs: Input, listed_as: str, chosen: ChosenRelease, config: Config
) -> list[PreviousRelease[Payload]]:
    """`listed_as` is the name under which the index of the release has the component."""
    version = chosen.release.version
    before = release_before(version)
    starts: list[PreviousRelease[Payload]] = []
    root = repository_of(config)
    if root:
        with suppress(LintError):  # there is no git, or no commit yet
            loaded = (_load(root, *one, inputs, chosen, config) for one in branches_before(root, chosen, config))
            starts = direct_predecessors([start for start in loaded if start], version)
    if before and all(start.same_minor for start in starts):
        starts = [*_from_index(before, listed_as), *starts]
    return starts


def branches_before(root: str, chosen: ChosenRelease, config: Config) -> list[tuple[Branch, bool]]:
    """Each branch that clusters update from, the oldest first, with whether that is a patch update."""
    version = chosen.release.version
    branches = release_branches(root)
    candidates = []
    before = release_before(version) or last_of_major_before(root, version, branches)
    if before in branches:
        branch = branches[before]
        # With nothing to name its release, a commit that the branch already holds may be of that one, or of any before.
        if not (chosen.clue.is_default and holds(root, branch.commit, "HEAD")):
            candidates.append((branch, False))
    if version in branches and _is_for_branch(root, version, config):
        candidates.append((_where_it_left(root, branches[version]), True))
    return candidates


def _is_for_branch(root: str, version: str, config: Config) -> bool:
    """Whether the change goes to the branch of its release. One for main does not, even if that branch mirrors main."""
    target, _ = target_branch(root)
    if target in MAIN:
        return False
    since = config.options.since
    if version == in_branch(target) or (since and version == named_by_ref(root, since)):
        return True
    nearest = nearest_branches(root, "HEAD")
    return bool(nearest) and all(in_branch(name) == version for name in nearest)


def _where_it_left(root: str, branch: Branch) -> Branch:
    """The release branch without this change. What others have added to it since is not for this change to have."""
    base = os.environ.get("PULL_BASE_SHA")
    if base and not branch.is_remote:  # Prow merges the change into the local branch
        branch = branch._replace(commit=commit_of(root, base) or branch.commit)
    bases = git_lines(root, "merge-base", branch.commit, "HEAD")
    return branch._replace(commit=next(iter(bases), branch.commit))


def _load(
    root: str, branch: Branch, is_patch: bool, inputs: Input, chosen: ChosenRelease, config: Config
) -> PreviousRelease[Payload] | None:
    component = inputs.files[0].component
    key = (
        os.getcwd(),
        root,
        branch,
        is_patch,
        chosen.release,
        component,
        config.options.paths,
        config.source.file.data,
    )
    if key not in _remembered:
        if len(_remembered) > _MOST_REMEMBERED:
            _remembered.clear()
        old = None
        with GitTree(root, branch.commit, branch.name, offline=True) as files, suppress(LintError):
            old = shipped_in(files, config)
        if files.is_incomplete:
            return None
        _remembered[key] = None
        if old:
            start = PreviousReleaseLoader(inputs, chosen, config).load(old, branch.name, branch.release)
            _remembered[key] = start._replace(same_minor=is_patch, source="git")
    return _remembered[key]


def _from_index(version: str, component: str) -> list[PreviousRelease[Payload]]:
    index = shipped_index(version) if version in known_releases() else None
    if not index:
        return []
    selection = select_entries(index, lambda file, _: file["component"] == component)
    if not selection:
        return []
    order = load_order({file: len(entries) for file, entries in selection.items()})
    entries = indexed_manifests(index, selection, order)
    payload = Payload(Solver(Release(version), indexed_gates(index)), [], Loaded([], []), entries, False)
    return [PreviousRelease(payload, False, f"the index of {version}", version, "index")]
