"""Loads the two sides of `diff`."""

from copy import copy

from payload_lint.commands.diff.changes import Diff, compare
from payload_lint.config.file import Config
from payload_lint.engine.focus import check_components
from payload_lint.errors import LintError
from payload_lint.loader.previous import remarks
from payload_lint.loader.sides import read_side
from payload_lint.loader.target import load_side, load_target
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import known_releases
from payload_lint.util.parallel import Progress


def diff(old: str, new: str | None, config: Config, tree: Tree, progress: Progress | None = None) -> Diff:
    """`OLD...` is the commit at which HEAD left OLD, as in git. With no `new`, it is what a bare run lints."""
    config, newest = copy(config), known_releases()[-1]
    config.options = config.options._replace(previous=None, overrides=None)
    side = None if new is None else read_side("NEW", new, config, tree, newest)
    if side and not side.given:
        raise LintError(f"NEW: at {new}: no manifests found")
    if side and side.release and config.options.release is None and side.given and side.given.form == "component":
        config.options = config.options._replace(release=side.release.version)
    after = load_target(config, tree, progress, side.given if side else None)
    side = read_side("OLD", old.removesuffix("..."), config, tree, after.payload.release.name, old.endswith("..."))
    before = load_side(side, after, config, tree)
    if before and (before.component is None) != (after.component is None):
        raise LintError("one side is a payload and the other a component; --payload puts a component into a payload")
    sides = [after, *([before] if before else [])]
    check_components(config.options.only_component, *(one.payload for one in sides))
    notices = list(after.notices)
    if before:
        odd = remarks(before.given, after.given, before.payload.release, after.payload.release)
        notices += [f"{old} {remark}" for remark in odd]
    for file in (file for one in sides for file in one.payload.broken_files):
        notices.append(
            f"{file.ref + ':' if file.ref else ''}{file.path} does not load, so its objects are not compared"
        )
    result = compare(before, after, (old, new or "the work tree"), notices)
    only = config.options.only_component
    return result._replace(changes=[c for c in result.changes if not only or c.manifest.file.component in only])
