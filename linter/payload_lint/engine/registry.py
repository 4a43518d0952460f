"""Finds the installed rules, built-in and plug-in alike, and picks those to run."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib import import_module

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.rule import Rule
from payload_lint.engine.unused_ignore import unused_ignore
from payload_lint.errors import LintError
from payload_lint.util.wording import did_you_mean, listed

GROUP = "payload_lint.rules"
_FAMILY_ORDER = "syntax inclusion needs order operator overrides deletion apply images update monitoring convention"


@cache
def all_rules() -> dict[str, Rule]:
    """Every rule by name, family by family."""
    order = {family: position for position, family in enumerate(_FAMILY_ORDER.split())}
    rules: dict[str, Rule] = {}
    for family, target in sorted(set(entry_points()), key=lambda entry: (order.get(entry[0], len(order)), entry)):
        module, _, attribute = target.partition(":")
        try:
            loaded = import_module(module)
            values = [getattr(loaded, attribute)] if attribute else list(vars(loaded).values())
        except Exception as error:
            raise LintError(f'cannot load the rules of "{family}" from {target}: {error!r}') from None
        for rule in (value for value in values if isinstance(value, Rule)):
            if rule.severity not in SEVERITIES:
                raise LintError(f'the rule "{rule.name}" of {target} has the unknown level "{rule.severity}"')
            if rules.setdefault(rule.name, rule._replace(family=family)).check is not rule.check:
                raise LintError(f'two rules are named "{rule.name}": in "{rules[rule.name].family}" and in "{family}"')
    if not rules:
        raise LintError("no rules are installed; install payload-lint with pip, rather than run it from its source")
    return rules | {unused_ignore.name: unused_ignore._replace(family="config")}


def entry_points() -> Iterator[tuple[str, str]]:
    """The names and targets in our group. importlib.metadata finds the same, and takes a fifth of a short run to."""
    for directory in dict.fromkeys(sys.path):
        try:
            names = [name for name in os.listdir(directory or ".") if name.endswith((".dist-info", ".egg-info"))]
        except OSError:
            continue
        for name in names:
            try:
                with open(
                    os.path.join(directory, name, "entry_points.txt"), encoding="utf-8", errors="replace"
                ) as stream:
                    section = stream.read().partition(f"[{GROUP}]")[2].partition("\n[")[0]
            except OSError:
                continue
            for family, equals, target in (line.partition("=") for line in section.splitlines()):
                if equals and not family.startswith("#"):
                    yield family.strip(), target.partition("[")[0].replace(" ", "")


def expand(names: Iterable[str], where: str) -> set[str]:
    """The rules that some names of rules and families, `default` or `all` stand for."""
    rules = all_rules()
    groups = {"all": set(rules), "default": {name for name, rule in rules.items() if rule.default}}
    for rule in rules.values():
        groups.setdefault(rule.family, set()).add(rule.name)
    groups |= {name: {name} for name in rules}
    for name in names:
        if name not in groups:
            hint = did_you_mean(name, groups) or "; `payload-lint explain` lists them"
            raise LintError(f'{where}: "{name}" is not a rule or a family{hint}')
    return set().union(*(groups[name] for name in names))


def split_code(name: str, where: str) -> tuple[str, str]:
    """The two parts of `rule[code]`. Any other name comes back whole, with no code."""
    if not (match := re.fullmatch(r"(.+)\[(.*)\]", name)):
        return name, ""
    expand([match[1]], where)
    if (rule := all_rules().get(match[1])) is None:
        raise LintError(f'{where}: "{match[1]}" is not a single rule, so it has no sub-codes')
    if rule.codes and match[2] not in rule.codes:
        hint = did_you_mean(match[2], rule.codes) or f"; it has {listed(rule.codes, most=30)}"
        raise LintError(f'{where}: the rule "{rule.name}" has no sub-code "{match[2]}"{hint}')
    return match[1], match[2]


def in_order(names: Sequence[str] | set[str]) -> list[Rule]:
    return [rule for name, rule in all_rules().items() if name in names]
