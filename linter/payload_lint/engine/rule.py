"""How a rule is declared."""

from collections.abc import Callable, Iterable, Mapping
from typing import Literal, NamedTuple

from payload_lint.engine.finding import Finding, Severity
from payload_lint.model.manifest.evidence import Blocks
from payload_lint.model.payload import Payload

Check = Callable[[Payload], Iterable[Finding]]
Requirement = Literal["previous", "overrides"]


class Code(NamedTuple):
    """One branch of a rule: what it finds, its level if that is not the rule's, and what its errors block.

    A fault in a manifest that no cluster gets has no effect yet, unless it holds `even_if_excluded`. A branch that
    is not `default` is reported only if its rule is selected by name, by family or as `all`.
    """

    summary: str
    severity: Severity | None = None
    blocks: Blocks = "nothing"
    even_if_excluded: bool = False
    default: bool = True


class Rule(NamedTuple):
    """A check and its documentation. The family is the name of the entry point that it was loaded through."""

    name: str
    severity: Severity
    check: Check
    requires: Requirement | None = None
    default: bool = True
    blocks: bool = True
    family: str = ""
    codes: Mapping[str, Code] = {}

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def documentation(self) -> str:
        """The docstring, as Markdown."""
        from textwrap import dedent

        first, _, rest = (self.check.__doc__ or self.name).partition("\n")
        return f"{first}\n{dedent(rest)}".strip()

    @property
    def summary(self) -> str:
        return self.documentation.partition("\n")[0]

    def branch(self, code: str) -> tuple[str, Code]:
        """The branch that a finding's code names. In a rule with one branch, a finding need not name it."""
        if not self.codes:
            return code, Code(self.summary, blocks="both" if self.blocks else "nothing")
        if not code and len(self.codes) == 1:
            return next(iter(self.codes.items()))
        if code not in self.codes:
            raise ValueError(f"its code is {code!r}, which the rule does not declare")
        return code, self.codes[code]


def rule(
    name: str,
    severity: Severity,
    requires: Requirement | None = None,
    default: bool = True,
    blocks: bool = True,
    *,
    codes: Mapping[str, Code] | None = None,
) -> Callable[[Check], Rule]:
    """Declare a generator of findings as a rule. Its docstring is what `explain` prints.

    A rule that `requires` an input is skipped without it. One that is not `default` runs only if selected. `codes`
    declares its branches. With none, its errors are taken to block installs and updates, unless `blocks` is false.
    """
    if codes:
        blocks = any(code.blocks != "nothing" for code in codes.values())
    return lambda check: Rule(name, severity, check, requires, default, blocks, codes=codes or {})
