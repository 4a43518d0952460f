"""Finds the installed rules, built-in and plug-in alike, and picks those to run."""

import os
import re
import sys
from collections.abc import Collection, Iterator
from functools import cache
from importlib import import_module

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.rule import Rule
from payload_lint.engine.running.unused_ignore import unused_ignore
from payload_lint.errors import LintError
from payload_lint.util.wording import did_you_mean, listed

GROUP = "payload_lint.rules"
OPENSHIFT_CI = "openshift-ci"
_FAMILY_ORDER = (
    "syntax inclusion needs order operator overrides deletion apply admission images update monitoring convention"
)
BUILT_IN = "payload_lint_rules"


@cache
def all_rules() -> dict[str, Rule]:
    """Every rule by name, family by family."""
    return _rules_of([*_built_in_modules(), *sorted(set(entry_points()))])


@cache
def usual_rules() -> dict[str, Rule]:
    """All that a run needs unless it names others. No convention is on by default, so those are not imported."""
    if any(entry_points()):
        return all_rules()  # a plug-in may not take the name of any rule
    return _rules_of([(family, module) for family, module in _built_in_modules() if family != "convention"])


def _rules_of(targets: list[tuple[str, str]]) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    for family, target in targets:
        for rule in _rules_in(target, family):
            if rule.severity not in SEVERITIES:
                raise LintError(f'the rule "{rule.name}" of {target} has the unknown level "{rule.severity}"')
            first = rules.setdefault(rule.name, rule._replace(family=family))
            if first.check is not rule.check:
                raise LintError(f'two rules are named "{rule.name}": in "{first.family}" and in "{family}"')
    return rules | {unused_ignore.name: unused_ignore._replace(family="config")}


def _built_in_modules() -> list[tuple[str, str]]:
    """Every module in the directory of a family, with that family."""
    (top,) = import_module(BUILT_IN).__path__
    families = sorted(entry.name for entry in os.scandir(top) if entry.is_dir())
    in_order = [*_FAMILY_ORDER.split(), *families]
    modules = []
    for family in sorted(families, key=in_order.index):
        for name in sorted(os.listdir(os.path.join(top, family))):
            if name.endswith(".py") and name[0].isalpha():
                modules.append((family, f"{BUILT_IN}.{family}.{name.removesuffix('.py')}"))
    return modules


def _rules_in(target: str, family: str) -> list[Rule]:
    """The rules in a module, or the one that `module:name` names."""
    module, _, attribute = target.partition(":")
    try:
        loaded = import_module(module)
        values = [getattr(loaded, attribute)] if attribute else list(vars(loaded).values())
    except Exception as error:
        raise LintError(f'cannot load the rules of "{family}" from {target}: {error!r}') from None
    rules = [value for value in values if isinstance(value, Rule)]
    if module.startswith(f"{BUILT_IN}."):  # a rule that it only imports belongs to the family of its own module
        return [rule for rule in rules if rule.check.__module__ == module]
    return rules


def entry_points() -> Iterator[tuple[str, str]]:
    """The names and targets in our group. importlib.metadata finds the same, but is slow to import."""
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


def _rules_for(names: Collection[str]) -> dict[str, Rule]:
    if all(name == "default" or name in usual_rules() for name in names):
        return usual_rules()
    return all_rules()


def expand(names: Collection[str], where: str) -> set[str]:
    """The rules that some names of rules and families, `default`, `openshift-ci` or `all` stand for."""
    rules = _rules_for(names)
    groups = {"all": set(rules), "default": {name for name, rule in rules.items() if rule.default}}
    groups[OPENSHIFT_CI] = {name for name in rules if any(code.in_openshift_ci for code in rules[name].codes.values())}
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
    match = re.fullmatch(r"(.+)\[(.*)\]", name)
    if not match:
        return name, ""
    rule_name, code = match.groups()
    expand([rule_name], where)
    rule = _rules_for([rule_name]).get(rule_name)
    if rule is None:
        raise LintError(f'{where}: "{rule_name}" is not a single rule, so it has no sub-codes')
    if rule.codes and code not in rule.codes:
        hint = did_you_mean(code, rule.codes) or f"; it has {listed(rule.codes, most=30)}"
        raise LintError(f'{where}: the rule "{rule.name}" has no sub-code "{code}"{hint}')
    return rule_name, code


def in_order(names: Collection[str]) -> list[Rule]:
    return [rule for name, rule in _rules_for(names).items() if name in names]
