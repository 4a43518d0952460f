"""GitHub's workflow commands, which become annotations on a pull request."""

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Result
from payload_lint.report.common import details, printable, repo_path

_COMMANDS = {"error": "error", "warning": "warning", "note": "notice"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def render(result: Result) -> str:
    return "".join(_command(diagnostic, result) for diagnostic in result.findings)


def _command(diagnostic: Diagnostic, result: Result) -> str:
    properties: dict[str, object] = {"file": printable(repo_path(diagnostic.location.file.path))}
    if region := diagnostic.location.region:
        properties |= {
            "line": region.line,
            "endLine": region.line,
            "col": region.column,
            "endColumn": region.end_column - 1,
        }
    properties["title"] = f"payload-lint {diagnostic.rule.name}"
    listed = ",".join(f"{name}={str(value).translate(_PROPERTY)}" for name, value in properties.items())
    # The log shows only the message, and is all there is past the first ten annotations.
    where = f"{properties['file']}:{region.line}" if region else properties["file"]
    message = f"{where}: {details(diagnostic, result)}"
    return f"::{_COMMANDS[diagnostic.severity]} {listed}::{message.translate(_DATA)}\n"
