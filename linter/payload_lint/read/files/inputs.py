"""From paths to files: recognises a payload, an image root or a component, and names files as oc would."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.discovery import discover
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.path_specs import PathSpec, listed_files
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES, RELEASE_METADATA, SourceFile
from payload_lint.read.files.tree import Tree, join

Form = Literal["payload", "image root", "component"]


class NoManifests(LintError):
    """There is nothing to lint."""


class Input(NamedTuple):
    """The files to lint. `named` holds the paths of those that the user singled out, if any were.

    `dockerfile` is the one that chose the files, and `notices` say what was passed over or not understood. The files
    are `declared` if a config or a Dockerfile says that they are all that ships.
    """

    form: Form
    root: str
    files: list[SourceFile]
    named: frozenset[str] | None = None
    dockerfile: str = ""
    notices: tuple[str, ...] = ()
    declared: bool = False


def read_input(
    tree: Tree, arguments: Sequence[str], specs: Sequence[PathSpec], base: str, lenient: bool = False
) -> Input:
    """Read what the arguments name; with none, what `specs` name, or else what the repository at `base` ships.

    If `lenient`, a path that does not exist is skipped.
    """
    if not arguments and not specs:
        return _read_shipped(tree, base)
    present = [path for path in arguments if tree.is_directory(path) or tree.is_file(path)]
    if not lenient and (absent := [path for path in arguments if path not in present]):
        cause = "not a regular file or a directory" if tree.exists(absent[0]) else "no such file or directory"
        raise LintError(f"{absent[0]}: {cause}")
    directories = _distinct([path if tree.is_directory(path) else os.path.dirname(path) for path in present])

    if wholes := [directory for directory in directories if form_of(tree, directory) != "component"]:
        if len(directories) > 1:
            raise LintError(f"{wholes[0]}: a payload cannot be linted with other paths; use --payload for a component")
        result = _whole(tree, wholes[0])
    else:
        listed = listed_files(tree, specs, lenient or bool(arguments))
        homes = {os.path.dirname(os.path.abspath(path)) for path in listed}
        if not (declared := homes.issuperset(map(os.path.abspath, directories))):
            listed = {path: os.path.basename(path) for directory in directories for path in tree.files(directory)}
        files = [tree.read(path).replace(name=name, in_repo=True) for path, name in listed.items()]
        result = Input("component", (directories or [base])[0] or ".", files, declared=declared)

    # Shipping nothing but image-references is how an image with no operator gets into a release.
    if not any(file.loaded or (file.in_repo and file.name == IMAGE_REFERENCES) for file in result.files):
        where = ", ".join(arguments) or "the config's paths"
        raise NoManifests(f"{where}: no manifests found (no {', '.join(EXTENSIONS)} file at the top level)")
    if not arguments or (result.form != "component" and tree.is_directory(present[0])):
        return result
    named = set(map(os.path.abspath, present))
    paths = {file.path: os.path.abspath(file.path) for file in result.files}
    chosen = frozenset(file for file, path in paths.items() if path in named or os.path.dirname(path) in named)
    if not chosen and not lenient:
        raise LintError(f"{arguments[0]}: the config's paths leave it out")
    return result if len(chosen) == len(result.files) else result._replace(named=chosen)


def _read_shipped(tree: Tree, base: str) -> Input:
    """From a directory that ships nothing, the top of its repository is tried."""
    if form_of(tree, base) != "component":
        return read_input(tree, [base or "."], (), base)
    top = repository_root(base or ".")
    for root in (base, *([os.path.relpath(top)] if top else [])):
        specs, dockerfile, notices = discover(tree, root)
        if dockerfile:
            return read_input(tree, (), specs, root)._replace(dockerfile=dockerfile, notices=notices)
        if specs:
            return read_input(tree, [join(root, specs[0].pattern)], (), root)._replace(notices=notices)
    raise NoManifests(
        "no manifests found: no Dockerfile copies any to /manifests, and there are none in manifests/ or install/;"
        " name a path"
    )


def as_shipped(files: Sequence[SourceFile], component: str) -> list[SourceFile]:
    """A component's files, under the names that `oc adm release new` gives them."""
    names: dict[SourceFile, str] = {}
    taken: set[str] = set()
    for file in sorted(files, key=lambda file: file.name):
        if file.name == IMAGE_REFERENCES or file.from_cvo:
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
    both = all(tree.is_directory(join(directory, name)) for name in ("manifests", "release-manifests"))
    return "image root" if both else "component"


def _whole(tree: Tree, root: str) -> Input:
    if form_of(tree, root) == "payload":
        return Input("payload", root or ".", [tree.read(path) for path in tree.files(root)])
    own = [
        tree.read(path).replace(from_cvo=True)
        for path in tree.files(join(root, "manifests"))
        if os.path.basename(path) != IMAGE_REFERENCES
    ]
    return Input("image root", root, own + [tree.read(path) for path in tree.files(join(root, "release-manifests"))])


def _distinct(paths: list[str]) -> list[str]:
    return list({os.path.abspath(path): path for path in paths}.values())
