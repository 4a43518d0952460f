"""Refuses a check that cannot work, so that it never passes in silence."""

from collections.abc import Iterable, Iterator

from payload_lint.cel.tree import CompileError, Name, Select, nodes_in
from payload_lint.engine.checks.case import TEXTS, Case
from payload_lint.engine.checks.declaration import FAMILY, DataCheck
from payload_lint.engine.checks.scope import VARIABLES
from payload_lint.engine.rule import Rule
from payload_lint.errors import LintError
from payload_lint.model.manifest.manifest import GROUPS, WORKLOADS
from payload_lint.model.payload import Payload
from payload_lint.model.schema.kinds import Kinds
from payload_lint.release.facts import Release, is_section, known_releases
from payload_lint.release.kubernetes import table_of
from payload_lint.util.wording import did_you_mean, near_miss

_SCHEMAS = {"pod": "core.v1.PodSpec", "container": "core.v1.Container"}


def refuse_if_malformed(rule: Rule, where: str) -> None:
    """Raises LintError for the mistakes that show without any manifest."""
    for case in _cases_of(rule):
        for mistake in _mistakes(case):
            raise LintError(f'{where}: the check "{rule.name}" {mistake}')


def refuse_unknown_kinds(rules: Iterable[Rule], payloads: Iterable[Payload], where: str) -> None:
    """Raises LintError for a check of the config. A kind that is written with an unknown group is taken on trust."""
    named = [(rule, name) for rule in rules if rule.family == FAMILY for case in _cases_of(rule) for name in case.kinds]
    if not named:
        return
    newest = Kinds(_newest_release(), [])
    known = _known_kinds(payloads, newest)
    for rule, name in named:
        if name in known:
            continue
        hint = did_you_mean(name, known)
        group = name.partition(".")[2]
        if hint or not group or group in {"core", *newest.built_in_groups}:
            hint = hint or "; if another product defines it, write it as Kind.group"
            raise LintError(f'{where}: the check "{rule.name}" names the unknown kind "{name}"{hint}')


def _known_kinds(payloads: Iterable[Payload], newest: Kinds) -> set[str]:
    """Each as `Kind` and as `Kind.group`."""
    apis = set(newest.known)
    for payload in payloads:
        apis.update(payload.kinds.known, (manifest.identity.api for manifest in payload.with_index))
    pairs = {(api.kind, api.group) for api in apis} | set(GROUPS.items())
    return {kind for kind, _ in pairs} | {f"{kind}.{group or 'core'}" for kind, group in pairs}


def _cases_of(rule: Rule) -> list[Case]:
    return rule.check.cases if isinstance(rule.check, DataCheck) else []


def _newest_release() -> Release:
    return Release(known_releases()[-1])


def _mistakes(case: Case) -> Iterator[str]:
    for key in ("require", "message"):
        if key not in case.data:
            yield f'has a case with no "{key}"'
    if "fix" in case.data and "at" not in case.data and "fields" not in case.data:
        yield 'has a fix, and no "at" to say which field it sets'
    for kind in case.kinds if case.each != "object" else ():
        if kind.partition(".")[0] not in WORKLOADS:
            yield f"is for each {case.each}, but a {kind} has no pods{did_you_mean(kind, WORKLOADS)}"
    for name, section in case.data.get("facts", {}).items():
        if name in VARIABLES:
            yield f'cannot call a fact "{name}", which is a variable already'
        if not is_section(section):
            yield f'names the fact "{section}", which the release data does not have'
    for key in TEXTS:
        try:
            case.text(key)
        except CompileError as error:
            yield f'has an expression in its "{key}" that does not compile: {error}'
    try:
        yield from _wrong_fields(case)
    except CompileError as error:
        yield f"does not compile: {error}, at character {error.offset + 1}"


def _wrong_fields(case: Case) -> Iterator[str]:
    """A field that is never there makes a requirement always true, or always false. A newer release may add one."""
    selections = [node for node in nodes_in(case.requirement.root) if isinstance(node, Select)]
    if case.each not in _SCHEMAS or "fields" in case.data:
        return
    fields = table_of(_newest_release()).schema(_SCHEMAS[case.each])["properties"]
    for node in selections:
        if not isinstance(node.operand, Name) or node.operand.name != "self" or node.field in fields:
            continue
        if node.field in ("spec", "metadata"):
            yield f"reads self.{node.field}, which is not there; for the pod's, write template.{node.field}"
        if near_miss(node.field, fields):
            yield f"reads self.{node.field}, which no {case.each} has{did_you_mean(node.field, fields)}"
