"""From paths to files: recognises a payload, an image root or a component, and names files as oc would."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.bundles import Bundle
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.origin import SOURCE
from payload_lint.read.files.path_specs import PathSpec, listed_files
from payload_lint.read.files.repository.discovery import Build, discover
from payload_lint.read.files.repository.operands import Operands
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES, RELEASE_METADATA, SourceFile
from payload_lint.read.files.tree import Tree, join

Form = Literal["payload", "image root", "component"]


class NoManifests(LintError):
    """There is nothing to lint. The `notices` say what was passed over."""

    def __init__(self, message: str, notices: tuple[str, ...] = ()) -> None:
        super().__init__("\n  ".join([message, *notices]))
        self.notices = notices


class Input(NamedTuple):
    """The files to lint. `named` holds the paths of those that the user singled out, if any were.

    `dockerfile` is the one that chose the files, and `notices` say what was passed over or not understood. The files
    are `listed` if a config or a Dockerfile chose them.
    """

    form: Form
    root: str
    files: list[SourceFile]
    named: frozenset[str] | None = None
    dockerfile: str = ""
    notices: tuple[str, ...] = ()
    listed: bool = False
    build: Build = Build()
    operand_places: tuple[str, ...] = ()
    operands_left_out: tuple[str, ...] = ()
    count_without_object: int = 0
    bundles: Sequence[Bundle] = ()
    bundles_left_out: Sequence[str] = ()

    @property
    def has_only_bundles(self) -> bool:
        return bool(self.bundles) and not self.files

    @property
    def all_files(self) -> list[SourceFile]:
        """The `files`, which are the CVO's and the operands, and then those of the bundles."""
        return [*self.files, *(file for bundle in self.bundles for file in bundle.files)]

    @property
    def declared(self) -> bool:
        """Whether a config or a Dockerfile says that the files are all that ships."""
        return self.listed and not self.build.unfollowed

    def with_operands(self, operands: Operands) -> "Input":
        """The operands come after the CVO's files, and count as singled out if any of those are."""
        named = self.named
        if named is not None:
            named |= {file.path for file in operands.files}
        files = [*self.files, *operands.files]
        return self._replace(
            files=files,
            named=named,
            operand_places=operands.places,
            operands_left_out=operands.left_out,
            count_without_object=operands.count_without_object,
        )


def read_input(
    tree: Tree, arguments: Sequence[str], specs: Sequence[PathSpec], base: str, lenient: bool = False
) -> Input:
    """Read what the arguments name; with none, what `specs` name, or else what the repository at `base` ships.

    If `lenient`, a path that does not exist is skipped.
    """
    if not arguments and not specs:
        return _read_shipped(tree, base)
    present = _existing(tree, arguments, lenient)
    directories = _directories_of(tree, present)
    payloads = [directory for directory in directories if form_of(tree, directory) != "component"]
    if not payloads:
        result = _component(tree, directories, listed_files(tree, specs, lenient or bool(arguments)), base)
    elif len(directories) == 1:
        result = _full_payload(tree, payloads[0])
    else:
        raise LintError(f"{payloads[0]}: a payload cannot be linted with other paths; use --payload for a component")

    if not any(map(_is_worth_linting, result.files)):
        where = ", ".join(arguments) or "the config's paths"
        raise NoManifests(f"{where}: no manifests found (no {', '.join(EXTENSIONS)} file at the top level)")
    if not arguments or (payloads and tree.is_directory(present[0])):
        return result
    named = files_among(result.files, present)
    if not named and not lenient:
        raise LintError(f"{arguments[0]}: the config's paths leave it out")
    if len(named) == len(result.files):
        return result
    return result._replace(named=named)


def _existing(tree: Tree, paths: Sequence[str], lenient: bool) -> list[str]:
    present = []
    for path in paths:
        if tree.is_directory(path) or tree.is_file(path):
            present.append(path)
        elif lenient:
            continue
        elif tree.exists(path):
            raise LintError(f"{path}: not a regular file or a directory")
        else:
            raise LintError(f"{path}: no such file or directory")
    return present


