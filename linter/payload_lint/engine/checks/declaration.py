"""Makes a rule of a check's data. config.schema.json describes that data, for built-in checks too."""

from collections.abc import Iterator
from typing import Any

from payload_lint.engine.checks.case import Case
from payload_lint.engine.rule import Code, Rule
from payload_lint.model.finding import Finding
from payload_lint.model.payload import Payload

FAMILY = "checks"  # of the checks in the config


class DataCheck:
    """Takes the place of a rule's function. Each of its cases has the keys of the check that it does not set itself."""

    def __init__(self, data: dict[str, Any], is_built_in: bool) -> None:
        self.cases = [Case(data | case, is_built_in) for case in data.get("cases", [{}])]
        self.__doc__ = data.get("documentation") or self._describe()

    def __call__(self, payload: Payload) -> Iterator[Finding]:
        for case in self.cases:
            yield from case.findings(payload)

    def _describe(self) -> str:
        paragraphs = [" ".join(self.cases[0].data.get("message", "").split())]
        for case in self.cases:
            kinds = ", ".join(case.kinds) or "any kind"
            paragraphs.append(f"Each {case.each} of {kinds} must meet this:\n\n```\n{case.data.get('require')}\n```")
        return "\n\n".join(paragraphs)


def rule_of(data: dict[str, Any], family: str, is_built_in: bool) -> Rule:
    check = DataCheck(data, is_built_in)
    level = data.get("level", "warning")
    codes: dict[str, Code] = {}
    for case in (case.data for case in check.cases if "code" in case.data):
        own_level = case.get("level", level)
        code = Code(
            case.get("summary") or case.get("message", ""),
            own_level if own_level != level else None,
            in_openshift_ci=case.get("openshift-ci", False),
        )
        codes.setdefault(case["code"], code)
    origins: Any = tuple(dict.fromkeys(origin for case in check.cases for origin in case.origins))
    is_default = data.get("default", True)
    return Rule(
        data["name"], level, check, default=is_default, blocks=False, family=family, codes=codes, origins=origins
    )
