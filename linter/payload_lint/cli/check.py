"""The `check` command: lint, fix if asked, and deliver the reports."""

import os
from typing import NamedTuple

from payload_lint import report
from payload_lint.cli.outputs import refuse_inputs, refuse_other_than_baseline, write_reports
from payload_lint.cli.terminal import emit, notify, progress_line, say, wants_colour
from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.engine.baseline import baseline_bytes
from payload_lint.engine.folding import unfolded
from payload_lint.engine.runner import Result, lint
from payload_lint.loader.target import open_tree
from payload_lint.report import text
from payload_lint.report.common import summary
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
    config, baseline = Config(options), delivery.write_baseline
    if baseline is not None:
        refuse_other_than_baseline(baseline)
    in_use = config.options.baseline
    config.options = config.options._replace(baseline=None if baseline is not None else in_use)
    tree = open_tree(config, announce=say)
    with progress_line() as progress:
        result = lint(config, tree, progress)
    if outputs := [path for _, path in delivery.outputs] + ([baseline] if baseline is not None else []):
        refuse_inputs(outputs, result.target, config)
    if delivery.fix or delivery.diff:
        from payload_lint.cli.fixing import run_fixes

        result = run_fixes(config, tree, result, delivery.unsafe_fixes, delivery.diff)
    if baseline is not None and not result.crashes:
        result = _accept(result, baseline, in_use)

    all_written = write_reports(result, delivery.outputs)
    as_text = delivery.format == "text" and not delivery.diff
    if as_text:
        emit(text.body(result, wants_colour(), delivery.group_by == "component"))
    elif not delivery.diff:
        emit(report.render(delivery.format, result))
    notify(result.target.notices)
    if delivery.group_by != "file" and not as_text:
        notify(["--group-by arranges only the text format"])
    for name, error in result.crashes.items():
        say(f'payload-lint: error: the rule "{name}" crashed: {error}')
    if as_text:
        emit(text.closing(result))
    else:
        say(*summary(result))
    return result.exit_code if all_written else 2


def _accept(result: Result, path: str, in_use: str | None) -> Result:
    accepted = unfolded(result.findings)
    write_file(path, baseline_bytes(accepted))
    used = in_use is not None and os.path.abspath(in_use) == os.path.abspath(path)
    advice = "" if used else " To use it, give --baseline, or set `baseline` in the config."
    say(f"Wrote {counted(len(accepted), 'finding')} to {path}.{advice}")
    return result._replace(findings=accepted).keeping([], "in the baseline")
