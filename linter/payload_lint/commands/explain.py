"""The rules' documentation: what `explain` prints, and the reference in docs/rules.md."""

import re
from collections.abc import Iterable

from payload_lint.engine.rule import Rule
from payload_lint.report.common import BLOCKED
from payload_lint.util.grouping import grouped

_PREFACE = """\
# Rules

<!-- Generated from the rules' docstrings by `make docs`. -->

`payload-lint explain RULE` prints the same. The level shown is a rule's usual one:

| Level | Meaning |
|---|---|
| error | On some real cluster the CVO refuses the payload, panics or hangs; or a manifest can never take effect. |
| warning | The cluster differs silently from what was written, or it would be an error and is not proven. |
| note | A hint, or a platform convention. |

A finding that is not proven is a warning at most, whatever its level here: see [evidence](analysis.md#evidence).
Each kind of finding has a sub-code, which an [ignore](configuration.md#ignores) can name as `rule[code]`.

In the examples, `-` lines are the fault and `+` lines the repair. Profiles are shown only where they matter.
"""


_IN_CI = " It is in `openshift-ci`."
_OFF_IN_BUNDLES = " In a bundle, it is off by default."


def table(rules: Iterable[Rule]) -> str:
    lines = []
    for family, members in grouped(rules, lambda rule: rule.family).items():
        lines += ["", family + ("" if members[0].default else " (off by default)")]
        lines += [f"  {rule.name:<30} {rule.severity:<8} {rule.summary}" for rule in members]
    return "\n".join(lines[1:]) + "\n"


def page(rule: Rule) -> str:
    """For a terminal, the example's fences give way to a heading."""
    text = re.sub(r"```diff\n(.*?)```", r"Example (- is bad, + is good):\n\n\1", rule.documentation, flags=re.DOTALL)
    width = max(map(len, rule.codes), default=0)
    codes = "".join(
        f"\n  {name:<{width}}  {level:<7}  {summary}" + (f" Blocks {blocks}." if blocks else "")
        for name, level, blocks, summary in _codes(rule)
    )
    return f"{rule.name} ({_facts(rule)})\n\n{text.rstrip()}\n" + (f"\nSub-codes:\n{codes}\n" if codes else "")


def reference(rules: Iterable[Rule]) -> str:
    families = grouped(rules, lambda rule: rule.family)
    lines = [_PREFACE, "| Family | Rule | Level | Operands | Bundles | Finds |", "|---|---|---|---|---|---|"]
    for rule in (rule for members in families.values() for rule in members):
        applies = ["yes" if origin in rule.origins else "no" for origin in ("operand", "bundle")]
        cells = [rule.family, f"[{rule.name}](#{rule.name})", rule.severity, *applies, rule.summary]
        lines.append(f"| {' | '.join(cells)} |")
    for family, members in families.items():
        lines += ["", f"## {family.capitalize()}"]
        for rule in members:
            lines += ["", f"### {rule.name}", "", f"*{_facts(rule)}*", "", rule.documentation]
            lines += ["", "| Sub-code | Level | Blocks | Finds |", "|---|---|---|---|"]
            lines += [f"| `{name}` | {level} | {blocks} | {summary} |" for name, level, blocks, summary in _codes(rule)]
    return "\n".join(lines) + "\n"


def _codes(rule: Rule) -> list[tuple[str, str, str, str]]:
    """Each sub-code, its level, what it blocks and what it finds."""
    return [
        (
            name,
            code.severity or rule.severity,
            BLOCKED.get(code.blocks, ""),
            code.summary + _IN_CI * code.in_openshift_ci + _OFF_IN_BUNDLES * (not code.default_in_bundles),
        )
        for name, code in rule.codes.items()
    ]


def _facts(rule: Rule) -> str:
    facts = [
        rule.severity,
        f"family {rule.family}",
        f"needs --{rule.requires}" if rule.requires else "",
        "" if rule.default else "off by default",
        _applies_to(rule),
    ]
    return ", ".join(filter(None, facts))


def _applies_to(rule: Rule) -> str:
    others = {"operand": "operands", "bundle": "bundles"}
    checked = [word for origin, word in others.items() if origin in rule.origins]
    skipped = [word for word in others.values() if word not in checked]
    if "payload" not in rule.origins:
        return f"for {' and '.join(checked)} only"
    parts = []
    if checked:
        parts.append(f"for {' and '.join(checked)} too")
    if skipped:
        parts.append(f"not for {' or '.join(skipped)}")
    return ", ".join(parts)
