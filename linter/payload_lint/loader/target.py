"""From the settings to what is linted: the files, the release and the optional inputs."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from typing import NamedTuple

from payload_lint.config.cluster import stray_keys
from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.config.running_cluster import ClusterObjects, ignored_settings
from payload_lint.errors import LintError
from payload_lint.loader.base import changed_operands, comparable_files, read_base, with_changed_bundles
from payload_lint.loader.bundles.loading import BundleLoader, LoadedBundle
from payload_lint.loader.component import ComponentLoader, PlacedComponent
from payload_lint.loader.ignored_inputs import ignored_input_notices
from payload_lint.loader.inputs import leaves_out_files, read_everything
from payload_lint.loader.learning import learn_release
from payload_lint.loader.one_cluster import cluster_version_in, narrowed, read_cluster, read_install_config
from payload_lint.loader.payload_builder import Contents, PayloadBuilder
from payload_lint.loader.previous import existed_before
from payload_lint.loader.release_choice import pick_release
from payload_lint.loader.release_clues import Clue
from payload_lint.loader.sides import Side
from payload_lint.loader.starts import StartFinder
from payload_lint.model.component import NO_COMPONENT
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.field import first_document
from payload_lint.model.manifest.manifest import UNKNOWN_COMPONENT
from payload_lint.model.manifest.overrides import FIELDS, Override, read_overrides
from payload_lint.model.payload import Payload
from payload_lint.read.files.image import Announce, with_images
from payload_lint.read.files.inputs import Input, read_input
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.source import RELEASE_METADATA, SourceFile
from payload_lint.read.files.tree import DISK, Tree
from payload_lint.release.index import Index, read_index, shipped_index
from payload_lint.util.parallel import Progress

COMPONENT_NAME = r"[a-zA-Z0-9][a-zA-Z0-9._-]*"


class Removals(NamedTuple):
    """The files that a component's run leaves out, as in PlacedComponent. `restore` puts some of them back."""

    changed: Sequence[SourceFile]
    presumed_own: Sequence[SourceFile]
    restore: Callable[[Sequence[SourceFile]], Payload]


class LintTarget(NamedTuple):
    """What is linted. With --payload, `unchanged` gives the payload as it is without the component's files.

    `base` is that of the change. `release_origin` says how the release was found. `overridden` is the payload on the
    cluster that the overrides are of, if their file describes it. A cluster that is `installed` has only updates ahead
    of it. Each of the `bundles` has a payload of its own. It `leaves_out_files` if a run with no path would lint more.
    """

    payload: Payload
    inputs: Input
    release_index: Index | None
    notices: list[str]
    base: Side
    removals: Removals
    leaves_out_files: Callable[[], bool]
    unchanged: Callable[[], Payload] | None = None
    release_origin: str = ""
    overridden: Payload | None = None
    installed: bool = False
    cluster: ClusterObjects | None = None
    bundles: Sequence[LoadedBundle] = ()

    @property
    def component(self) -> str | None:
        if self.inputs.form != "component":
            return None
        return self.inputs.files[0].component if self.inputs.files else UNKNOWN_COMPONENT

    @property
    def payloads(self) -> list[Payload]:
        """The payload, unless only bundles are linted; and then that of each bundle."""
        of_bundles = [loaded.payload for loaded in self.bundles]
        return [self.payload, *of_bundles] if self.payload.files else of_bundles

    @property
    def own_files(self) -> list[SourceFile]:
        """The files that were given, with every variant of an operand's template."""
        variants = [file for file in self.payload.files if file.dialect.variant]
        return [*self.inputs.files, *variants, *(file for loaded in self.bundles for file in loaded.payload.files)]

    @property
    def component_known(self) -> bool:
        return self.component not in (None, UNKNOWN_COMPONENT)


def open_tree(config: Config, tree: Tree = DISK, more: Sequence[str] = (), announce: Announce | None = None) -> Tree:
    """The tree with the release images in it that the settings name, and any among `more`."""
    options = config.options
    names = (*options.sources, *more)
    return with_images(tree, names, options.registry, announce)


