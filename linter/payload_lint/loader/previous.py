"""What clusters update from, and so what they already have."""

from collections.abc import Callable
from functools import cache

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.payload_builder import PayloadBuilder
from payload_lint.loader.release_choice import in_branch, stated_version
from payload_lint.model.conditions.condition import DEFAULT, Condition
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.index.entries import identity_of, indexed_gates, indexed_manifests, select_entries
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import CRD, UNKNOWN_COMPONENT
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.payload import Payload, Previous
from payload_lint.read.files.git import GitTree
from payload_lint.read.files.inputs import Input, read_input
from payload_lint.read.files.source import RELEASE_METADATA
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import Release, nearest_release
from payload_lint.release.index import shipped_index
from payload_lint.util.wording import counted

_TRACKED_KINDS = (CRD, "Namespace", "NetworkPolicy")  # whether these are new decides whether their order matters


def load_previous(
    where: str, tree: Tree, given: Input, config: Config, release: Release, notices: list[str]
) -> Previous:
    """Read a directory, or what is `given` as it was at a git ref."""
    if tree.is_directory(where) and where:
        old = read_input(tree, [where], (), "")
        version = stated_version(old)
    else:
        with GitTree(given.root, where) as commit:
            try:
                old = read_input(commit, config.options.paths, config.paths, config.base, lenient=True)
            except LintError as error:
                raise LintError(f"--previous: at {where}: {error}") from None
        version = stated_version(old) or in_branch(where)

    builder = PayloadBuilder(Release(nearest_release(version)) if version else release, None)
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
    return Previous(payload, same_minor=builder.release.name == release.name if version else None)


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
        selection = select_entries(index, lambda _, entry: identity_of(entry).kind in _TRACKED_KINDS)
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
