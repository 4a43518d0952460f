"""What clusters update from, and so what they already have."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.learning import learn_previous_release
from payload_lint.loader.payload_builder import PayloadBuilder
from payload_lint.loader.release_choice import ChosenRelease, stated_release, stated_version
from payload_lint.loader.sides import read_side
from payload_lint.model.conditions.condition import DEFAULT, Condition
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.cvo import PreviousRelease
from payload_lint.model.index.entries import IndexEntry, indexed_gates, indexed_manifests, select_entries
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import CRD, UNKNOWN_COMPONENT
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.payload import Payload
from payload_lint.read.files.inputs import Input, as_shipped
from payload_lint.read.files.source import RELEASE_METADATA
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import Release, is_past_data, release_before, release_of, version_numbers
from payload_lint.release.index import shipped_index
from payload_lint.util.wording import counted, listed

_TRACKED_KINDS = (CRD, "Namespace", "NetworkPolicy")  # whether these are new decides whether their order matters


def oddities_of_update(old: Input, new: Input, before: Release, after: Release) -> Iterator[str]:
    """What is odd about an update from one side to the other. Each follows the name of the old side."""
    between = _releases_between(before.version, after.version)
    versions = [stated_version(side) for side in (old, new)]
    if not all(re.fullmatch(r"[0-9]{1,4}(?:\.[0-9]{1,4}){2}", version) for version in versions):
        versions = [before.version, after.version]
    if version_numbers(versions[0]) > version_numbers(versions[1]):
        yield f"is {versions[0]}, which is later than {versions[1]}; the two sides may be swapped"
    elif between:
        yield f"skips {listed(between)}; clusters update through every minor release, and its tombstones are not seen"
    elif sorted(file.data for file in old.all_files) == sorted(file.data for file in new.all_files):
        yield "has the same files as the other side, so there is no change to judge"


def _releases_between(first: str, last: str) -> list[str]:
    between: list[str] = []
    version = release_before(last)
    while version and version_numbers(version) > version_numbers(first):
        between.insert(0, version)
        version = release_before(version)
    return between


def existed_before(release: Release, starts: Sequence[PreviousRelease[Payload]]) -> Callable[[Identity], bool]:
    """A test of whether clusters that update already have an object or a kind.

    The oldest start whose files are at hand decides. For what lies outside it, the index of its release does. What
    only a preview feature set had is new to the clusters that can update.
    """
    previous = next((start for start in starts if start.source != "index"), None)
    by_default = Condition(feature_sets=frozenset([DEFAULT]))
    earlier = release if previous and previous.same_minor else release.previous

    @cache
    def indexed(only_tracked: bool) -> set[Identity] | None:
        index = earlier and shipped_index(earlier.name)
        if not earlier or not index or is_past_data(earlier):
            return None
        solver = Solver(earlier, indexed_gates(index))
        own = {file.component for file in previous.payload.files} if previous else set()

        def wanted(file: IndexEntry, entry: IndexEntry) -> bool:
            return entry["id"][1] in _TRACKED_KINDS or not (only_tracked or file["component"] in own)

        manifests = indexed_manifests(index, select_entries(index, wanted), {})
        return {t for m in manifests if solver.find_cluster([m.condition, by_default]) for t in provided_by(m)}

    def existed(target: Identity) -> bool:
        is_tracked = not target.name or target.kind in _TRACKED_KINDS
        if previous:
            conditions = previous.payload.providers.conditions(target)
            if conditions or previous.payload.is_full_payload:
                return any(previous.payload.solver.find_cluster([one, by_default]) for one in conditions)
        elif not is_tracked:
            return True
        known = indexed(only_tracked=is_tracked)
        return known is None or target in known

    return existed


class PreviousReleaseLoader:
    """Loads what clusters update from, to go with what is linted."""

    def __init__(self, inputs: Input, chosen: ChosenRelease, config: Config) -> None:
        self._release = chosen.release
        self.version = stated_release(inputs) or chosen.release.version
        self._decoded_files = config.decoded_files
        self._component = inputs.files[0].component if inputs.form == "component" else None

    def load(self, old: Input, name: str, version: str | None) -> PreviousRelease[Payload]:
        """`version` is the minor release of the old files, if that is known."""
        release = self._release
        if version:
            release = learn_previous_release(release_of(version), old, self._release, self._decoded_files)
        builder = PayloadBuilder(release, None, self._decoded_files)
        if old.form != "component":
            contents = builder.full_payload(builder.owned(old.files))
        elif self._component:
            contents = builder.load(as_shipped(builder.decoded_component(old.files, self._component), self._component))
        else:
            raise LintError(f"--previous: {name} is not a payload (no {RELEASE_METADATA}), but what is linted is one")
        solver = Solver(release, contents.gates)
        payload = Payload(solver, contents.files, contents.loaded, [], contents.is_full_payload)
        return PreviousRelease(payload, version == self.version if version else None, name, version)


def named_previous_releases(
    names: Sequence[str], tree: Tree, inputs: Input, chosen: ChosenRelease, config: Config, notices: list[str]
) -> list[PreviousRelease[Payload]]:
    """Read what --previous names: directories, images, or the linted files as they were at git refs."""
    loader = PreviousReleaseLoader(inputs, chosen, config)
    sides: list[tuple[Input, PreviousRelease[Payload]]] = []
    for name in dict.fromkeys(names):
        old, clue = read_side("--previous", name, config, tree, chosen.release.version)
        if old is None:
            raise LintError(f"--previous: at {name}: no manifests found")
        version = clue.version if clue else None
        if clue and clue.may_lag and clue.version == loader.version:
            version = None  # that a commit on the way to a release has its number does not make it a patch release
        start = loader.load(old, name, version)
        notices += _loading_notices(old, start.payload, inputs)
        sides.append((old, start))
    if all(start.release for _, start in sides):
        sides.sort(key=lambda side: _version_order(side[0], side[1].release or ""))
    steps = [*((old, start.payload.release) for old, start in sides), (inputs, chosen.release)]
    for (old, before), (new, after) in pairwise(steps):
        notices += [f"--previous {remark}" for remark in oddities_of_update(old, new, before, after)]
    return direct_predecessors([start for _, start in sides], loader.version)


def _loading_notices(old: Input, payload: Payload, inputs: Input) -> Iterator[str]:
    if old.form != "component" and inputs.form == "component" and inputs.files[0].component == UNKNOWN_COMPONENT:
        yield "--previous is a whole payload; give --component to learn what this component dropped"
    broken = payload.broken_files
    if broken:
        yield f"--previous: {counted(len(broken), 'file')} did not load in full, such as {broken[0].path}"


def _version_order(old: Input, minor: str) -> tuple[int, ...]:
    """A branch, which has no patch number, comes after every build of its release."""
    patch = re.match(r"[0-9]+\.[0-9]+\.([0-9]{1,4})", stated_version(old))
    return *version_numbers(minor), int(patch[1]) if patch else 10_000


def direct_predecessors(chain: list[PreviousRelease[Payload]], version: str) -> list[PreviousRelease[Payload]]:
    """The releases of a chain from which a cluster updates directly, each with the releases before it.

    These are the chain's last entry, every entry of the linted minor release, and every entry of the minor before.
    """
    older = [start.release for start in chain if start.release not in (None, version)]
    direct = {version, *older[-1:]}
    return [
        start._replace(earlier=tuple(chain[:position]))
        for position, start in enumerate(chain)
        if start is chain[-1] or start.release in direct
    ]