def load_target(
    config: Config,
    tree: Tree = DISK,
    progress: Progress | None = None,
    inputs: Input | None = None,
    like: LintTarget | None = None,
    with_history: bool = False,
) -> LintTarget:
    """Read everything that the settings name from `tree`. Raises LintError for input that cannot be linted.

    `inputs` stands in for the files that the settings' paths name. Clusters update from what they do in `like`.
    `with_history`, the change's base is read, and a component with no starts works out what clusters update from.
    """
    options = config.options
    inputs = _with_sources(inputs or read_everything(tree, options, config), config)
    notices = [*inputs.notices, *ignored_input_notices(inputs, config, tree)]
    inside = _host_payload(options.payload, inputs, tree)
    index = None
    if options.index_file is not None:
        index = read_index(options.index_file, tree)
    base = Side(None)
    if with_history:
        base = read_base(inputs, config, tree)
        inputs = with_changed_bundles(inputs, config, tree)

    chosen = pick_release(inside or inputs, config, index, tree, notices)
    sides = [inputs, inside] if inside else [inputs]
    release = learn_release(chosen.release, sides, index, tree, config.decoded_files, notices)
    chosen = chosen._replace(release=release)
    builder = PayloadBuilder(release, index or shipped_index(release.name), config.decoded_files, progress)
    host = builder.owned(inside.files) if inside else []
    finder = StartFinder(config, tree, chosen, like.payload.cvo.starts if like else None, searches=with_history)
    if inputs.has_only_bundles:
        placed = PlacedComponent(lambda more: builder.load([]), NO_COMPONENT)
    elif inputs.form == "component":
        _check_component_name(options.component)
        loader = ComponentLoader(builder, config, inputs, comparable_files(base.inputs, inputs, config), host)
        placed = loader.place(finder.released_objects(inputs))
        past_operands = builder.manifests_in(builder.decoded(changed_operands(base.inputs, inputs)))
        placed = placed._replace(facts=placed.facts._replace(past_operands=past_operands))
    else:
        owned = builder.owned(inputs.files)
        placed = PlacedComponent(lambda more: builder.full_payload(owned), NO_COMPONENT)
    contents = placed.load(())
    inputs = inputs._replace(files=contents.files[: len(inputs.files)])
    previous = finder.starts(inputs, placed.facts.listed_as, notices)
    cluster = _read_cluster(options, tree, notices)
    overrides, of_overrides = _read_overrides(options, cluster, tree, notices)

    def build(contents: Contents, cluster: ClusterObjects | None, notices: list[str]) -> Payload:
        solver = Solver(release, contents.gates)
        if cluster:
            solver = narrowed(solver, cluster, builder.index, [*contents.loaded.manifests, *contents.around], notices)
        return Payload(
            solver,
            contents.files,
            contents.loaded,
            contents.around,
            contents.is_full_payload,
            overrides=overrides,
            starts=previous,
            existed_before=existed_before(release, previous),
            component=placed.facts,
        )

    payload = build(contents, cluster, notices)
    if not payload.manifests and not payload.broken_files and any(file.loaded for file in inputs.files):
        raise LintError(f"{inputs.root}: no manifests found: its files are empty")
    removals = Removals(placed.changed, placed.presumed_own, lambda files: build(placed.load(files), cluster, []))
    is_partial = partial(leaves_out_files, inputs, config, tree)
    target = LintTarget(
        payload, inputs, builder.index, notices, base, removals, is_partial, release_origin=_origin_of(chosen.clue)
    )
    if inputs.bundles:
        bundles = _load_bundles(BundleLoader(config, tree, chosen, builder.index, notices), target, like, with_history)
        target = target._replace(bundles=bundles)
    if host:
        target = target._replace(unchanged=lambda: build(builder.full_payload(host), cluster, []))
    if cluster:
        target = target._replace(installed=cluster.is_installed, cluster=cluster)
    elif of_overrides:
        target = target._replace(overridden=build(contents, of_overrides, notices))
    return target


def _load_bundles(
    loader: BundleLoader, target: LintTarget, like: LintTarget | None, searches: bool
) -> list[LoadedBundle]:
    if like:
        return loader.load_like(target.inputs.bundles, like.bundles)
    is_previous_used = any(start.source == "named" for start in target.payload.cvo.starts)
    return loader.load(target.inputs.bundles, searches, is_previous_used)


def _origin_of(clue: Clue) -> str:
    if clue.is_default:
        return "the newest known"
    return f"from {clue.origin}" if clue.origin else ""


def _check_component_name(name: str | None) -> None:
    if name is not None and not re.fullmatch(COMPONENT_NAME, name):
        raise LintError(f'--component: "{name}" is not the name of an image in a release')


def _with_sources(inputs: Input, config: Config) -> Input:
    """The input, with what the config says that each of a component's files is generated from."""
    if inputs.form != "component":
        return inputs
    return inputs._replace(files=[file.replace(generated_from=config.source_of(file.path)) for file in inputs.files])


def _read_cluster(options: Options, tree: Tree, notices: list[str]) -> ClusterObjects | None:
    if options.cluster is not None:
        return read_cluster(options.cluster, tree, notices)
    if options.install_config is not None:
        return read_install_config(options.install_config, tree)
    return None


def _read_overrides(
    options: Options, cluster: ClusterObjects | None, tree: Tree, notices: list[str]
) -> tuple[list[Override] | None, ClusterObjects | None]:
    """The overrides; and their cluster, if they come in a ClusterVersion that names its capabilities."""
    if options.overrides is None:
        if cluster and cluster.is_running:
            return read_overrides(cluster.main), None
        return None, None
    file = read_settings(options.overrides, tree)
    overrides, root = read_overrides(first_document(file).at()), cluster_version_in(file)
    notices += [notice for override in overrides for notice in stray_keys(override.at, FIELDS)]
    if not overrides:
        notices.append(f"{options.overrides} holds no overrides")
    if cluster and cluster.is_running and cluster.main["spec"]["overrides"]:
        notices.append("--overrides is used in place of the cluster's own")
    if root is None:
        return overrides, None
    notices += ignored_settings(root)
    if any("capabilities" in root[part] for part in ("spec", "status")):
        return overrides, ClusterObjects(root)
    return overrides, None


def _host_payload(path: str | None, inputs: Input, tree: Tree) -> Input | None:
    if path is None:
        return None
    if inputs.has_only_bundles:
        raise LintError(f"--payload goes with a component's directory, and {inputs.root} has only bundles")
    if inputs.form != "component":
        raise LintError(f"--payload goes with a component's directory, and {inputs.root} is a payload itself")
    host = read_input(tree, [path], (), "")
    if host.form == "component" or not tree.is_directory(path):
        raise LintError(f"--payload: {path} is neither an extracted payload (no {RELEASE_METADATA}) nor an image root")
    return host


def load_side(side: Side, like: LintTarget, config: Config, tree: Tree) -> LintTarget | None:
    """The other side of a comparison, with the settings of the first. A payload keeps its own release."""
    if side.inputs is None:
        return None
    options = config.options
    if side.inputs.form == "component":
        options = options._replace(release=like.payload.release.version)
        if like.component_known:
            options = options._replace(component=like.component)
    else:
        options = options._replace(payload=None)
        if side.release:
            options = options._replace(release=None)
    other = copy(config)
    other.options = options
    return load_target(other, tree, inputs=side.inputs, like=like)
