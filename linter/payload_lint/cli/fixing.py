"""--fix and --diff: what is written or printed, and what is said about it."""

import os
import sys

from payload_lint.cli.terminal import emit, notify, say
from payload_lint.config.file import Config
from payload_lint.engine.fixes.fixer import fix
from payload_lint.engine.fixes.passes import Fixed
from payload_lint.engine.result import Result
from payload_lint.engine.triage.merging import unmerged
from payload_lint.errors import LintError
from payload_lint.read.files.tree import DISK, Tree
from payload_lint.report.common import fix_kind, location_words, printable
from payload_lint.report.diff import patch
from payload_lint.util.atomic_write import write_file
from payload_lint.util.wording import counted


def run_fixes(config: Config, tree: Tree, result: Result, unsafe: bool, as_patch: bool) -> Result:
    """The result to report: that of the files as they are on disk afterwards."""
    fixed = fix(config, tree, result, unsafe)
    if as_patch:
        _print(fixed)
        verb = "Would fix"
    else:
        _save(fixed)
        verb = "Fixed"
        result = fixed.result
    for diagnostic, reason in fixed.skipped:
        say(f"Not fixed: {location_words(diagnostic.location)} {diagnostic.rule.name}: {reason}")
    outcome = f"{verb} {counted(len(fixed.applied), 'finding')} in {counted(len(fixed.after), 'file')}."
    unsafe_count = sum(fix_kind(diagnostic, fixed.result) == "unsafe" for diagnostic in unmerged(fixed.result.findings))
    if unsafe_count and not unsafe:
        outcome += f" --unsafe-fixes would try {unsafe_count} more."
    say(outcome)
    return result


def _print(fixed: Fixed) -> None:
    data, withheld = patch(fixed)
    if sys.stdout.isatty():
        data = "\n".join(printable(line.expandtabs()) for line in data.decode(errors="replace").split("\n")).encode()
    emit(data)
    notify([f"{path} is left out of the patch, which would show a secret; --fix edits it" for path in withheld])


def _save(fixed: Fixed) -> None:
    """Fixes were judged together, so none is written if any of their files has changed since it was read."""
    for path in fixed.after:
        _check_unchanged(path, fixed.before[path])
    try:
        for path, data in fixed.after.items():
            _check_unchanged(path, fixed.before[path])
            write_file(path, data)
    except BaseException:
        done = [path for path, data in fixed.after.items() if DISK.read(path).data == data]
        say(f"Fixing stopped. Already written: {', '.join(done) or 'nothing'}.")
        raise


def _check_unchanged(path: str, original: bytes | None) -> None:
    if (DISK.read(path).data if os.path.lexists(path) else None) != original:
        raise LintError(f"{path}: it has changed since it was read, and is left alone; run the fix again")
