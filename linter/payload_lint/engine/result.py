"""What a run gives."""

from typing import Literal, NamedTuple

from payload_lint.config.options import Options
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.rule import Rule
from payload_lint.loader.target import LintTarget
from payload_lint.model.finding import SEVERITIES

# Why a finding is not reported.
Reason = Literal["other-file", "other-component", "other-cluster", "ignored", "not-new", "baseline"]


class Result(NamedTuple):
    """A finished run. `skipped` are the selected rules that lacked their input, and `crashes` are by rule name.

    `hidden` has the findings that are not reported, and `unselected` the default rules that were turned off.
    """

    target: LintTarget
    findings: list[Diagnostic]
    ran: list[Rule]
    skipped: list[Rule]
    crashes: dict[str, str]
    fail_on: str
    hidden: dict[Reason, list[Diagnostic]]
    unselected: list[Rule]
    options: Options = Options()

    def fails(self, diagnostic: Diagnostic) -> bool:
        """Whether a finding is at or above --fail-on."""
        if self.fail_on == "blocking":
            return diagnostic.blocking and diagnostic.severity == "error"
        return self.fail_on != "never" and SEVERITIES.index(diagnostic.severity) <= SEVERITIES.index(self.fail_on)

    @property
    def exit_code(self) -> int:
        if self.crashes:
            return 2
        return int(any(map(self.fails, self.findings)))

    @property
    def completed(self) -> set[str]:
        """The names of the rules that ran to their end."""
        return {rule.name for rule in self.ran} - self.crashes.keys()

    @property
    def conclusive(self) -> set[str]:
        """The completed rules that would find no more in another run. A deeper clone may show more of an update."""
        if all(payload.cvo.previous for payload in self.target.payloads):
            return self.completed
        return self.completed - {rule.name for rule in self.ran if rule.judges_updates}

    def keeping(self, kept: list[Diagnostic], reason: Reason) -> "Result":
        """The result with only some of its findings, and the others hidden for a reason."""
        same = set(map(id, kept))
        hidden = dict(self.hidden)
        gone = [diagnostic for diagnostic in self.findings if id(diagnostic) not in same]
        if gone:
            hidden[reason] = hidden.get(reason, []) + gone
        return self._replace(findings=kept, hidden=hidden)
