"""The files that the settings name: those for the CVO, and a component's operands."""

import glob
import os

from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.errors import LintError
from payload_lint.loader.ignored_inputs import left_out_notices
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.inputs import Input, NoManifests, read_input
from payload_lint.read.files.path_specs import PathSpec
from payload_lint.read.files.repository.operands import Operands, found_operands, named_operands
from payload_lint.read.files.tree import Tree
from payload_lint.util.wording import listed


def read_with_operands(tree: Tree, options: Options, config: Config, lenient: bool = False) -> Input:
    """`config` is that of the tree, which may be another commit's. If `lenient`, a path may be missing."""
    try:
        inputs = read_input(tree, options.paths, config.paths, config.base, lenient)
    except NoManifests as error:
        if options.paths and not lenient:
            raise
        inputs = Input("component", next(iter(options.operands), config.base or "."), [], notices=error.notices)
        operands = operands_of(tree, inputs, options, config, lenient)
        if not operands.files and operands.left_out:
            raise NoManifests(str(error), tuple(left_out_notices(operands.left_out))) from None
        if not operands.files:
            raise
        return inputs.with_operands(operands)
    if inputs.form == "component":
        return inputs.with_operands(operands_of(tree, inputs, options, config, lenient))
    if options.operands:
        raise LintError(f"--operands goes with a component, and {inputs.root} is a payload")
    return inputs


def operands_of(tree: Tree, inputs: Input, options: Options, config: Config, lenient: bool) -> Operands:
    """The operands that --operands names. A run with no path takes the config's, or else looks for them."""
    if options.operands:
        specs = [PathSpec("", glob.escape(path)) for path in options.operands]
        operands = named_operands(tree, specs, inputs.files, lenient)
        if not operands.files and not lenient:
            absent = f"there is no Kubernetes object in {listed(options.operands)}"
            raise LintError(f"--operands: {next(iter(left_out_notices(operands.left_out)), absent)}")
        return operands
    if options.paths:
        return Operands()
    if config.operands is not None:
        return named_operands(tree, config.operands, inputs.files, lenient)
    return found_operands(tree, _top(inputs, config), inputs.files, inputs.dockerfile)


def _top(inputs: Input, config: Config) -> str:
    """Where to look: by the config, or else in the whole repository, unless the CVO's files were found further in."""
    repository = repository_root(config.base or ".")
    is_here = inputs.files and all(not file.path.startswith(os.pardir) for file in inputs.files)
    if config.base or config.source.file.data or is_here or repository in (None, os.getcwd()):
        return config.base
    return os.path.relpath(repository or ".")
