"""The JSON report as Python objects, which is what `payload_lint.lint()` returns."""

from typing import Any, NamedTuple

from payload_lint.engine.result import Result
from payload_lint.report.json import content


class Record(dict[str, Any]):
    """An object of the JSON report. Its keys are also its attributes, as in `finding.object.name`."""

    ref: str | None  # the one key that the report leaves out where it does not apply

    def __getattr__(self, key: str) -> Any:
        if key not in self and key != "ref":
            raise AttributeError(f"the report has no key {key!r} here; it has {', '.join(self)}")
        return self.get(key)


class Report(NamedTuple):
    """The outcome of a run. `exit_code` is what the command would end with: 0, or 1 for failing findings."""

    findings: list[Record]
    summary: Record
    exit_code: int


def as_report(result: Result) -> Report:
    report = _records(content(result))
    return Report(report.findings, report.summary, result.exit_code)


def _records(value: Any) -> Any:
    if isinstance(value, dict):
        return Record({key: _records(item) for key, item in value.items()})
    return [_records(item) for item in value] if isinstance(value, list) else value
