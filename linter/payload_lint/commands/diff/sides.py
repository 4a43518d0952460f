"""Loads the two sides of `diff`."""

from copy import copy

from payload_lint.commands.diff.changes import Diff, compare
from payload_lint.config.file import Config
from payload_lint.engine.triage.focus import check_components
from payload_lint.errors import LintError
from payload_lint.loader.previous import oddities_of_update
from payload_lint.loader.sides import read_side
from payload_lint.loader.target import load_side, load_target
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import known_releases
from payload_lint.util.parallel import Progress


def diff(old: str, new: str | None, config: Config, tree: Tree, progress: Progress | None = None) -> Diff:
    """`OLD...` is the commit at which NEW, or else HEAD, left OLD, as in git.

    With no `new`, it is what a bare run lints.
    """
    config = copy(config)
    config.options = config.options._replace(previous=None, overrides=None)
    inputs = None
    if new is not None:
        inputs, clue = read_side("NEW", new, config, tree, known_releases()[-1])
        if inputs is None:
            raise LintError(f"NEW: at {new}: no manifests found")
        if clue and config.options.release is None and inputs.form == "component":
            config.options = config.options._replace(release=clue.version)
    after = load_target(config, tree, progress, inputs)
    head = after.inputs.all_files[0].ref or "HEAD"
    fork = head if old.endswith("...") else ""
    side = read_side("OLD", old.removesuffix("..."), config, tree, after.payload.release.version, fork)
    before = load_side(side, after, config, tree)
    payloads = after.payloads
    notices = list(after.notices)
    if before:
        if (before.component is None) != (after.component is None):
            raise LintError(
                "one side is a payload and the other a component; --payload puts a component into a payload"
            )
        payloads += before.payloads
        odd = oddities_of_update(before.inputs, after.inputs, before.payload.release, after.payload.release)
        notices += [f"{old} {remark}" for remark in odd]
    only = config.options.only_component
    check_components(only, *payloads)
    for file in (file for payload in payloads for file in payload.broken_files):
        notices.append(f"{file.address} does not load, so its objects are not compared")
    if after.payload.without_operands.broken_files:
        notices.append("until every file loads, no object is shown as dropped or as lost by some clusters")
    result = compare(before, after, (old, new or "the work tree"), notices)
    return result._replace(changes=[c for c in result.changes if not only or c.manifest.file.component in only])
