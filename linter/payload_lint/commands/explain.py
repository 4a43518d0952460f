"""The rules' documentation: what `explain` prints, and the reference in docs/rules.md."""

import re
from collections.abc import Iterable

from payload_lint.engine.rule import Rule
from payload_lint.util.grouping import grouped

_PREFACE = """\
# Rules

<!-- Generated from the rules' docstrings by `make docs`. -->

`payload-lint explain RULE` prints the same. The level shown is a rule's usual one:

| Level | Meaning |
|---|---|
| error | On some real cluster the CVO refuses the payload, panics or hangs; or a manifest can never take effect. |
| warning | The cluster differs silently from what was written, or the evidence is short of proof. |
| note | A hint, or a platform convention. |

In the examples, `-` lines are the fault and `+` lines the repair. Profiles are shown only where they matter.
"""


def table(rules: Iterable[Rule]) -> str:
    lines = []
    for family, members in grouped(rules, lambda rule: rule.family).items():
        lines += ["", family + ("" if members[0].default else " (off by default)")]
        lines += [f"  {rule.name:<30} {rule.severity:<8} {rule.summary}" for rule in members]
    return "\n".join(lines[1:]) + "\n"


def page(rule: Rule) -> str:
    """For a terminal, the example's fences give way to a heading."""
    text = re.sub(r"```diff\n(.*?)```", r"Example (- is bad, + is good):\n\n\1", rule.documentation, flags=re.DOTALL)
    return f"{rule.name} ({_facts(rule)})\n\n{text.rstrip()}\n"


def reference(rules: Iterable[Rule]) -> str:
    families = grouped(rules, lambda rule: rule.family)
    lines = [_PREFACE, "| Family | Rule | Level | Finds |", "|---|---|---|---|"]
    lines += [
        f"| {r.family} | [{r.name}](#{r.name}) | {r.severity} | {r.summary} |" for rs in families.values() for r in rs
    ]
    for family, members in families.items():
        lines += ["", f"## {family.capitalize()}"]
        for rule in members:
            lines += ["", f"### {rule.name}", "", f"*{_facts(rule)}*", "", rule.documentation]
    return "\n".join(lines) + "\n"


def _facts(rule: Rule) -> str:
    facts = [
        rule.severity,
        f"family {rule.family}",
        f"needs --{rule.requires}" if rule.requires else "",
        "" if rule.default else "off by default",
    ]
    return ", ".join(filter(None, facts))
