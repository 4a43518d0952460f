"""From the settings to what is linted: the files, the release and the optional inputs."""

import re
from collections.abc import Callable
from typing import NamedTuple

from payload_lint.config.cluster import from_install_config
from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.component import UNKNOWN_COMPONENT
from payload_lint.loader.payload_builder import PayloadBuilder
from payload_lint.loader.previous import existed_before, load_previous
from payload_lint.loader.release_choice import pick_release
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.index.indexing import indexed_gates
from payload_lint.model.manifest.field import first_document
from payload_lint.model.manifest.overrides import read_overrides
from payload_lint.model.payload import Payload
from payload_lint.read.files.inputs import Input, read_input
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.source import RELEASE_METADATA, Overlay
from payload_lint.read.files.tree import Disk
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


def load_target(config: Config, overlay: Overlay | None = None, progress: Progress | None = None) -> LintTarget:
    """Read everything that the settings name. Raises LintError for input that cannot be linted."""
    options, disk = config.options, Disk(overlay)
    notices: list[str] = []
    if options.component is not None and not _COMPONENT_NAME.fullmatch(options.component):
        raise LintError(f'--component: "{options.component}" is not the name of an image in a release')
    given = read_input(disk, options.paths, config.paths, config.base)
    inside = _host_payload(options.payload, given, disk) if options.payload is not None else None
    index = read_index(options.index_file) if options.index_file is not None else None

    release = pick_release(inside or given, config, index, notices)
    builder = PayloadBuilder(release, index or shipped_index(release.name), progress)
    if given.form == "component":
        payload = builder.component(given, options.component, inside)
    else:
        payload = builder.whole(given)
    if not payload.manifests and not payload.broken_files:
        raise LintError(f"{given.root}: no manifests found: its files are empty")

    overrides = previous = None
    if options.overrides is not None:
        overrides = read_overrides(first_document(read_settings(options.overrides, overlay)))
    if options.previous is not None:
        previous = load_previous(options.previous, given, config, release, notices)

    def equipped(target: Payload) -> Payload:
        target.solver = _narrowed(target.solver, options.install_config, builder.index)
        target.overrides, target.previous = overrides, previous
        target.existed_before = existed_before(release, previous)
        return target

    unchanged = (lambda: equipped(builder.whole(inside))) if inside else None
    return LintTarget(equipped(payload), given, builder.index, notices, unchanged)


def _host_payload(path: str, given: Input, disk: Disk) -> Input:
    if given.form != "component":
        raise LintError(f"--payload goes with a component's directory, and {given.root} is a payload itself")
    host = read_input(disk, [path], (), "")
    if host.form == "component" or not disk.is_directory(path):
        raise LintError(f"--payload: {path} is neither an extracted payload (no {RELEASE_METADATA}) nor an image root")
    return host


def _narrowed(solver: Solver, install_config: str | None, index: Index | None) -> Solver:
    """An extract made with --included has no gate table, so the index's then says which gates the cluster has."""
    if install_config is None:
        return solver
    informed = solver if solver.gates.known or not index else Solver(solver.release, indexed_gates(index))
    return Solver(solver.release, informed.gates, from_install_config(install_config, informed))
