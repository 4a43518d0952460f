"""The `check` command: lint, fix if asked, and deliver the reports."""

import os
import sys
from typing import NamedTuple

from payload_lint import report
from payload_lint.cli.terminal import emit, notify, progress_line, say, wants_colour
from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.engine.baseline import baseline_bytes
from payload_lint.engine.folding import unfolded
from payload_lint.engine.runner import Result, lint
from payload_lint.errors import LintError
from payload_lint.loader.target import open_tree
from payload_lint.read.files.tree import Tree
from payload_lint.report import text
from payload_lint.report.common import fix_kind, location_words, printable, summary
from payload_lint.util.atomic_write import write_file
from payload_lint.util.wording import counted


class Delivery(NamedTuple):
    """What to do with the findings. `outputs` pairs formats with files."""

    format: str = "text"
    outputs: tuple[tuple[str, str], ...] = ()
    fix: bool = False
    unsafe_fixes: bool = False
    diff: bool = False
    write_baseline: str | None = None
    group_by: str = "file"


def check(options: Options, delivery: Delivery) -> int:
    config = Config(options)
    if delivery.write_baseline is not None:
        config.options = config.options._replace(baseline=None)
    tree = open_tree(config, announce=say)
    with progress_line() as progress:
        result = lint(config, tree, progress)
    if delivery.fix or delivery.diff:
        result = _fix(config, tree, result, delivery)
    if delivery.write_baseline is not None and not result.crashes:
        accepted = unfolded(result.findings)
        write_file(delivery.write_baseline, baseline_bytes(accepted))
        say(f"Wrote {counted(len(accepted), 'finding')} to {delivery.write_baseline}.")
        result = result._replace(findings=accepted).keeping([], "in the baseline")

    notify(result.target.notices)
    for name, error in result.crashes.items():
        say(f'payload-lint: error: the rule "{name}" crashed: {error}')
    _write_reports(result, delivery)
    if delivery.format == "text" and not delivery.diff:
        emit(text.render(result, wants_colour(), delivery.group_by == "component"))
    else:
        emit("" if delivery.diff else report.render(delivery.format, result))
        say(*summary(result))
    return result.exit_code


def _fix(config: Config, tree: Tree, result: Result, delivery: Delivery) -> Result:
    """The result to report: that of the files as they are on disk afterwards."""
    from payload_lint.engine.fixes.fixer import fix
    from payload_lint.report.diff import patch

    fixed = fix(config, tree, result, delivery.unsafe_fixes)
    if delivery.diff:
        data = patch(fixed)
        if sys.stdout.isatty():
            data = "\n".join(
                printable(line.expandtabs()) for line in data.decode(errors="replace").split("\n")
            ).encode()
        emit(data)
    else:
        for path, data in fixed.after.items():
            write_file(path, data)
    for diagnostic, reason in fixed.skipped:
        say(f"Not fixed: {location_words(diagnostic.location)} {diagnostic.rule.name}: {reason}")
    verb = "Would fix" if delivery.diff else "Fixed"
    held = (
        0
        if delivery.unsafe_fixes
        else sum(fix_kind(p, fixed.result) == "unsafe" for p in unfolded(fixed.result.findings))
    )
    say(
        f"{verb} {counted(len(fixed.applied), 'finding')} in {counted(len(fixed.after), 'file')}."
        + (f" --unsafe-fixes would try {held} more." if held else "")
    )
    return result if delivery.diff else fixed.result


def _write_reports(result: Result, delivery: Delivery) -> None:
    for name, path in delivery.outputs:
        write_file(path, report.render(name, result).encode(errors="backslashreplace"))
    if directory := os.environ.get("ARTIFACT_DIR"):
        from payload_lint.report import junit

        try:
            write_file(os.path.join(directory, junit.ARTIFACT_NAME), junit.render(result).encode())
        except LintError as error:  # nobody asked for this file by name, so its loss does not fail the run
            notify([f"$ARTIFACT_DIR: {error}"])
