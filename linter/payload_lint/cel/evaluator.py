"""Works out the value of an expression that has been checked."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from payload_lint.cel.checker import Checked
from payload_lint.cel.functions.lists import in_order
from payload_lint.cel.functions.operators import required_entry
from payload_lint.cel.functions.overload import Overload
from payload_lint.cel.shapes import escaped
from payload_lint.cel.tree import Call, Collection, Literal, Loop, Name, Node, Select, dotted_name, room_to_recurse
from payload_lint.cel.types import DYN
from payload_lint.cel.values import (
    NONE,
    TYPE_NAMES,
    UNKNOWN,
    Failure,
    Opaque,
    OpenList,
    Optional,
    Partial,
    Undecided,
    has_key,
    known,
    short_circuit,
    type_name,
)

MOST_STEPS = 200_000
_ITEMS_PER_STEP = 10
_CHARACTERS_PER_STEP = 100
_FOR_OPEN_LISTS = ("in", "or", "orValue", "hasValue", "value", "dyn", "type")  # these do not rest on its length
Scope = Mapping[str, Any]


def evaluate(checked: Checked, variables: Scope) -> Any:
    """Raises Failure as the server would, and Undecided if we cannot tell. A variable that is not given is unknown."""
    with room_to_recurse():
        return _Evaluator(checked).value(checked.root, variables)


class _Evaluator:
    def __init__(self, checked: Checked) -> None:
        self._checked = checked
        self._steps = 0

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise Undecided

    def _spend_on_parts(self, value: Any) -> None:
        """A value that holds another twice is twice as much work to compare, however quickly it was made."""
        pending = [value]
        while pending:
            part = pending.pop()
            if isinstance(part, list | dict | Optional):
                self._spend(len(part))
                pending += part.values() if isinstance(part, dict) else part

    def value(self, node: Node, scope: Scope) -> Any:
        self._spend(1)
        if isinstance(node, Literal):
            return node.value
        if isinstance(node, Name):
            return _value_of_name(node.name, scope)
        if isinstance(node, Select):
            return self._select(node, scope)
        if isinstance(node, Call):
            return self._call(node, scope)
        if isinstance(node, Collection):
            return self._collection(node, scope)
        return self._loop(node, scope)

    def _as_bool(self, node: Node, scope: Scope) -> bool:
        value = self.value(node, scope)
        if type(value) is not bool:
            raise Failure(f"a {type_name(value)} is not true or false")
        return value

    def _select(self, node: Select, scope: Scope) -> Any:
        if id(node.operand) not in self._checked.types:  # the checker took the whole for one dotted name
            return _value_of_name(dotted_name(node) or "", scope)
        holder = self.value(node.operand, scope)
        is_optional = node.optional or isinstance(holder, Optional)
        if holder == NONE:
            return False if node.test else NONE
        if isinstance(holder, Optional):
            holder = holder.value
        if not isinstance(holder, dict):
            if node.test or is_optional:
                raise Undecided  # versions of CEL differ on this
            raise Failure(f"no such key: {node.field}")
        key = node.field
        has_schema = self._checked.types[id(node.operand)] != DYN
        if has_schema and key not in holder and f"__{key}__" in holder:  # a reserved word is stored with its escape
            key = escaped(key)
        if node.test:
            return has_key(holder, key)
        if is_optional:
            return Optional(True, known(holder[key])) if has_key(holder, key) else NONE
        return required_entry(holder, key)

    def _call(self, node: Call, scope: Scope) -> Any:
        if node.function in ("&&", "||"):
            return short_circuit(node.function == "||", (partial(self._as_bool, one, scope) for one in node.arguments))
        if node.function == "?:":
            condition, if_true, if_false = node.arguments
            return self.value(if_true if self._as_bool(condition, scope) else if_false, scope)
        arguments: list[Any] = []
        for argument in node.arguments:
            is_unused_fallback = node.function in ("or", "orValue") and arguments and arguments != [NONE]
            if is_unused_fallback:
                arguments.append(NONE)
            else:
                arguments.append(self.value(argument, scope))
        if node.function in ("[]", "[?]") and isinstance(arguments[0], list):
            arguments[1] = _as_position(arguments[1])
        if node.function not in _FOR_OPEN_LISTS and any(map(_is_open_list, arguments)):
            raise Undecided
        self._spend(_effort(node.function, arguments))
        for overload in self._checked.overloads[id(node)]:
            if _takes(overload, arguments):
                return known(overload.run(*arguments))
        if node.function == "[?]":
            raise Undecided  # versions of CEL differ on this
        raise Failure(f'"{node.function}" does not take {" and ".join(map(type_name, arguments))}')

    def _collection(self, node: Collection, scope: Scope) -> Any:
        entries = {}
        for position, part in enumerate(node.values):
            value = self.value(part, scope)
            self._spend_on_parts(value)
            if position not in node.optional:
                entries[position] = value
            elif value != NONE:
                entries[position] = value.value if isinstance(value, Optional) else value
        if node.keys is None:
            return list(entries.values())
        return _as_map((self.value(node.keys[position], scope), value) for position, value in entries.items())

    def _loop(self, node: Loop, scope: Scope) -> Any:
        target = self.value(node.target, scope)
        if node.macro in ("optMap", "optFlatMap"):
            return self._on_optional(node, target, scope)
        scopes = ({**scope, **dict(zip(node.variables, parts, strict=True))} for parts in _loop_variables(target, node))
        if node.macro in ("all", "exists"):
            return short_circuit(node.macro == "exists", (partial(self._as_bool, node.body, inner) for inner in scopes))
        if node.macro in ("exists_one", "filter"):
            kept = [inner[node.variables[0]] for inner in scopes if self._as_bool(node.body, inner)]
            return kept if node.macro == "filter" else len(kept) == 1
        chosen = (inner for inner in scopes if not node.condition or self._as_bool(node.condition, inner))
        return _collected_value(
            node.macro, [(inner[node.variables[0]], self.value(node.body, inner)) for inner in chosen]
        )

    def _on_optional(self, node: Loop, target: Any, scope: Scope) -> Any:
        if not isinstance(target, Optional):
            raise Failure(f"{node.macro}() needs an optional")
        if not target.has_value:
            return NONE
        value = self.value(node.body, {**scope, node.variables[0]: target.value})
        return Optional(True, value) if node.macro == "optMap" else value


def _value_of_name(name: str, scope: Scope) -> Any:
    if name not in scope and name in TYPE_NAMES:
        return Opaque("type", TYPE_NAMES[name])
    return known(scope.get(name, UNKNOWN))


def _is_open_list(value: Any) -> bool:
    return isinstance(value.value if isinstance(value, Optional) else value, OpenList)


def _as_position(index: Any) -> Any:
    """Any whole number is a position in a list, though only a dyn gets another type than int past the checker."""
    if type_name(index) in ("uint", "double") and float(index).is_integer():
        return int(index)
    return index


def _effort(function: str, arguments: list[Any]) -> int:
    """Roughly the steps that a call takes, so that no expression runs for long."""
    lengths = [len(one) for one in arguments if isinstance(one, list | dict)]
    may_compare_all_pairs = function.startswith("sets.") or function in ("distinct", "==", "!=")
    if may_compare_all_pairs:
        return max(lengths, default=0) ** 2 // _ITEMS_PER_STEP
    characters = sum(len(argument) for argument in arguments if isinstance(argument, str | bytes))
    return sum(lengths) // _ITEMS_PER_STEP + characters // _CHARACTERS_PER_STEP


def _takes(overload: Overload, arguments: list[Any]) -> bool:
    pairs = zip(overload.parameters, arguments, strict=True)
    return all(wanted.name in ("A", "B", "dyn", type_name(value)) for wanted, value in pairs)


def _loop_variables(target: Any, node: Loop) -> Iterator[tuple[Any, ...]]:
    """The known entries of a partial map or list come first, as one of them may decide the macro."""
    if isinstance(target, dict):
        yield from (pair[: len(node.variables)] for pair in target.items())
    elif isinstance(target, OpenList):
        yield from ((UNKNOWN, item)[-len(node.variables) :] for item in target)
    elif isinstance(target, list):
        yield from (pair[-len(node.variables) :] for pair in enumerate(target))
    else:
        raise Failure(f"{node.macro}() needs a list or a map")
    if isinstance(target, Partial | OpenList):
        raise Undecided


def _collected_value(macro: str, pairs: list[tuple[Any, Any]]) -> Any:
    """What a macro gives. `pairs` has, for each step, the values of its first variable and of its body."""
    values = [value for _, value in pairs]
    if macro == "transformMap":
        return _as_map(pairs)
    if macro == "transformMapEntry":
        if not all(isinstance(value, dict) for value in values):
            raise Failure("transformMapEntry() needs maps")
        return _as_map(entry for value in values for entry in value.items())
    if macro == "sortBy":
        in_order(values)  # raises Failure if they cannot be compared
        return [item for item, _ in sorted(pairs, key=lambda pair: pair[1])]
    return values


def _as_map(entries: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    mapping: dict[Any, Any] = {}
    for key, value in entries:
        if type_name(key) not in ("string", "int", "uint", "bool") or key in mapping:
            raise Undecided  # versions of CEL differ on such keys
        mapping[key] = value
    return mapping
