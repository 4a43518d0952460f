"""For a comment on a pull request."""

from collections.abc import Iterator

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Result
from payload_lint.model.finding import SEVERITIES
from payload_lint.report.closing import scope, verdict
from payload_lint.report.common import location_words, notes
from payload_lint.report.markup import code, escaped, section


def render(result: Result) -> str:
    lines = ["### payload-lint", "", f"**{escaped(verdict(result))}**", "", escaped(" ".join(scope(result)))]
    for notice in result.target.notices:
        lines += ["", f"> {escaped(notice)}"]
    for level in SEVERITIES:
        findings = [diagnostic for diagnostic in result.findings if diagnostic.severity == level]
        bullets = [line for diagnostic in findings for line in _bullets(diagnostic, result)]
        lines += section(f"{level.capitalize()}s ({len(findings)})", bullets, is_open=level == "error")
    return "".join(line + "\n" for line in lines)


def _bullets(diagnostic: Diagnostic, result: Result) -> Iterator[str]:
    place = code(location_words(diagnostic.location))
    yield f"- {place} {code(diagnostic.qualified_code)}: {escaped(diagnostic.finding.message)}"
    for related in diagnostic.related:
        yield f"  - {code(location_words(related))} {escaped(related.label)}"
    for heading, text in notes(diagnostic, result):
        if heading != "code":
            yield f"  - {heading}: {escaped(text)}"
