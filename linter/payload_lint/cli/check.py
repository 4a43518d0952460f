"""The `check` command: lint, fix if asked, and deliver the reports."""

import os
from typing import NamedTuple

from payload_lint import report
from payload_lint.cli.fixing import run_fixes
from payload_lint.cli.outputs import refuse_inputs, refuse_other_than_baseline, write_reports
from payload_lint.cli.terminal import emit, notify, progress_line, say, wants_colour
from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.engine.result import Result
from payload_lint.engine.runner import lint, without_old
from payload_lint.engine.triage.baseline import baseline_bytes
from payload_lint.engine.triage.merging import leads_of, unmerged
from payload_lint.errors import LintError
from payload_lint.loader.target import open_tree
from payload_lint.report import sarif, text
from payload_lint.report.closing import summary
from payload_lint.util.atomic_write import write_file
from payload_lint.util.wording import counted, did_you_mean, listed


class Delivery(NamedTuple):
    """What to do with the findings. `outputs` pairs formats with files."""

    format: str = "text"
    outputs: tuple[tuple[str, str], ...] = ()
    fix: bool = False
    unsafe_fixes: bool = False
    diff: bool = False
    write_baseline: str | None = None
    group_by: str = "file"
    hide_old: bool = False


def check(options: Options, delivery: Delivery) -> int:
    if delivery.unsafe_fixes and not (delivery.fix or delivery.diff):
        raise LintError("--unsafe-fixes goes with --fix or --diff")
    if delivery.diff and delivery.format != "text":
        raise LintError(f"--diff prints a patch; to have a report too, use --output {delivery.format}=FILE")
    config = Config(options)
    outputs = [path for _, path in delivery.outputs]
    new_baseline, baseline_in_use = delivery.write_baseline, config.options.baseline
    if new_baseline is not None:
        refuse_other_than_baseline(new_baseline)
        config.options = config.options._replace(baseline=None)
        outputs.append(new_baseline)
    tree = open_tree(config, announce=say)
    with progress_line() as progress:
        result = lint(config, tree, progress)
    if outputs:
        refuse_inputs(outputs, result.target, config)
    if delivery.fix or delivery.diff:
        result = run_fixes(config, tree, result, delivery.unsafe_fixes, delivery.diff)
    if new_baseline is not None and not result.crashes:
        result = _accept(result, new_baseline, baseline_in_use)

    if "sarif" in (delivery.format, *(name for name, _ in delivery.outputs)):
        result.target.notices.extend(sarif.what_is_cut(result))
    all_written = write_reports(result, delivery.outputs)
    if delivery.hide_old and delivery.format == "text":
        result = without_old(result, config, tree)
    _print(result, delivery)
    return result.exit_code if all_written else 2


def _print(result: Result, delivery: Delivery) -> None:
    """The report goes to standard output, and whatever would spoil its format to standard error."""
    as_text = delivery.format == "text" and not delivery.diff
    if as_text:
        emit(text.body(result, wants_colour(), delivery.group_by == "component"))
    elif not delivery.diff:
        emit(report.FORMATS[delivery.format](result))
    notify(result.target.notices)
    if delivery.group_by != "file" and not as_text:
        notify(["--group-by arranges only the text format"])
    for name, error in result.crashes.items():
        say(f'payload-lint: error: the rule "{name}" crashed: {error}')
    if as_text:
        emit(text.closing(result))
    else:
        say(*summary(result))


def _accept(result: Result, path: str, in_use: str | None) -> Result:
    accepted = leads_of(unmerged(result.findings))
    write_file(path, baseline_bytes(accepted))
    used = in_use is not None and os.path.abspath(in_use) == os.path.abspath(path)
    advice = "" if used else " To use it, give --baseline, or set `baseline` in the config."
    say(f"Wrote {counted(len(accepted), 'finding')} to {path}.{advice}")
    return result._replace(findings=accepted).keeping([], "baseline")


def format_and_file(value: str) -> tuple[str, str]:
    """The two parts of a value of --output."""
    name, _, path = value.partition("=")
    if name not in report.FORMATS or not path:
        hint = did_you_mean(name, report.FORMATS) or f"; FORMAT is {listed(report.FORMATS, 'or')}"
        raise LintError(f'--output: "{value}" is not FORMAT=FILE{hint}')
    return name, path
