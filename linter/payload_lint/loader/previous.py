"""What clusters update from, and so what they already have."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.payload_builder import PayloadBuilder
from payload_lint.loader.release_choice import stated_version
from payload_lint.loader.sides import read_side
from payload_lint.model.conditions.condition import DEFAULT, Condition
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.index.entries import indexed_gates, indexed_manifests, select_entries
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import CRD, UNKNOWN_COMPONENT
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.payload import Payload, Previous
from payload_lint.read.files.inputs import Input
from payload_lint.read.files.source import RELEASE_METADATA
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import Release, known_releases, nearest_release, version_numbers
from payload_lint.release.index import shipped_index
from payload_lint.util.wording import counted, listed

_TRACKED_KINDS = (CRD, "Namespace", "NetworkPolicy")  # whether these are new decides whether their order matters


def load_previous(
    where: str, tree: Tree, given: Input, config: Config, release: Release, notices: list[str]
) -> Previous:
    """Read a directory or an image, or what is `given` as it was at a git ref."""
    old, clue = read_side("--previous", where, config, tree, release.name)
    if old is None:
        raise LintError(f"--previous: at {where}: no manifests found")
    # That a commit on the way to a release has its number does not make it a patch release.
    version = clue.version if clue and not (clue.may_lag and nearest_release(clue.version) == release.name) else None
    builder = PayloadBuilder(Release(nearest_release(version)) if version else release, None, cache=config.cache)
    component = given.files[0].component if given.form == "component" else None
    if old.form != "component":
        contents = builder.whole(builder.owned(old.files))
        if component == UNKNOWN_COMPONENT:
            notices.append("--previous is a whole payload; give --component to learn what this component dropped")
    elif component:
        contents = builder.component(old.files, component)
    else:
        raise LintError(f"--previous: {where} is not a payload (no {RELEASE_METADATA}), but what is linted is one")
    payload = Payload(Solver(builder.release, contents.gates), contents.files, contents.loaded, [], contents.complete)
    if broken := payload.broken_files:
        notices.append(f"--previous: {counted(len(broken), 'file')} did not load in full, such as {broken[0].path}")
    notices += [f"--previous {remark}" for remark in remarks(old, given, builder.release, release)]
    return Previous(payload, same_minor=builder.release.name == release.name if version else None)


def remarks(old: Input, new: Input, before: Release, after: Release) -> Iterator[str]:
    """What is odd about an update from one side to the other. Each follows the name of the old side."""
    releases = known_releases()
    between = releases[releases.index(before.name) + 1 : releases.index(after.name)]
    versions = [stated_version(side) for side in (old, new)]
    if not all(re.fullmatch(r"[0-9]{1,4}(?:\.[0-9]{1,4}){2}", version) for version in versions):
        versions = [before.name, after.name]
    if version_numbers(versions[0]) > version_numbers(versions[1]):
        yield f"is {versions[0]}, which is later than {versions[1]}; the two sides may be swapped"
    elif between:
        yield f"skips {listed(between)}; clusters update through every minor release, and its tombstones are not seen"
    elif sorted(file.data for file in old.files) == sorted(file.data for file in new.files):
        yield "has the same files as the other side, so there is no change to judge"


def existed_before(release: Release, previous: Previous | None) -> Callable[[Identity], bool]:
    """A test of whether clusters that update already have an object or a kind.

    --previous decides. For namespaces, kinds and NetworkPolicies outside it, the index of the release before does.
    What only a preview feature set had is new to the clusters that can update.
    """
    by_default = Condition(feature_sets=frozenset([DEFAULT]))

    @cache
    def indexed() -> set[Identity] | None:
        earlier = release if previous and previous.same_minor else release.previous
        if not earlier or not (index := shipped_index(earlier.name)):
            return None
        solver = Solver(earlier, indexed_gates(index))
        selection = select_entries(index, lambda _, entry: entry["id"][1] in _TRACKED_KINDS)
        manifests = indexed_manifests(index, selection, {})
        return {
            target for m in manifests if solver.find_cluster([m.condition, by_default]) for target in provided_by(m)
        }

    def existed(target: Identity) -> bool:
        if previous and ((providers := previous.payload.providers.of(target)) or previous.payload.complete):
            return any(previous.payload.solver.find_cluster([provider.condition, by_default]) for provider in providers)
        if target.name and target.kind not in _TRACKED_KINDS:
            return previous is None
        return (known := indexed()) is None or target in known

    return existed
