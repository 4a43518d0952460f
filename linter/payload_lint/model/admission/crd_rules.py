"""Judges the CEL rules of CRDs as the API server does when it is given one."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from payload_lint.cel.budget import RULE_LIMIT, SCHEMA_LIMIT, advice_for, repeats
from payload_lint.cel.checker import Checked
from payload_lint.cel.cost import estimate
from payload_lint.cel.rules import RULES, broken_rules, compiled, entries_of
from payload_lint.cel.shapes import Shape
from payload_lint.cel.tree import CompileError
from payload_lint.cel.types import BOOL, STRING
from payload_lint.model.admission.expressions import new_libraries, refused, too_new
from payload_lint.model.admission.faults import CelFault
from payload_lint.model.admission.unguarded import unguarded_field
from payload_lint.model.manifest.field import Field
from payload_lint.model.schema.keywords import fields_of, is_partly_unknown
from payload_lint.model.schema.walk import SchemaNode, SchemaWalk, child_schema, is_in_map
from payload_lint.read.templates.unknowns import holds_unknown, is_unknown
from payload_lint.release.facts import Release
from payload_lint.release.kubernetes import Schema
from payload_lint.util.wording import listed

_REASONS = ("FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate")
_PATH_STEP = re.compile(r"\.([^.\[\]]+)|\['((?:\\.|[^'\\])*)'\]")


class _Expression(NamedTuple):
    """A rule or a message that has been compiled. `key` leads to it from its schema's list of rules."""

    key: tuple[int, str]
    outcome: Checked | CompileError
    cost: int = 0


class _Rules(NamedTuple):
    """All that depends only on the part of a schema that has some rules, and not on where that is."""

    shape: Shape
    expressions: list[_Expression]
    malformed: list[tuple[tuple[int, str], str]]
    unguarded: list[tuple[int, str, int]]


class RuleJudge:
    """Finds the faults in the CEL rules of CRDs. Share one judge among a payload's CRDs, as they repeat each other."""

    def __init__(self, release: Release) -> None:
        self._release = release
        self._known: dict[str, tuple[list[object], list[_Rules | str]]] = {}  # by keywords: the parts, and the result
        self._walk = SchemaWalk(self._look_at)

    def faults(self, root: Field) -> Iterator[CelFault]:
        """The faults in the schema of one version."""
        costs: list[tuple[int, SchemaNode, _Expression]] = []
        has_unknowns = root.source.file.origin.is_operand and holds_unknown(root.value)
        for node, result in self._walk.find(root.mapping):
            if has_unknowns and _rests_on_unknown(node):
                continue
            if isinstance(result, str):
                if not is_in_map(node):
                    yield CelFault("default", root.at(*node.path, "default"), result, _place(node))
                continue
            containers = _containers(node)
            for fault in self._faults_here(result, node, containers, root):
                yield fault._replace(place=_place(node))
            count = repeats(result.shape, containers)
            costs += [(one.cost * (count if one.key[1] == "rule" else 1), node, one) for one in result.expressions]
        too_costly = [entry for entry in costs if entry[0] > RULE_LIMIT]
        for cost, node, expression in too_costly:
            yield self._over_budget(cost, node, expression, root)
        total = sum(cost for cost, *_ in costs)
        if total > SCHEMA_LIMIT and not too_costly:
            cost, node, expression = max(costs, key=lambda entry: entry[0])
            message = f"is the costliest of some that together cost {total:,}, and a version may cost {SCHEMA_LIMIT:,}"
            at = root.at(*node.path, RULES, *expression.key)
            yield CelFault("cost", at, message, _place(node), remedy="lower the bounds of what these rules read")

    def _look_at(self, node: SchemaNode) -> list[_Rules | str]:
        """Many fields differ only in their descriptions, and those are compiled once."""
        schema, is_root = node.schema, node.parent is None
        if RULES not in schema and not isinstance(schema.get("default"), dict | list):
            return []
        keywords = {name: value for name, value in schema.items() if name != "description"}
        parts = [keywords.pop(name, None) for name in ("properties", "items", "additionalProperties")]
        key = repr([is_root, keywords])
        if key not in self._known or self._known[key][0] != parts:
            self._known[key] = parts, _rules_and_default(schema, is_root)
        return self._known[key][1]

    def _faults_here(self, rules: _Rules, node: SchemaNode, containers: list[Shape], root: Field) -> Iterator[CelFault]:
        def at(key: tuple[int, str]) -> Field:
            return root.at(*node.path, RULES, *key)

        for key, message in rules.malformed:
            yield CelFault("entry", at(key), message)
        for key, outcome, _ in rules.expressions:
            if isinstance(outcome, CompileError):
                yield refused(outcome, at(key))
                continue
            libraries = new_libraries(outcome, self._release)
            if libraries:
                yield from too_new(libraries, at(key), self._release)
            if key[1] == "rule" and "oldSelf" in outcome.names and any(map(_has_nameless_items, containers)):
                remedy = "make the list a map list, or move the rule to the list"
                yield CelFault("old-self", at(key), "reads oldSelf in a list whose items have no keys", remedy=remedy)
        for position, name, offset in rules.unguarded:
            message = f'fails on an object that leaves out the optional field "{name}"'
            yield CelFault("unguarded", at((position, "rule")), message, "", offset, "test the field with has()", name)

    def _over_budget(self, cost: int, node: SchemaNode, expression: _Expression, root: Field) -> CelFault:
        amount = f"{cost:,}" if cost < 100 * RULE_LIMIT else "over a hundred times too much"
        message = f"is estimated to cost {amount}, and may cost {RULE_LIMIT:,}"
        remedy = "simplify it: the server knows no size for some value that it makes, so no bound would help"
        containers = _containers(node) if expression.key[1] == "rule" else []
        if isinstance(expression.outcome, Checked):
            shape = Shape(node.schema, node.value_path or "self", node.parent is None)
            advice = advice_for(expression.outcome, shape, containers)
            if advice:
                bounds = (
                    f"{one.name.removeprefix('self.')} {one.bound_keyword}: {advice.bound}" for one in advice.shapes
                )
                remedy = f"give {listed(bounds)}, or less"
        return CelFault("cost", root.at(*node.path, RULES, *expression.key), message, _place(node), remedy=remedy)


