"""How a rule is declared."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from textwrap import dedent
from typing import Literal, NamedTuple

from payload_lint.model.finding import Finding, Severity
from payload_lint.model.manifest.evidence import Blocks
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.chain import Link
from payload_lint.read.files.origin import OriginName

Check = Callable[[Payload], Iterable[Finding]]
Requirement = Literal["previous", "overrides"]
CheckedOrigin = OriginName | Literal["index"]


class Code(NamedTuple):
    """One branch of a rule: what it finds, its level if that is not the rule's, and what its errors block.

    A fault in a manifest that no cluster gets has no effect yet, unless it holds `even_if_excluded`. A branch that
    is not `default` is reported only if its rule is selected by name, by family or as `all`; and so is one in
    a bundle, unless it is `default_in_bundles`. One that is `about_several_fields` may rest on other branches of a
    template than the one that it is in.
    `effect`, `remedy` and `assumes` are those of each finding that gives none of its own.

    A branch that `rests_on_data` is about a release fact that often changes, so it is not proven on a release that is
    newer than our data. Its remedy is then `remedy_if_new`, if the usual one would remove what may be new.
    """

    summary: str
    severity: Severity | None = None
    blocks: Blocks = "nothing"
    even_if_excluded: bool = False
    default: bool = True
    in_openshift_ci: bool = False  # whether OpenShift's own tests enforce it
    effect: str = ""
    remedy: str = ""
    about_several_fields: bool = False
    rests_on_data: bool = False
    remedy_if_new: str = ""
    default_in_bundles: bool = True
    assumes: str = ""


class Rule(NamedTuple):
    """A check and its documentation. Its family is its directory, or for a plug-in, the name of its entry point."""

    name: str
    severity: Severity
    check: Check
    requires: Requirement | None = None
    default: bool = True
    blocks: bool = True
    family: str = ""
    codes: Mapping[str, Code] = {}
    origins: Sequence[CheckedOrigin] = ("payload",)
    links: Sequence[Link] = ()

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def documentation(self) -> str:
        """The docstring, as Markdown."""
        first, _, rest = (self.check.__doc__ or self.name).partition("\n")
        return f"{first}\n{dedent(rest)}".strip()

    @property
    def summary(self) -> str:
        return self.documentation.partition("\n")[0]

    @property
    def judges_updates(self) -> bool:
        return self.requires == "previous" or "index" in self.origins

    def lacks_input(self, payload: Payload) -> bool:
        if self.requires == "overrides":
            return payload.cvo.overrides is None
        if self.requires == "previous" and "index" in self.origins:
            return not payload.cvo.starts
        return self.requires == "previous" and payload.cvo.previous is None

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
    origins: Sequence[CheckedOrigin] = ("payload",),
    links: Sequence[Link] = (),
) -> Callable[[Check], Rule]:
    """Declare a generator of findings as a rule. Its docstring is what `explain` prints.

    A rule that `requires` an input is skipped without it. One that is not `default` runs only if selected. `codes`
    declares its branches. With none, its errors are taken to block installs and updates, unless `blocks` is false.

    `origins` names the manifests that it checks: those of the `payload`, which the CVO applies, an operator's
    `operand`, or those of an OLM `bundle`. With `index`, it can judge an update from the entries of an index, and not
    only from files.

    `links` are the parts of an operator's chain that it judges, which `why` also shows.
    """
    if codes:
        blocks = any(code.blocks != "nothing" for code in codes.values())
    return lambda check: Rule(
        name, severity, check, requires, default, blocks, codes=codes or {}, origins=origins, links=links
    )
