"""Finds the installed rules, built-in and plug-in alike, and picks those to run."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import iter_modules
from typing import get_args

from payload_lint.config.file import Config
from payload_lint.engine.checks.declaration import FAMILY, rule_of
from payload_lint.engine.checks.mistakes import refuse_if_malformed
from payload_lint.engine.former_codes import SUCCESSORS
from payload_lint.engine.rule import Rule
from payload_lint.engine.running.unused_ignore import unused_ignore
from payload_lint.errors import LintError
from payload_lint.model.finding import SEVERITIES
from payload_lint.read.files.origin import OriginName
from payload_lint.read.yaml.decode import decode
from payload_lint.util.wording import did_you_mean, listed

GROUP = "payload_lint.rules"
OPENSHIFT_CI = "openshift-ci"
CONVENTIONS = "convention"
_FAMILY_ORDER = (
    "syntax inclusion needs order operator overrides deletion apply admission images update monitoring bundle "
    "convention"
)
BUILT_IN = "payload_lint_rules"
_ORIGINS = (*get_args(OriginName), "index")

Rules = Mapping[str, Rule]


@cache
def all_rules() -> dict[str, Rule]:
    """Every installed rule by name, family by family."""
    installed = list(built_in_rules())
    for family, module, attribute in sorted({(e.name, e.module, e.attr or "") for e in entry_points(group=GROUP)}):
        for rule in _rules_in(family, module, attribute):
            _check_declaration(rule, module)
            installed.append(rule)
    rules: dict[str, Rule] = {}
    for rule in installed:
        first = rules.setdefault(rule.name, rule)
        if first.check is not rule.check:
            raise LintError(f'two rules are named "{rule.name}": in "{first.family}" and in "{rule.family}"')
    return rules


def rules_with_checks(config: Config) -> dict[str, Rule]:
    """The installed rules, and then the checks of a config."""
    rules, where = dict(all_rules()), config.source.file.path
    taken = {*_groups(rules), FAMILY}
    for entry in config.source["checks"]:
        rule = rule_of(entry.value, FAMILY, is_built_in=False)
        if rule.name in taken:
            raise LintError(f'{where}: the check "{rule.name}" takes the name of another rule, or of a family')
        refuse_if_malformed(rule, where)
        taken.add(rule.name)
        rules[rule.name] = rule
    return rules


@cache
def built_in_rules() -> list[Rule]:
    """A family is a directory, in which each rule has a Python module or, if it is a check, a YAML file."""
    families = [package.name for package in iter_modules(import_module(BUILT_IN).__path__) if package.ispkg]
    rules = []
    for family in sorted(families, key=[*_FAMILY_ORDER.split(), *families].index):
        rules += sorted(_rules_of_family(family), key=lambda rule: rule.name)
    return [*rules, unused_ignore._replace(family="config")]


def _rules_of_family(family: str) -> Iterator[Rule]:
    package = import_module(f"{BUILT_IN}.{family}")
    for module in iter_modules(package.__path__, f"{package.__name__}."):
        # A rule that a module only imports belongs to the family of its own module.
        yield from (rule for rule in _rules_in(family, module.name, "") if rule.check.__module__ == module.name)
    for path in Path(package.__path__[0]).glob("*.yaml"):
        (document,) = decode(path.read_bytes()).documents
        yield rule_of(document.value, family, is_built_in=True)


def _check_declaration(rule: Rule, module: str) -> None:
    named = f'the rule "{rule.name}" of {module}'
    if rule.severity not in SEVERITIES:
        raise LintError(f'{named} has the unknown level "{rule.severity}"')
    if isinstance(rule.origins, str) or not rule.origins:
        raise LintError(f"{named} must give its origins as a list of one or more names")
    for origin in rule.origins:
        if origin not in _ORIGINS:
            hint = did_you_mean(str(origin), _ORIGINS) or f"; there are {listed(_ORIGINS)}"
            raise LintError(f'{named} has the unknown origin "{origin}"{hint}')


def _rules_in(family: str, module: str, attribute: str) -> list[Rule]:
    """The rules in a module, or only its `attribute` if one is named."""
    try:
        loaded = import_module(module)
        values = [getattr(loaded, attribute)] if attribute else list(vars(loaded).values())
    except Exception as error:
        raise LintError(f'cannot load the rules of "{family}" from {module}: {error!r}') from None
    return [value._replace(family=family) for value in values if isinstance(value, Rule)]


def _groups(rules: Rules) -> dict[str, set[str]]:
    groups = {"all": set(rules), "default": {name for name, rule in rules.items() if rule.default}}
    groups[OPENSHIFT_CI] = {name for name in rules if any(code.in_openshift_ci for code in rules[name].codes.values())}
    for rule in rules.values():
        groups.setdefault(rule.family, set()).add(rule.name)
    return groups | {name: {name} for name in rules}


def expand(names: Collection[str], rules: Rules, where: str) -> set[str]:
    """The rules that some names of rules and families, `default`, `openshift-ci` or `all` stand for."""
    groups = _groups(rules)
    for name in names:
        if name not in groups:
            hint = did_you_mean(name, groups) or "; `payload-lint explain` lists them"
            raise LintError(f'{where}: "{name}" is not a rule or a family{hint}')
    return set().union(*(groups[name] for name in names))


def split_code(name: str, rules: Rules, where: str) -> tuple[str, str]:
    """The two parts of `rule[code]`. Any other name comes back whole, with no code."""
    match = re.fullmatch(r"(.+)\[(.*)\]", name)
    if not match:
        return name, ""
    rule_name, code = match.groups()
    expand([rule_name], rules, where)
    rule = rules.get(rule_name)
    if rule is None:
        raise LintError(f'{where}: "{rule_name}" is not a single rule, so it has no sub-codes')
    if rule.codes and code not in rule.codes and (rule_name, code) not in SUCCESSORS:
        hint = did_you_mean(code, rule.codes) or f"; it has {listed(rule.codes, most=30)}"
        raise LintError(f'{where}: the rule "{rule.name}" has no sub-code "{code}"{hint}')
    return rule_name, code
