"""Which rules run, and at what level, as the config file and the command line say."""

from typing import cast

from payload_lint.config.file import Config
from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.rule import Rule
from payload_lint.engine.running.registry import CONVENTIONS, OPENSHIFT_CI, expand, rules_with_checks, split_code
from payload_lint.errors import LintError
from payload_lint.model.finding import Severity


class Selection:
    """`known` is every rule by name, the config's checks included, and `rules` are those to run.

    `levels` has the level that the file gives each rule, where None turns it off. The rules `in_full` are selected
    other than as `default` or `openshift-ci`, and so report each branch and object.
    """

    def __init__(self, config: Config) -> None:
        options = config.options
        if options.select == ():
            raise LintError("--select: name at least one rule or family")
        self.known = rules_with_checks(config)
        self.levels = self._configured_levels(config)
        self._has_conventions = _adds_conventions(config)
        self.rules = self._selected_rules(config)
        self._names = options.select if options.select is not None else [*config.select, *config.levels]
        by_name = [name for name in self._names if name not in ("default", OPENSHIFT_CI)]
        self.in_full = expand(by_name, self.known, "--select")

    def reports(self, diagnostic: Diagnostic) -> bool:
        """Whether a finding's sub-code is reported. The conventions are the platform's, and do not bind a bundle."""
        rule, code = diagnostic.rule, diagnostic.code
        if rule.name in self.in_full:
            return True
        is_default = rule.default and code.default and "default" in self._names
        if diagnostic.location.file.origin.is_bundle:
            return is_default and code.default_in_bundles
        return is_default or self._has_conventions or (OPENSHIFT_CI in self._names and code.in_openshift_ci)

    def _configured_levels(self, config: Config) -> dict[str, Severity | None]:
        """A rule's own entry beats its family's."""
        where = f"{config.source.file.path}: rules"
        entries = [(name, expand([name], self.known, where), level) for name, level in config.levels.items()]
        levels: dict[str, Severity | None] = {}
        for _, names, level in sorted(entries, key=lambda entry: (-len(entry[1]), entry[0] in self.known)):
            levels |= dict.fromkeys(names, None if level == "off" else cast(Severity, level))
        return levels

    def _selected_rules(self, config: Config) -> list[Rule]:
        """--select replaces the file's choice, and --ignore takes from either."""
        options = config.options
        if options.select is not None:
            names = expand(options.select, self.known, "--select")
        else:
            names = expand(config.select, self.known, f"{config.source.file.path}: select")
            if self._has_conventions:
                names |= {rule.name for rule in self.known.values() if rule.family == CONVENTIONS}
            names = {name for name in names | self.levels.keys() if self.levels.get(name, True)}
        whole = [name for name in options.ignore if not split_code(name, self.known, "--ignore")[1]]
        names -= expand(whole, self.known, "--ignore")
        return [rule for name, rule in self.known.items() if name in names]


def _adds_conventions(config: Config) -> bool:
    """Conventions are too noisy for old code, so by default they are checked only for what a change adds."""
    options = config.options
    if options.since is None or options.select is not None or "select" in config.source.at():
        return False
    return config.levels.get(CONVENTIONS) != "off" and CONVENTIONS not in options.ignore
