"""From the settings to what is linted: picks the release, and brings in the optional inputs."""

import os
import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from payload_lint.engine.assembly import Assembler
from payload_lint.engine.clusters import from_install_config
from payload_lint.engine.config import Config
from payload_lint.engine.surroundings import UNKNOWN_COMPONENT
from payload_lint.errors import LintError
from payload_lint.model.field import Identity, Source, first_document
from payload_lint.model.indexing import identity_of, indexed_gates, indexed_manifests
from payload_lint.model.manifest import CRD
from payload_lint.model.needs import provided_by
from payload_lint.model.overrides import read_overrides
from payload_lint.model.payload import Payload, Previous
from payload_lint.model.space import Space
from payload_lint.parallel import Progress
from payload_lint.read.decode import decode
from payload_lint.read.git import GitTree, current_branch
from payload_lint.read.inputs import Input, read_input
from payload_lint.read.settings import read_settings
from payload_lint.read.source import RELEASE_METADATA, Overlay
from payload_lint.read.tree import Disk, Tree
from payload_lint.release.facts import Release, known_releases, minor_of, nearest_release
from payload_lint.release.index import Index, read_index, shipped_index
from payload_lint.words import counted

_COMPONENT_NAME = re.compile(r"[a-zA-Z0-9][a-zA-Z0-9._-]*")


class Subject(NamedTuple):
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


def load_subject(config: Config, overlay: Overlay | None = None, progress: Progress | None = None) -> Subject:
    """Read everything that the settings name. Raises LintError for input that cannot be linted."""
    options, disk = config.options, Disk(overlay)
    notices: list[str] = []
    if options.component is not None and not _COMPONENT_NAME.fullmatch(options.component):
        raise LintError(f'--component: "{options.component}" is not the name of an image in a release')
    given = read_input(disk, options.paths, config.paths, config.base)
    inside = _host_payload(options.payload, given, disk) if options.payload is not None else None
    index = read_index(options.index_file) if options.index_file is not None else None

    version = options.release
    if version is None:
        branch = _in_branch(current_branch(given.root)) if given.form == "component" else None
        version = _stated_version(inside or given) or (index and index.release) or branch or known_releases()[-1]
    release = _release(version, config, notices)
    if (stated := _stated_version(inside or given)) and nearest_release(stated) != release.name:
        notices.append(f"the payload is of release {stated}, but is linted as {release}, as was asked")
    if index and index.release != release.name:
        notices.append(f"{options.index_file} is an index of {index.release}, but the release is {release}")
    assembler = Assembler(release, index or shipped_index(release.name), progress)
    payload = (
        assembler.component(given, options.component, inside) if given.form == "component" else assembler.whole(given)
    )
    if not payload.manifests and not payload.rejected and not any(f.decoded.problems for f in given.files if f.loaded):
        raise LintError(f"{given.root}: no manifests found: its files are empty")

    def equip(target: Payload) -> Payload:
        target.space, target.overrides = _narrowed(target.space, options.install_config, assembler.index), overrides
        target.previous, target.existed_before = previous, _existed_before(release, previous)
        return target

    subject = Subject(payload, given, assembler.index, notices)
    overrides = previous = None
    if options.overrides is not None:
        overrides = read_overrides(first_document(read_settings(options.overrides, overlay)))
    if options.previous is not None:
        previous = _previous(options.previous, subject, config, assembler)
    equip(payload)
    return subject._replace(unchanged=(lambda: equip(assembler.whole(inside))) if inside else None)


def _release(version: str, config: Config, notices: list[str]) -> Release:
    try:
        name = nearest_release(version)
    except LintError as error:
        raise LintError(f"--release: {error}") from None
    minor = minor_of(version) or name
    if minor != name:
        notices.append(f"release {minor} is not known to this version of payload-lint; linting it as {name}")
    return Release(name, config.declared, major=int(minor.split(".")[0]))


def _stated_version(given: Input) -> str | None:
    for file in given.files:
        if file.name == RELEASE_METADATA:
            for document in decode(file.data).documents:
                return minor_of(Source(file, 0, document.value)["version"].text)
    return None


def _in_branch(name: str | None) -> str | None:
    match = re.search(r"(?:^|/)release-([0-9]{1,4}\.[0-9]{1,4})$", name or "")
    return match[1] if match else None


def _host_payload(path: str, given: Input, disk: Disk) -> Input:
    if given.form != "component":
        raise LintError(f"--payload goes with a component's directory, and {given.root} is a payload itself")
    host = read_input(disk, [path], (), "")
    if host.form == "component" or not disk.is_directory(path):
        raise LintError(f"--payload: {path} is neither an extracted payload (no {RELEASE_METADATA}) nor an image root")
    return host


def _narrowed(space: Space, install_config: str | None, index: Index | None) -> Space:
    """An extract made with --included has no gate table, so the index's then says which gates the cluster has."""
    if install_config is None:
        return space
    informed = space if space.gates.known or not index else Space(space.release, indexed_gates(index))
    return Space(space.release, informed.gates, from_install_config(install_config, informed))


def _previous(where: str, subject: Subject, config: Config, current: Assembler) -> Previous:
    tree: Tree
    if os.path.isdir(where):
        given = read_input(Disk(), [where], (), "")
        version = _stated_version(given)
    else:
        tree = GitTree(subject.given.root, where)
        try:
            given = read_input(tree, config.options.paths, config.paths, config.base, lenient=True)
        except LintError as error:
            raise LintError(f"--previous: at {where}: {error}") from None
        version = _stated_version(given) or _in_branch(where)
    release = Release(nearest_release(version)) if version else current.release
    assembler = Assembler(release, None)
    if given.form != "component":
        payload = assembler.whole(given)
    elif subject.component:
        payload = assembler.component(given, subject.component)
    else:
        raise LintError(f"--previous: {where} is not a payload (no {RELEASE_METADATA}), but what is linted is one")
    if broken := [f.path for f in given.files if f.loaded and f.decoded.problems] + [
        r.at.source.file.path for r in payload.rejected
    ]:
        subject.notices.append(
            f"--previous: {counted(len(set(broken)), 'file')} did not load in full, such as {broken[0]}"
        )
    if given.form != "component" and subject.component == UNKNOWN_COMPONENT:
        subject.notices.append("--previous is a whole payload; give --component to learn what this component dropped")
    return Previous(payload, same_minor=release.name == current.release.name if version else None)


def _existed_before(release: Release, previous: Previous | None) -> Callable[[Identity], bool]:
    """Judged by --previous, and for namespaces and kinds outside it, by the index of the release before."""

    @cache
    def indexed() -> set[Identity] | None:
        earlier = release if previous and previous.same_minor else release.previous
        if not earlier or not (index := shipped_index(earlier.name)):
            return None
        manifests = indexed_manifests(index, lambda _, entry: identity_of(entry).kind in (CRD, "Namespace"))
        return {target for manifest in manifests for target in provided_by(manifest)}

    def existed(target: Identity) -> bool:
        if previous and previous.payload.supply.providers(target):
            return True
        if previous and previous.payload.complete:
            return False
        if target.name and target.kind != "Namespace":
            return previous is None
        return (known := indexed()) is None or target in known

    return existed
