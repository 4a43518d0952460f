"""How a rule is declared."""

from collections.abc import Callable, Iterable
from textwrap import dedent
from typing import Literal, NamedTuple

from payload_lint.engine.finding import Finding, Severity
from payload_lint.model.payload import Payload

Check = Callable[[Payload], Iterable[Finding]]
Requirement = Literal["previous", "overrides"]


class Rule(NamedTuple):
    """A check and its documentation. The family is the name of the entry point that it was loaded through."""

    name: str
    severity: Severity
    check: Check
    requires: Requirement | None = None
    default: bool = True
    blocks: bool = True
    family: str = ""

    @property
    def documentation(self) -> str:
        """The docstring, as Markdown."""
        first, _, rest = (self.check.__doc__ or self.name).partition("\n")
        return f"{first}\n{dedent(rest)}".strip()

    @property
    def summary(self) -> str:
        return self.documentation.partition("\n")[0]


def rule(
    name: str, severity: Severity, requires: Requirement | None = None, default: bool = True, blocks: bool = True
) -> Callable[[Check], Rule]:
    """Declare a generator of findings as a rule. Its docstring is what `explain` prints.

    A rule that `requires` an input is skipped without it. One that is not `default` runs only if selected. Its
    errors are taken to stop the CVO, unless `blocks` is false.
    """
    return lambda check: Rule(name, severity, check, requires, default, blocks)