def _directories_of(tree: Tree, paths: list[str]) -> list[str]:
    """Each path that is a directory, and the directory of each that is a file, without repeats."""
    directories = {}
    for path in paths:
        if not tree.is_directory(path):
            path = os.path.dirname(path)
        directories[os.path.abspath(path)] = path
    return list(directories.values())


def _component(tree: Tree, directories: list[str], configured: dict[str, str], base: str) -> Input:
    """The `configured` files, by path and shipped name, if they cover the directories; or else the directories."""
    homes = {os.path.dirname(os.path.abspath(path)) for path in configured}
    is_listed = homes.issuperset(map(os.path.abspath, directories))
    names = configured
    if not is_listed:
        names = {path: os.path.basename(path) for directory in directories for path in tree.files(directory)}
    files = [tree.read(path).replace(name=name, origin=SOURCE) for path, name in names.items()]
    root = next(iter(directories), base)
    return Input("component", root or ".", files, listed=is_listed)


def _is_worth_linting(file: SourceFile) -> bool:
    """Shipping nothing but image-references is how an image with no operator gets into a release."""
    return file.loaded or (file.origin.is_source and file.name == IMAGE_REFERENCES)


def files_among(files: list[SourceFile], paths: list[str]) -> frozenset[str]:
    """The paths of the files that some paths name, by themselves or by their directory."""
    wanted = set(map(os.path.abspath, paths))
    named = set()
    for file in files:
        path = os.path.abspath(file.path)
        if path in wanted or os.path.dirname(path) in wanted:
            named.add(file.path)
    return frozenset(named)


def _read_shipped(tree: Tree, base: str) -> Input:
    """From a directory that ships nothing, the top of its repository is tried."""
    if form_of(tree, base) != "component":
        return read_input(tree, [base or "."], (), base)
    roots = [base]
    top = repository_root(base or ".")
    if top:
        roots.append(os.path.relpath(top))
    for root in roots:
        specs, dockerfile, notices, build = discover(tree, root)
        if dockerfile:
            return read_input(tree, (), specs, root)._replace(dockerfile=dockerfile, notices=notices, build=build)
        if specs:
            return read_input(tree, [join(root, specs[0].pattern)], (), root)._replace(notices=notices)
        if notices:
            raise NoManifests("no manifests found for the CVO; name a path", notices)
    raise NoManifests(
        "no manifests found: no Dockerfile copies any to /manifests, and there are none in manifests/ or install/;"
        " name a path"
    )


def as_shipped(files: Sequence[SourceFile], component: str) -> list[SourceFile]:
    """A component's files, under the names that `oc adm release new` gives them."""
    names: dict[SourceFile, str] = {}
    taken: set[str] = set()
    for file in sorted(files, key=lambda file: file.name):
        if file.name == IMAGE_REFERENCES or file.origin.is_cvos_own or file.origin.is_operand:
            continue
        name = file.name if file.name.startswith("0000_") else f"0000_50_{component}_{file.name}"
        (stem, extension), count = os.path.splitext(name), 1
        while name in taken:
            count += 1
            name = f"{stem}_{count}{extension}"
        taken.add(name)
        names[file] = name
    return [file.replace(component=component, name=names.get(file, file.name)) for file in files]


def form_of(tree: Tree, directory: str) -> Form:
    if tree.is_file(join(directory, RELEASE_METADATA)):
        return "payload"
    if all(tree.is_directory(join(directory, name)) for name in ("manifests", "release-manifests")):
        return "image root"
    return "component"


def _full_payload(tree: Tree, root: str) -> Input:
    if form_of(tree, root) == "payload":
        return Input("payload", root or ".", [tree.read(path) for path in tree.files(root)])
    own = [
        tree.read(path).as_cvos_own()
        for path in tree.files(join(root, "manifests"))
        if os.path.basename(path) != IMAGE_REFERENCES
    ]
    return Input("image root", root, own + [tree.read(path) for path in tree.files(join(root, "release-manifests"))])
