"""From paths to files: recognises a payload, an image root or a component, and names files as oc would."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from payload_lint.errors import LintError
from payload_lint.read.files.globs import expand_glob, matches_path
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES, RELEASE_METADATA, SourceFile
from payload_lint.read.files.tree import Tree, join

Form = Literal["payload", "image root", "component"]


class PathSpec(NamedTuple):
    """An entry of the config's `paths`: a directory, file or glob under `base`, and what becomes of its files."""

    base: str
    pattern: str
    exclude: tuple[str, ...] = ()
    rename: str | None = None


class Input(NamedTuple):
    """The files to lint. `named` holds the paths of those that the user singled out, if any were."""

    form: Form
    root: str
    files: list[SourceFile]
    named: frozenset[str] | None = None


def read_input(
    tree: Tree, arguments: Sequence[str], specs: Sequence[PathSpec], base: str, lenient: bool = False
) -> Input:
    """Read what the arguments name; with none, what `specs` name, or else the usual directory under `base`.

    If `lenient`, a path that does not exist is skipped.
    """
    if not arguments and not specs:
        arguments = [path for name in ("manifests", "install") if tree.is_directory(path := join(base, name))][:1]
        if not arguments:
            raise LintError(
                "no manifests found: there is no manifests/ or install/ here; name a path, or run `payload-lint init`"
            )
        if tree.is_directory(join(base, "release-manifests")):
            arguments = [base or "."]
    present = [path for path in arguments if tree.is_directory(path) or tree.is_file(path)]
    if not lenient and (absent := [path for path in arguments if path not in present]):
        cause = "not a regular file or a directory" if tree.exists(absent[0]) else "no such file or directory"
        raise LintError(f"{absent[0]}: {cause}")
    directories = _distinct([path if tree.is_directory(path) else os.path.dirname(path) for path in present])

    if wholes := [directory for directory in directories if _form(tree, directory) != "component"]:
        if len(directories) > 1:
            raise LintError(f"{wholes[0]}: a payload cannot be linted with other paths; use --payload for a component")
        result = _whole(tree, wholes[0])
    else:
        listed = _configured(tree, specs, lenient or bool(arguments))
        covered = {os.path.abspath(path) for path in listed}
        homes = {os.path.dirname(path) for path in covered}
        if not homes.issuperset(map(os.path.abspath, directories)):
            listed = {path: os.path.basename(path) for directory in directories for path in tree.files(directory)}
        files = [tree.read(path).replace(name=name, in_repo=True) for path, name in listed.items()]
        result = Input("component", (directories or [base])[0] or ".", files)

    if not any(file.loaded for file in result.files):
        where = ", ".join(arguments) or "the config's paths"
        raise LintError(f"{where}: no manifests found (no {', '.join(EXTENSIONS)} file at the top level)")
    if not arguments or (result.form != "component" and tree.is_directory(present[0])):
        return result
    named = set(map(os.path.abspath, present))
    paths = {file.path: os.path.abspath(file.path) for file in result.files}
    chosen = frozenset(file for file, path in paths.items() if path in named or os.path.dirname(path) in named)
    if not chosen:
        raise LintError(f"{arguments[0]}: the config's paths leave it out")
    return result if len(chosen) == len(result.files) else result._replace(named=chosen)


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


def _form(tree: Tree, directory: str) -> Form:
    if tree.is_file(join(directory, RELEASE_METADATA)):
        return "payload"
    both = all(tree.is_directory(join(directory, name)) for name in ("manifests", "release-manifests"))
    return "image root" if both else "component"


def _whole(tree: Tree, root: str) -> Input:
    if _form(tree, root) == "payload":
        return Input("payload", root or ".", [tree.read(path) for path in tree.files(root)])
    own = [
        tree.read(path).replace(from_cvo=True)
        for path in tree.files(join(root, "manifests"))
        if os.path.basename(path) != IMAGE_REFERENCES
    ]
    return Input("image root", root, own + [tree.read(path) for path in tree.files(join(root, "release-manifests"))])


def _configured(tree: Tree, specs: Sequence[PathSpec], lenient: bool) -> dict[str, str]:
    """Each file's path, and its name in the image. As in a Dockerfile, a later file replaces an earlier."""
    by_name: dict[str, str] = {}
    for spec in specs:
        matches = expand_glob(tree, spec.base, spec.pattern)
        if not matches and not lenient:
            raise LintError(f'the config\'s path "{spec.pattern}" matches nothing')
        paths = [path for match in matches for path in (tree.files(match) if tree.is_directory(match) else [match])]
        paths = [path for path in paths if not any(matches_path(path, spec.base, glob) for glob in spec.exclude)]
        if spec.rename and len(paths) > 1:
            raise LintError(
                f'the config\'s path "{spec.pattern}" has "as", so it must match one file, not {len(paths)}'
            )
        by_name = {name: path for name, path in by_name.items() if not (spec.rename and path in paths)}
        by_name |= {spec.rename or os.path.basename(path): path for path in paths}
    return {path: name for name, path in by_name.items()}


def _distinct(paths: list[str]) -> list[str]:
    return list({os.path.abspath(path): path for path in paths}.values())
