"""The findings that came and went between two versions, as Markdown."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from payload_lint.model.finding import SEVERITIES
from payload_lint.report.markup import code, escaped, section
from payload_lint.util.wording import counted
from tools.ecosystem.projects import Project
from tools.ecosystem.versions import Report


class Finding(NamedTuple):
    """What tells findings apart. One whose level or message changes counts as gone, and as come."""

    severity: str
    rule: str
    path: str
    line: int
    message: str


class Comparison(NamedTuple):
    project: Project
    came: list[Finding]
    went: list[Finding]
    failures: list[str]


def compare(project: Project, old: Report, new: Report) -> Comparison:
    """If a run fails, what it lacks is unknown, so nothing is said to have come or gone."""
    failures = [f"the {side} version: {one.failure}" for side, one in (("old", old), ("new", new)) if one.failure]
    if failures:
        return Comparison(project, [], [], failures)
    before, after = Counter(map(_finding, old.findings)), Counter(map(_finding, new.findings))
    return Comparison(project, list((after - before).elements()), list((before - after).elements()), [])


def _finding(content: dict[str, Any]) -> Finding:
    rule = f"{content['rule']}[{content['code']}]" if content.get("code") else content["rule"]
    return Finding(content["severity"], rule, content["path"], content["line"] or 1, content["message"])


def render(comparisons: Sequence[Comparison]) -> str:
    came = [finding for comparison in comparisons for finding in comparison.came]
    went = [finding for comparison in comparisons for finding in comparison.went]
    failed = [comparison for comparison in comparisons if comparison.failures]
    compared = counted(len(comparisons) - len(failed), "project")
    lines = ["### Ecosystem", "", f"In {compared}, {counted(len(came), 'finding')} came and {len(went)} went."]
    failures = [f"- {code(one.project.name)}: {escaped(failure)}" for one in failed for failure in one.failures]
    lines += section("Not compared", failures, is_open=True)
    lines += section("By rule", _table(came, went), is_open=True)
    for comparison in comparisons:
        changes = [("came", one) for one in comparison.came] + [("went", one) for one in comparison.went]
        changes.sort(key=lambda change: (SEVERITIES.index(change[1].severity), change[1].path, change[1].line))
        if changes:
            lines += ["", f"#### {code(comparison.project.name)}", ""]
            lines += [_line(verb, finding, comparison.project) for verb, finding in changes]
    return "\n".join(lines) + "\n"


def _table(came: list[Finding], went: list[Finding]) -> list[str]:
    gains, losses = (Counter((one.severity, one.rule) for one in findings) for findings in (came, went))
    kinds = sorted(gains + losses, key=lambda kind: (SEVERITIES.index(kind[0]), kind[1]))
    rows = [f"| {kind[0]} | {code(kind[1])} | {gains[kind]} | {losses[kind]} |" for kind in kinds]
    return ["| Level | Rule | Came | Went |", "|---|---|---|---|", *rows] if rows else []


def _line(verb: str, finding: Finding, project: Project) -> str:
    place = code(f"{finding.path}:{finding.line}")
    if project.url.startswith("https://github.com/"):
        target = quote(f"{project.name}/blob/{project.commit}/{finding.path}")
        place = f"[{place}](https://github.com/{target}#L{finding.line})"
    return f"- **{verb}** {finding.severity} {code(finding.rule)} at {place}: {escaped(finding.message)}"
