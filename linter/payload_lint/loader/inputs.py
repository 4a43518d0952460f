"""The files that the settings name: those for the CVO, a component's operands, and bundles."""

import glob
import os

from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.errors import LintError
from payload_lint.loader.bundles.discovery import (
    Bundles,
    bundles_at,
    configured_bundles,
    found_bundles,
    is_same_path,
    joined,
)
from payload_lint.loader.ignored_inputs import left_out_notices
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.inputs import Input, NoManifests, files_among, form_of, read_input
from payload_lint.read.files.path_specs import PathSpec, listed_files
from payload_lint.read.files.repository.operands import Operands, found_operands, named_operands
from payload_lint.read.files.tree import Tree
from payload_lint.util.wording import listed


def read_everything(tree: Tree, options: Options, config: Config, lenient: bool = False) -> Input:
    """`config` is that of the tree, which may be another commit's. If `lenient`, a path may be missing."""
    try:
        inputs = read_for_cvo(tree, options, config, lenient)
    except NoManifests as error:
        if options.paths and not lenient:
            raise
        inputs = Input("component", next(iter(options.operands), config.base or "."), [], notices=error.notices)
        inputs = with_operands_and_bundles(tree, inputs, options, config, lenient)
        if not inputs.all_files and inputs.operands_left_out:
            raise NoManifests(str(error), tuple(left_out_notices(inputs.operands_left_out))) from None
        if not inputs.all_files:
            raise
        return inputs
    if inputs.form == "component":
        return with_operands_and_bundles(tree, inputs, options, config, lenient)
    if options.operands:
        raise LintError(f"--operands goes with a component, and {inputs.root} is a payload")
    return inputs


def leaves_out_files(inputs: Input, config: Config, tree: Tree) -> bool:
    """Whether a run with no path would lint operands or bundles that the paths do not name.

    That is assumed if they name a bundle, as it is slow to read all of a catalog.
    """
    if not config.options.paths or inputs.form != "component":
        return False
    if inputs.bundles:
        return True
    if config.options.operands:
        return False
    try:
        everything = read_everything(tree, config.options._replace(paths=()), config, lenient=True)
    except LintError:
        return False
    return any(not file.origin.is_for_cvo for file in everything.all_files)


def read_for_cvo(tree: Tree, options: Options, config: Config, lenient: bool) -> Input:
    """The CVO's files. There are none if every path names a bundle."""
    paths = [path for path in options.paths if not _bundles_named_by(path, tree, config).taken]
    if options.paths and not paths:
        return Input("component", options.paths[0], [])
    inputs = read_input(tree, paths, config.paths, config.base, lenient)
    if inputs.form != "component" and len(paths) < len(options.paths):
        raise LintError(f"{inputs.root}: a payload cannot be linted with a bundle")
    return inputs


def _bundles_named_by(path: str, tree: Tree, config: Config) -> Bundles:
    """What the config's `paths` list is for the CVO, whatever it looks like."""
    if form_of(tree, path) != "component":
        return Bundles()
    bundles = bundles_at(tree, path)
    if not bundles.taken:
        return bundles
    return _less_files(bundles, list(listed_files(tree, config.paths, lenient=True)))


def _less_files(bundles: Bundles, paths: list[str]) -> Bundles:
    """The bundles, less those whose ClusterServiceVersion is among some files for the CVO."""
    for_cvo = set(map(os.path.abspath, paths))
    return bundles._replace(taken=[one for one in bundles.taken if os.path.abspath(one.files[0].path) not in for_cvo])


def with_operands_and_bundles(tree: Tree, inputs: Input, options: Options, config: Config, lenient: bool) -> Input:
    """A run with no path takes the bundles that the config lists, or else looks for them."""
    top = _top(inputs, config)
    if options.paths:
        bundles = joined(_bundles_named_by(path, tree, config) for path in options.paths)
    elif config.bundles is not None:
        bundles = configured_bundles(tree, config.bundles, lenient)
    else:
        bundles = found_bundles(tree, config.base)
        if bundles.taken:
            top = config.base
        elif not is_same_path(top, config.base):
            bundles = found_bundles(tree, top)
    bundles = _less_files(bundles, [file.path for file in inputs.files])
    inputs = inputs._replace(bundles=bundles.taken, bundles_left_out=bundles.left_out)
    inputs = inputs._replace(named=_singled_out(inputs, options.paths, tree))
    return inputs.with_operands(_operands(tree, inputs, top, options, config, lenient))


def _singled_out(inputs: Input, paths: tuple[str, ...], tree: Tree) -> frozenset[str] | None:
    """A bundle counts as a whole, unless a path names one of its files."""
    files = [path for path in paths if tree.is_file(path)]
    if not inputs.bundles or (inputs.named is None and not files):
        return inputs.named
    named = set(inputs.named or (file.path for file in inputs.files))
    for bundle in inputs.bundles:
        named.update(files_among(bundle.files, files) or (file.path for file in bundle.files))
    return frozenset(named)


def _operands(tree: Tree, inputs: Input, top: str, options: Options, config: Config, lenient: bool) -> Operands:
    """The operands that --operands names. A run with no path takes the config's, or else looks for them."""
    if options.operands:
        specs = [PathSpec("", glob.escape(path)) for path in options.operands]
        operands = named_operands(tree, specs, inputs.all_files, lenient)
        if not operands.files and not lenient:
            absent = f"there is no Kubernetes object in {listed(options.operands)}"
            raise LintError(f"--operands: {next(iter(left_out_notices(operands.left_out)), absent)}")
        return operands
    if options.paths:
        return Operands()
    if config.operands is not None:
        return named_operands(tree, config.operands, inputs.all_files, lenient)
    return found_operands(tree, top, inputs.all_files, inputs.dockerfile)


def _top(inputs: Input, config: Config) -> str:
    """Where to look: by the config, or else in the whole repository, unless the CVO's files were found further in."""
    repository = repository_root(config.base or ".")
    is_here = inputs.files and all(not file.path.startswith(os.pardir) for file in inputs.files)
    if config.base or config.source.file.data or is_here or repository in (None, os.getcwd()):
        return config.base
    return os.path.relpath(repository or ".")