def _rests_on_unknown(node: SchemaNode) -> bool:
    """A rule is compiled against its part of the schema, and costed by the bounds of the lists and maps around that."""
    around = (value for outer in node.lineage() for key, value in outer.schema.items() if key != "description")
    return is_partly_unknown(node.schema) or any(map(is_unknown, around))


def _place(node: SchemaNode) -> str:
    return node.value_path or "the root"


def _containers(node: SchemaNode) -> list[Shape]:
    """The lists and maps around a node, the outermost first."""
    inside = (step for step in node.lineage() if len(step.steps) == 1)
    return [Shape(step.parent.schema, step.parent.value_path) for step in inside if step.parent]


def _has_nameless_items(container: Shape) -> bool:
    return container.kind == "array" and container.schema.get("x-kubernetes-list-type") != "map"


def _rules_and_default(schema: Schema, is_root: bool) -> list[_Rules | str]:
    """The rules on a part of a schema, and what is wrong with its default."""
    results: list[_Rules | str] = []
    if RULES in schema:
        rules = _Rules(Shape(schema, is_resource=is_root), [], [], [])
        for position, entry in entries_of(schema):
            _add_entry(rules, position, entry)
        results.append(rules)
    if "default" in schema:
        results += _refused_default(schema)
    return results


def _add_entry(rules: _Rules, position: int, entry: dict[str, Any]) -> None:
    shape = rules.shape
    rules.malformed.extend(((position, key), message) for key, message in _malformed(entry, shape))
    for key, wanted in (("rule", BOOL), ("messageExpression", STRING)):
        text = entry.get(key)
        if type(text) is not str or not text.strip() or not shape.type:
            continue
        try:
            checked = compiled(text, wanted, shape, entry.get("optionalOldSelf") is True)
        except CompileError as error:
            rules.expressions.append(_Expression((position, key), error))
            continue
        rules.expressions.append(_Expression((position, key), checked, estimate(checked, shape).units))
        if key == "rule" and "oldSelf" not in checked.names:
            rules.unguarded.extend((position, *unguarded) for unguarded in unguarded_field(checked, shape))
            if entry.get("optionalOldSelf") is not None:
                rules.malformed.append(((position, "optionalOldSelf"), "may be set only if the rule reads oldSelf"))


def _malformed(entry: dict[str, Any], shape: Shape) -> Iterator[tuple[str, str]]:
    """What is wrong with the keys of one rule. A value of the wrong type is a matter for the schema of CRDs."""
    texts = {key: value for key, value in entry.items() if type(value) is str and value}
    for key in ("rule", "message", "messageExpression", "fieldPath"):
        if key in texts and not texts[key].strip():
            yield key, "is blank"
    if re.search(r"[\r\n]", texts.get("message", "").strip()):
        yield "message", "has a line break"
    elif re.search(r"[\r\n]", texts.get("rule", "").strip()) and "message" not in texts:
        yield "rule", "has a line break, and so needs a message"
    if texts.get("reason", _REASONS[0]) not in _REASONS:
        yield "reason", f"must be {listed(_REASONS, 'or')}"
    if texts.get("fieldPath", "").strip() and not _leads_to_field(texts["fieldPath"], shape.schema):
        yield "fieldPath", "does not lead to a field, as .spec.name or .labels['a.b'] would"
    if not shape.type:
        yield "rule", "is on a part of the schema that has no type"


def _leads_to_field(path: str, schema: Schema) -> bool:
    if _PATH_STEP.sub("", path):
        return False
    for plain, quoted in _PATH_STEP.findall(path):
        name = plain or re.sub(r"\\(.)", r"\1", quoted)
        if name not in fields_of(schema) and (fields_of(schema) or not schema.get("additionalProperties")):
            return False
        schema = child_schema(schema, name) or {}
    return True


def _refused_default(schema: Schema) -> list[str]:
    """The server runs a default through the rules as it is written, both as a new value and as an unchanged one."""
    default, shape = schema["default"], Shape(schema)
    for old in (default, None):
        for broken in broken_rules(shape, default, old):
            return [broken.fault]
    return []
