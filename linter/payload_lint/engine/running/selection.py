"""Which rules run, and at what level, as the config file and the command line say."""

from collections.abc import Callable, Sequence
from typing import cast

from payload_lint.config.file import Config
from payload_lint.engine.rule import Rule
from payload_lint.engine.running.registry import OPENSHIFT_CI, expand, in_order, split_code
from payload_lint.errors import LintError
from payload_lint.model.finding import Severity


def configured_levels(config: Config) -> dict[str, Severity | None]:
    """The level that the file gives each rule; None turns it off. A rule's own entry beats its family's."""
    entries = [(expand([name], f"{config.source.file.path}: rules"), level) for name, level in config.levels.items()]
    broad_first = sorted(entries, key=lambda entry: -len(entry[0]))
    return {rule: None if level == "off" else cast(Severity, level) for rules, level in broad_first for rule in rules}


def selected_rules(config: Config) -> list[Rule]:
    """The rules to run. --select replaces the file's choice, and --ignore takes from either."""
    options = config.options
    if options.select == ():
        raise LintError("--select: name at least one rule or family")
    if options.select is not None:
        names = expand(options.select, "--select")
    else:
        names, levels = expand(config.select, f"{config.source.file.path}: select"), configured_levels(config)
        names = {name for name in names | levels.keys() if levels.get(name, True)}
    whole = [name for name in options.ignore if not split_code(name, "--ignore")[1]]
    return in_order(names - expand(whole, "--ignore"))


def chosen_in_full(config: Config) -> set[str]:
    """The rules that are selected other than as `default` or `openshift-ci`, and so report each branch and object."""
    return expand([name for name in _names(config) if name not in ("default", OPENSHIFT_CI)], "--select")


def chosen_branches(config: Config) -> Callable[[Rule, str], bool]:
    """A test of whether a sub-code of a rule that runs is reported."""
    in_full, names = chosen_in_full(config), _names(config)

    def is_chosen(rule: Rule, name: str) -> bool:
        code = rule.branch(name)[1]
        if rule.name in in_full or (OPENSHIFT_CI in names and code.in_openshift_ci):
            return True
        return rule.default and code.default and "default" in names

    return is_chosen


def _names(config: Config) -> Sequence[str]:
    return config.options.select if config.options.select is not None else [*config.select, *config.levels]
