"""Notices that list the files and the options which a run ignores."""

import os
from collections.abc import Iterator, Sequence

from payload_lint.config.file import FILE_NAME, Config
from payload_lint.read.files.image import is_pull_spec
from payload_lint.read.files.inputs import Input
from payload_lint.read.files.repository.directories import USUAL_NAMES
from payload_lint.read.files.source import EXTENSIONS
from payload_lint.read.files.tree import Tree, join
from payload_lint.util.wording import listed, near_miss

USUAL_BASELINE = ".payload-lint-baseline.json"
_MOST_PLACES = 40


def ignored_input_notices(inputs: Input, config: Config, tree: Tree) -> Iterator[str]:
    if not any(file.ref for file in inputs.files):
        yield from _beside_manifests(inputs, tree)
    yield from _beside_config(config, tree)
    yield from left_out_notices(inputs.operands_left_out)
    options = config.options
    for path in options.paths:
        if inputs.form == "component" and inputs.files and not set(USUAL_NAMES).isdisjoint(path.split(os.sep)):
            yield f"{path} is judged as if the CVO applied it; if an operator does, give it with --operands"
    if options.component is not None and inputs.form != "component":
        yield "--component does nothing for a payload; --only-component filters its findings"
    if options.paths and not any(is_pull_spec(name or "") for name in options.sources):
        if options.registry.insecure or options.registry.registry_config:
            yield "--insecure and --registry-config do nothing, as no image is named"
        if options.registry.idms_file or options.registry.icsp_file:
            yield "--idms-file and --icsp-file do nothing, as no image is named"


def left_out_notices(places: Sequence[str]) -> list[str]:
    if not places:
        return []
    return [
        "not taken for operands, as they look like input for kustomize or a generator, files for the installer, or "
        f"examples: {listed(places, most=_MOST_PLACES)}; to check one, give it with --operands"
    ]


def _beside_manifests(inputs: Input, tree: Tree) -> Iterator[str]:
    """Only a directory that ships as a whole is looked into."""
    split = [os.path.split(file.path) for file in inputs.files if not file.origin.is_operand]
    absolute = {directory: os.path.abspath(directory) for directory in dict.fromkeys(parts[0] for parts in split)}
    read = {(absolute[directory], name) for directory, name in split}
    homes = {*absolute.values(), *map(os.path.abspath, inputs.operand_places)}
    nested, special = [], []
    for directory in absolute:
        if "vendor" in directory.split("/") or tree.exists(join(directory, ".git")):
            continue
        others = [join(directory, name) for name in tree.names(directory) if (absolute[directory], name) not in read]
        for path in others:
            if tree.is_directory(path):
                if os.path.abspath(path) not in homes and _holds_manifests(path, tree):
                    nested.append(f"{path}/")
            elif path.endswith(EXTENSIONS) and not tree.is_file(path):
                special.append(path)
    if nested:
        yield f"not read, since oc and the CVO take nothing from a subdirectory: {listed(nested)}"
    if special:
        yield f"not read, as they are not regular files: {listed(special)}"


def _holds_manifests(directory: str, tree: Tree, depth: int = 3) -> bool:
    if os.path.basename(directory).startswith(".") or not os.access(directory, os.R_OK | os.X_OK):
        return False
    paths = [join(directory, name) for name in tree.names(directory)]
    below = (path for path in paths if depth and tree.is_directory(path))
    return any(path.endswith(EXTENSIONS) for path in paths) or any(_holds_manifests(p, tree, depth - 1) for p in below)


def _beside_config(config: Config, tree: Tree) -> Iterator[str]:
    if config.options.config is not None or not tree.is_directory(config.base):
        return
    used = os.path.basename(config.source.file.path) if config.source.file.data else None
    for name in tree.names(config.base):
        path = join(config.base, name)
        if name == USUAL_BASELINE and config.options.baseline is None:
            yield f"{path} is not used; give --baseline, or set `baseline` in the config"
        elif name != used and "lint" in name and near_miss(name, [FILE_NAME]):
            yield f"{path} is not used; the config is {used or f'named {FILE_NAME}'}"
