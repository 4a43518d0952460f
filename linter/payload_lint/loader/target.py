"""From the settings to what is linted: the files, the release and the optional inputs."""

import re
from collections.abc import Callable
from typing import NamedTuple

from payload_lint.config.cluster import from_install_config
from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.payload_builder import Contents, PayloadBuilder
from payload_lint.loader.previous import existed_before, load_previous
from payload_lint.loader.release_choice import pick_release
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.index.entries import indexed_gates
from payload_lint.model.manifest.field import first_document
from payload_lint.model.manifest.manifest import UNKNOWN_COMPONENT
from payload_lint.model.manifest.overrides import read_overrides
from payload_lint.model.payload import Payload
from payload_lint.read.files.inputs import Input, read_input
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.source import RELEASE_METADATA, SourceFile
from payload_lint.read.files.tree import DISK, Tree
from payload_lint.release.index import Index, read_index, shipped_index
from payload_lint.util.parallel import Progress

_COMPONENT_NAME = re.compile(r"[a-zA-Z0-9][a-zA-Z0-9._-]*")


class LintTarget(NamedTuple):
    """What is linted. With --payload, `unchanged` gives the payload as it is without the component's files."""

    payload: Payload
    given: Input
    release_index: Index | None
    notices: list[str]
    unchanged: Callable[[], Payload] | None = None

    @property
    def component(self) -> str | None:
        return self.given.files[0].component if self.given.form == "component" else None

    @property
    def component_known(self) -> bool:
        return self.component not in (None, UNKNOWN_COMPONENT)


def load_target(config: Config, tree: Tree = DISK, progress: Progress | None = None) -> LintTarget:
    """Read everything that the settings name from `tree`. Raises LintError for input that cannot be linted."""
    options = config.options
    notices: list[str] = []
    if options.component is not None and not _COMPONENT_NAME.fullmatch(options.component):
        raise LintError(f'--component: "{options.component}" is not the name of an image in a release')
    given = read_input(tree, options.paths, config.paths, config.base)
    inside = _host_payload(options.payload, given, tree) if options.payload is not None else None
    index = read_index(options.index_file, tree) if options.index_file is not None else None

    release = pick_release(inside or given, config, index, notices)
    builder = PayloadBuilder(release, index or shipped_index(release.name), progress)
    host = builder.owned(inside.files) if inside else None
    if given.form == "component":
        contents = builder.component(given.files, options.component, host)
    else:
        contents = builder.whole(builder.owned(given.files))
    given = given._replace(files=contents.files[: len(given.files)])

    overrides = previous = None
    if options.overrides is not None:
        overrides = read_overrides(first_document(read_settings(options.overrides, tree)))
    if options.previous is not None:
        previous = load_previous(options.previous, tree, given, config, release, notices)
    cluster = read_settings(options.install_config, tree) if options.install_config is not None else None

    def build(contents: Contents) -> Payload:
        solver = Solver(release, contents.gates)
        return Payload(
            _narrowed(solver, cluster, builder.index) if cluster else solver,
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

    payload = build(contents)
    if not payload.manifests and not payload.broken_files:
        raise LintError(f"{given.root}: no manifests found: its files are empty")
    return LintTarget(payload, given, builder.index, notices, (lambda: build(builder.whole(host))) if host else None)


def _host_payload(path: str, given: Input, tree: Tree) -> Input:
    if given.form != "component":
        raise LintError(f"--payload goes with a component's directory, and {given.root} is a payload itself")
    host = read_input(tree, [path], (), "")
    if host.form == "component" or not tree.is_directory(path):
        raise LintError(f"--payload: {path} is neither an extracted payload (no {RELEASE_METADATA}) nor an image root")
    return host


def _narrowed(solver: Solver, install_config: SourceFile, index: Index | None) -> Solver:
    """A solver for one cluster. An extract made with --included has no gate table, so the index's is used."""
    informed = solver if solver.gates.known or not index else Solver(solver.release, indexed_gates(index))
    return Solver(solver.release, informed.gates, from_install_config(install_config, informed))
