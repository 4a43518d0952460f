"""Finds the installed rules, built-in and plug-in alike, and picks those to run."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pkgutil import iter_modules

from payload_lint.engine.former_codes import SUCCESSORS
from payload_lint.engine.rule import Rule
from payload_lint.engine.running.unused_ignore import unused_ignore
from payload_lint.errors import LintError
from payload_lint.model.finding import SEVERITIES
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
    plug_ins = sorted({(entry.name, entry.module, entry.attr or "") for entry in entry_points(group=GROUP)})
    rules: dict[str, Rule] = {}
    for family, module, attribute in (*_built_in_modules(), *plug_ins):
        for rule in _rules_in(family, module, attribute):
            if rule.severity not in SEVERITIES:
                raise LintError(f'the rule "{rule.name}" of {module} has the unknown level "{rule.severity}"')
            first = rules.setdefault(rule.name, rule._replace(family=family))
            if first.check is not rule.check:
                raise LintError(f'two rules are named "{rule.name}": in "{first.family}" and in "{family}"')
    return rules | {unused_ignore.name: unused_ignore._replace(family="config")}


def _built_in_modules() -> Iterator[tuple[str, str, str]]:
    """Each module in the directory of a family, in the form of an entry point."""
    families = [package.name for package in iter_modules(import_module(BUILT_IN).__path__) if package.ispkg]
    for family in sorted(families, key=[*_FAMILY_ORDER.split(), *families].index):
        for module in iter_modules(import_module(f"{BUILT_IN}.{family}").__path__):
            yield family, f"{BUILT_IN}.{family}.{module.name}", ""


def _rules_in(family: str, module: str, attribute: str) -> list[Rule]:
    """The rules in a module, or only its `attribute` if one is named."""
    try:
        loaded = import_module(module)
        values = [getattr(loaded, attribute)] if attribute else list(vars(loaded).values())
    except Exception as error:
        raise LintError(f'cannot load the rules of "{family}" from {module}: {error!r}') from None
    rules = [value for value in values if isinstance(value, Rule)]
    if module.startswith(f"{BUILT_IN}."):  # a rule that it only imports belongs to the family of its own module
        return [rule for rule in rules if rule.check.__module__ == module]
    return rules


def expand(names: Collection[str], where: str) -> set[str]:
    """The rules that some names of rules and families, `default`, `openshift-ci` or `all` stand for."""
    rules = all_rules()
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
    rule = all_rules().get(rule_name)
    if rule is None:
        raise LintError(f'{where}: "{rule_name}" is not a single rule, so it has no sub-codes')
    if rule.codes and code not in rule.codes and (rule_name, code) not in SUCCESSORS:
        hint = did_you_mean(code, rule.codes) or f"; it has {listed(rule.codes, most=30)}"
        raise LintError(f'{where}: the rule "{rule.name}" has no sub-code "{code}"{hint}')
    return rule_name, code


def in_order(names: Collection[str]) -> list[Rule]:
    return [rule for name, rule in all_rules().items() if name in names]
