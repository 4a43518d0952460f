"""From the settings to what is linted: the files, the release and the optional inputs."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from typing import NamedTuple

from payload_lint.config.cluster import stray_keys
from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.config.running_cluster import ClusterObjects, ignored_settings
from payload_lint.errors import LintError
from payload_lint.loader.one_cluster import cluster_version_in, narrowed, read_cluster, read_install_config
from payload_lint.loader.payload_builder import Contents, PayloadBuilder
from payload_lint.loader.previous import existed_before, load_previous
from payload_lint.loader.release_choice import pick_release
from payload_lint.loader.sides import Side
from payload_lint.loader.unused import passed_over
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.field import first_document
from payload_lint.model.manifest.manifest import UNKNOWN_COMPONENT
from payload_lint.model.manifest.overrides import FIELDS, Override, read_overrides
from payload_lint.model.payload import Payload
from payload_lint.read.files.image import Access, Announce, with_images
from payload_lint.read.files.inputs import Input, read_input
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.source import RELEASE_METADATA
from payload_lint.read.files.tree import DISK, Tree
from payload_lint.release.index import Index, read_index, shipped_index
from payload_lint.util.parallel import Progress

_COMPONENT_NAME = re.compile(r"[a-zA-Z0-9][a-zA-Z0-9._-]*")


class LintTarget(NamedTuple):
    """What is linted. With --payload, `unchanged` gives the payload as it is without the component's files.

    `release_origin` says how the release was found. `overridden` is the payload on the cluster that the overrides are
    of, if their file describes it. A cluster that is `installed` has only updates ahead of it.
    """

    payload: Payload
    given: Input
    release_index: Index | None
    notices: list[str]
    unchanged: Callable[[], Payload] | None = None
    release_origin: str = ""
    overridden: Payload | None = None
    installed: bool = False

    @property
    def component(self) -> str | None:
        return self.given.files[0].component if self.given.form == "component" else None

    @property
    def component_known(self) -> bool:
        return self.component not in (None, UNKNOWN_COMPONENT)


def open_tree(config: Config, tree: Tree = DISK, more: Sequence[str] = (), announce: Announce | None = None) -> Tree:
    """The tree with the release images in it that the settings name, and any among `more`."""
    options = config.options
    names = (*options.sources, *more)
    return with_images(tree, names, Access(options.registry_config, options.insecure), announce)


def load_target(
    config: Config, tree: Tree = DISK, progress: Progress | None = None, given: Input | None = None
) -> LintTarget:
    """Read everything that the settings name from `tree`. Raises LintError for input that cannot be linted.

    `given` stands in for the files that the settings' paths name.
    """
    options = config.options
    if options.component is not None and not _COMPONENT_NAME.fullmatch(options.component):
        raise LintError(f'--component: "{options.component}" is not the name of an image in a release')
    given = given or read_input(tree, options.paths, config.paths, config.base)
    if given.form == "component":
        given = given._replace(files=[file.replace(generated_from=config.source_of(file.path)) for file in given.files])
    notices = [*given.notices, *passed_over(given, config, tree)]
    inside = _host_payload(options.payload, given, tree) if options.payload is not None else None
    index = read_index(options.index_file, tree) if options.index_file is not None else None

    release, origin = pick_release(inside or given, config, index, tree, notices)
    builder = PayloadBuilder(release, index or shipped_index(release.name), progress, config.cache)
    host = builder.owned(inside.files) if inside else None
    if given.form == "component":
        contents = builder.component(given.files, options.component, host, given.declared)
    else:
        contents = builder.whole(builder.owned(given.files))
    given = given._replace(files=contents.files[: len(given.files)])

    previous = None
    if options.previous is not None:
        previous = load_previous(options.previous, tree, given, config, release, notices)
    cluster = _read_cluster(options, tree, notices)
    overrides, of_overrides = _read_overrides(options, cluster, tree, notices)

    def build(contents: Contents, cluster: ClusterObjects | None, notices: list[str]) -> Payload:
        solver = Solver(release, contents.gates)
        return Payload(
            narrowed(solver, cluster, builder.index, notices) if cluster else solver,
            contents.files,
            contents.loaded,
            contents.around,
            contents.complete,
            overrides=overrides,
            previous=previous,
            existed_before=existed_before(release, previous),
            whole=contents.whole,
            dropped=contents.dropped,
        )

    payload = build(contents, cluster, notices)
    if not payload.manifests and not payload.broken_files and any(file.loaded for file in given.files):
        raise LintError(f"{given.root}: no manifests found: its files are empty")
    return LintTarget(
        payload,
        given,
        builder.index,
        notices,
        (lambda: build(builder.whole(host), cluster, [])) if host else None,
        origin,
        build(contents, of_overrides, notices) if of_overrides and not cluster else None,
        installed=cluster is not None and cluster.is_installed,
    )


def _read_cluster(options: Options, tree: Tree, notices: list[str]) -> ClusterObjects | None:
    if options.cluster is not None:
        return read_cluster(options.cluster, tree, notices)
    return read_install_config(options.install_config, tree) if options.install_config is not None else None


def _read_overrides(
    options: Options, cluster: ClusterObjects | None, tree: Tree, notices: list[str]
) -> tuple[list[Override] | None, ClusterObjects | None]:
    """The overrides; and their cluster, if they come in a ClusterVersion that names its capabilities."""
    if options.overrides is None:
        return (read_overrides(cluster.main) if cluster and cluster.is_running else None), None
    file = read_settings(options.overrides, tree)
    overrides, root = read_overrides(first_document(file).at()), cluster_version_in(file)
    notices += [notice for override in overrides for notice in stray_keys(override.at, FIELDS)]
    notices += [] if overrides else [f"{options.overrides} holds no overrides"]
    if cluster and cluster.is_running and cluster.main["spec"]["overrides"]:
        notices.append("--overrides is used in place of the cluster's own")
    if root is None:
        return overrides, None
    notices += ignored_settings(root)
    described = any("capabilities" in root[part] for part in ("spec", "status"))
    return overrides, ClusterObjects(root) if described else None


def _host_payload(path: str, given: Input, tree: Tree) -> Input:
    if given.form != "component":
        raise LintError(f"--payload goes with a component's directory, and {given.root} is a payload itself")
    host = read_input(tree, [path], (), "")
    if host.form == "component" or not tree.is_directory(path):
        raise LintError(f"--payload: {path} is neither an extracted payload (no {RELEASE_METADATA}) nor an image root")
    return host


def load_side(side: Side, like: LintTarget, config: Config, tree: Tree) -> LintTarget | None:
    """The other side of a comparison, with the settings of the first. A payload keeps its own release."""
    if side.given is None:
        return None
    other = copy(config)
    if side.given.form == "component":
        name = like.component if like.component_known else config.options.component
        other.options = config.options._replace(release=like.payload.release.name, component=name)
    else:
        other.options = config.options._replace(payload=None, release=None if side.release else config.options.release)
    return load_target(other, tree, given=side.given)
