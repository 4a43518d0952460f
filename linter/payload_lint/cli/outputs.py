"""Writes reports and baselines, and never onto an input."""

import os
from collections.abc import Iterable, Sequence

from payload_lint import report
from payload_lint.cli.terminal import say
from payload_lint.config.file import Config
from payload_lint.engine.result import Result
from payload_lint.errors import LintError
from payload_lint.loader.target import LintTarget
from payload_lint.model.payload import earlier_payloads
from payload_lint.read.files.source import EXTENSIONS
from payload_lint.read.files.tree import DISK
from payload_lint.report.junit import ARTIFACT_NAME
from payload_lint.util.atomic_write import write_file

_SIGNS_OF_INPUT = {"apiVersion", "kind", "baseDomain"}


def refuse_inputs(outputs: Sequence[str], target: LintTarget, config: Config, other_input: str | None = None) -> None:
    """Raise LintError for an output that is an input, that holds manifests, or that is named twice."""
    options = config.options
    payloads = [one for payload in target.payloads for one in (payload, *earlier_payloads(payload))]
    files = [file for payload in payloads for file in payload.files]
    inputs = [file.path for file in files if not file.ref and file.is_read]
    inputs += [config.source.file.path, target.inputs.dockerfile]
    inputs += filter(
        None,
        (
            other_input,
            options.overrides,
            options.install_config,
            options.cluster,
            options.index_file,
            options.baseline,
            options.registry.registry_config,
            options.registry.idms_file,
            options.registry.icsp_file,
        ),
    )
    regular = [path for path in outputs if os.path.isfile(path) or not os.path.exists(path)]
    homes = {os.path.dirname(os.path.realpath(file.path)) for file in target.inputs.all_files}
    for number, path in enumerate(regular):
        if os.path.isfile(path) and not _is_descriptor(path) and (_among(path, inputs) or _holds_objects(path)):
            raise LintError(f"{path}: it is an input or a manifest, and is not overwritten")
        if os.path.realpath(path) in map(os.path.realpath, regular[:number]) and not _is_descriptor(path):
            raise LintError(f"{path}: two outputs would be written to it")
        if path.endswith(EXTENSIONS) and os.path.dirname(os.path.realpath(path)) in homes:
            target.notices.append(f"{path} lies among the manifests, and will be taken for one")


def refuse_other_than_baseline(path: str) -> None:
    if os.path.isfile(path) and not _is_descriptor(path):
        data = DISK.read(path).data
        if data.strip() and b'"findings"' not in data:
            raise LintError(f"{path}: it exists and is not a baseline, so it is not overwritten")


def write_reports(result: Result, outputs: Iterable[tuple[str, str]]) -> bool:
    """Whether all were written. The failure of one does not keep the others from being written."""
    written = [_write(result, name, path, "error") for name, path in outputs]
    if directory := os.environ.get("ARTIFACT_DIR"):
        # Nobody asked for this file by name, so its loss does not fail the run.
        _write(result, "junit", os.path.join(directory, ARTIFACT_NAME), "notice: $ARTIFACT_DIR")
    return all(written)


def _write(result: Result, name: str, path: str, heading: str) -> bool:
    try:
        write_file(path, report.FORMATS[name](result).encode(errors="backslashreplace"))
    except LintError as error:
        say(f"payload-lint: {heading}: {error}")
    except Exception as error:
        if os.environ.get("PAYLOAD_LINT_DEBUG"):
            raise
        say(f"payload-lint: {heading}: {path}: the {name} report crashed: {type(error).__name__}: {error}")
    else:
        return True
    return False


def _is_descriptor(path: str) -> bool:
    return path.startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))


def _among(path: str, others: list[str]) -> bool:
    return any(os.path.exists(other) and os.path.samefile(path, other) for other in others)


def _holds_objects(path: str) -> bool:
    file = DISK.read(path)
    values = (document.value for document in file.decode(file.data).documents)
    return any(type(value) is dict and not _SIGNS_OF_INPUT.isdisjoint(value) for value in values)
