"""Gives each part of an expression its type, and refuses what the server's compiler refuses."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from payload_lint.cel.functions import FUNCTIONS
from payload_lint.cel.functions.operators import ORDERED
from payload_lint.cel.functions.overload import STANDARD, Overload
from payload_lint.cel.literals import check_literals
from payload_lint.cel.parser import parse
from payload_lint.cel.shapes import Shape, escaped
from payload_lint.cel.tree import (
    Call,
    Collection,
    CompileError,
    Literal,
    Loop,
    Name,
    Node,
    Select,
    dotted_name,
    room_to_recurse,
)
from payload_lint.cel.types import (
    BOOL,
    DYN,
    INT,
    RESERVED,
    UNSET,
    Bindings,
    Type,
    are_same,
    fits,
    optional_of,
    widest,
    with_bindings,
)
from payload_lint.cel.values import TYPE_NAMES, type_name
from payload_lint.util.wording import did_you_mean, listed, near_miss

Variables = Mapping[str, Type]


class Checked(NamedTuple):
    """An expression that compiles. `types` and `overloads` are by the id of a node.

    `names` are the variables that it reads, and `libraries` those that it needs, each with where it first does.
    """

    root: Node
    type: Type
    types: dict[int, Type]
    overloads: dict[int, list[Overload]]
    names: set[str]
    libraries: dict[str, int]


class Objects:
    """The fields of the object types that an expression has come across."""

    def __init__(self, *shapes: Shape) -> None:
        self._shapes: dict[Type | None, Shape] = {}
        self._declared: dict[Type, Variables] = {}
        for shape in shapes:
            self._add(shape)

    def _add(self, shape: Shape) -> None:
        while shape.item:
            shape = shape.item
        if shape.kind == "object":
            self._shapes[shape.type] = shape

    def declare(self, holder: Type, fields: Variables) -> None:
        """An object type that has no schema."""
        self._declared[holder] = fields

    def field_names(self, holder: Type) -> list[str] | None:
        """None if it is no object."""
        if holder in self._shapes:
            return list(self._shapes[holder].field_names)
        return list(self._declared[holder]) if holder in self._declared else None

    def field(self, holder: Type, name: str) -> Type | None:
        if holder not in self._shapes:
            return self._declared.get(holder, {}).get(name)
        shape = self._shapes[holder].field(name)
        if shape is None:
            return None
        self._add(shape)
        return shape.type


def check(text: str, variables: Variables, objects: Objects) -> Checked:
    """Raises CompileError."""
    checker = _Checker(Checked(parse(text), DYN, {}, {}, set(), {}), variables, objects)
    with room_to_recurse():
        return checker.checked._replace(type=checker.type_of(checker.checked.root, {}))


class _Checker:
    """Fills in `checked` as it goes. `local` is always the variables of the macros around a node."""

    def __init__(self, checked: Checked, variables: Variables, objects: Objects) -> None:
        self.checked = checked
        self._variables = variables
        self._objects = objects
        self._is_inside_format = False  # a list in a call of format() may have items of several types

    def type_of(self, node: Node, local: Variables) -> Type:
        node_type: Type | None
        if isinstance(node, Literal):
            node_type = Type(type_name(node.value))
        elif isinstance(node, Name):
            node_type = local.get(node.name) or self._global(node.name)
            if not node_type:
                raise self._not_defined(node, local)
        elif isinstance(node, Select):
            node_type = self._global(dotted_name(node) or "") or self._select(node, local)
        elif isinstance(node, Call):
            node_type = self._call(node, local)
        elif isinstance(node, Collection):
            node_type = self._collection(node, local)
        else:
            node_type = self._loop(node, local)
        self.checked.types[id(node)] = node_type
        return node_type

    def _global(self, name: str) -> Type | None:
        if name in self._variables:
            self.checked.names.add(name)
            return self._variables[name]
        return Type("type") if name in TYPE_NAMES else None

    def _not_defined(self, node: Name, local: Variables) -> CompileError:
        hint = did_you_mean(node.name, [*self._variables, *local, "true", "false", "null"])
        if "self" in self._variables and self._objects.field(self._variables["self"], node.name):
            hint = f'; did you mean "self.{node.name}"?'
        return CompileError(f'"{node.name}" is not defined{hint}', node.offset)

    def _note_library(self, library: str, node: Node) -> None:
        self.checked.libraries.setdefault(library, node.offset)

    def _select(self, node: Select, local: Variables) -> Type:
        holder = self.type_of(node.operand, local)
        is_optional = node.optional or holder.name == "optional"
        if holder.name == "optional":
            holder = holder.parameters[0]
        if holder.name == "map":
            field_type = holder.parameters[1]
        elif holder in (DYN, UNSET):
            field_type = DYN
        else:
            field_type = self._field(holder, node)
        if is_optional:
            self._note_library("optionals", node)
        if node.test:
            return BOOL
        return optional_of(field_type) if is_optional else field_type

    def _field(self, holder: Type, node: Select) -> Type:
        field_type = self._objects.field(holder, node.field)
        if not field_type and node.field in RESERVED:
            self._note_library("reserved words as fields", node)
            field_type = self._objects.field(holder, escaped(node.field))
        if field_type:
            return field_type
        names = self._objects.field_names(holder)
        if names is None:
            raise CompileError(f'a value of the type {holder} has no field "{node.field}"', node.offset)
        hint = ", as its schema has no type" if node.field in names else did_you_mean(node.field, names)
        raise CompileError(f'{holder.name.removeprefix("object ")} has no field "{node.field}"{hint}', node.offset)

    def _call(self, node: Call, local: Variables) -> Type:
        if node.function in ("&&", "||"):
            for argument in node.arguments:
                self._require(BOOL, argument, local, f'each side of "{node.function}"')
            return BOOL
        was_inside_format = self._is_inside_format
        if node.function == "format":
            self._is_inside_format = True
        argument_types = [self.type_of(argument, local) for argument in node.arguments]
        self._is_inside_format = was_inside_format
        if node.function not in FUNCTIONS:
            meant = near_miss(node.function, [*FUNCTIONS, "all", "exists", "exists_one", "filter", "has", "map"])
            hint = f'; did you mean "{meant}"?' if meant else ""
            raise CompileError(
                f"there is no function {node.function}(){hint}", node.offset, is_unknown_function=not meant
            )
        overloads, result = _resolve(node.function, node.is_method, tuple(argument_types))
        if not overloads:
            raise CompileError(_no_overload_message(node, argument_types), node.offset)
        check_literals(node, overloads[0], self.checked.types)
        self.checked.overloads[id(node)] = overloads
        self._note_library(overloads[0].library, node)
        return result

    def _require(self, wanted: Type, node: Node, local: Variables, what: str) -> None:
        actual = self.type_of(node, local)
        if not fits(actual, wanted, {}):
            raise CompileError(f"{what} must give {wanted}, not {actual}", node.offset)

    def _collection(self, node: Collection, local: Variables) -> Type:
        values = [self.type_of(value, local) for value in node.values]
        for position in node.optional:
            self._note_library("optionals", node)
            if values[position].name not in ("optional", "dyn"):
                raise CompileError('an entry that starts with "?" must be optional', node.values[position].offset)
            if values[position] != DYN:
                values[position] = values[position].parameters[0]
        if node.keys is None:
            return Type("list", (self._common_type(values, node),))
        keys = [self.type_of(key, local) for key in node.keys]
        # A key type with parameters could double in size with each nested map.
        keys = [DYN if key.parameters else key for key in keys]
        return Type("map", (self._common_type(keys, node), self._common_type(values, node)))

    def _common_type(self, types: list[Type], node: Collection) -> Type:
        common = UNSET
        for one in types:
            if not are_same(common, one):
                if self._is_inside_format:
                    return DYN
                raise CompileError(f"the entries must be of one type, not {common} and {one}", node.offset)
            common = widest(common, one)
        return common

    def _loop(self, node: Loop, local: Variables) -> Type:
        target = self.type_of(node.target, local)
        bound = _variable_types(target, node)
        inner = {**local, **dict(zip(node.variables, bound, strict=True))}
        if len(bound) == 2:
            self._note_library("two-variable macros", node)
        else:
            self._note_library(_MACRO_LIBRARIES.get(node.macro, STANDARD), node)
        if node.condition:
            self._require(BOOL, node.condition, inner, f"the condition of {node.macro}()")
        if node.macro in ("all", "exists", "exists_one", "filter"):
            self._require(BOOL, node.body, inner, f"the condition of {node.macro}()")
            return Type("list", bound) if node.macro == "filter" else BOOL
        return _collected_type(node, target, bound[0], self.type_of(node.body, inner))


_MACRO_LIBRARIES = {"optMap": "optionals", "optFlatMap": "optionals", "sortBy": "list extensions"}
# The types that some macros want of their target, and of their body.
_MACRO_TARGETS = {"optMap": ["optional"], "optFlatMap": ["optional"], "sortBy": ["list"]}
_MACRO_BODIES = {"optFlatMap": ("optional",), "transformMapEntry": ("map",), "sortBy": ORDERED}


@lru_cache(maxsize=4096)
def _resolve(function: str, is_method: bool, argument_types: tuple[Type, ...]) -> tuple[list[Overload], Type]:
    """The overloads that take some arguments, and the type of the call."""
    overloads = []
    results = set()
    unbound = DYN if DYN in argument_types else UNSET  # the type for an `A` or a `B` that no argument decides
    for overload in FUNCTIONS[function]:
        bindings: Bindings = {}
        if overload.is_method == is_method and _takes(overload, argument_types, bindings):
            overloads.append(overload)
            results.add(with_bindings(overload.result, bindings, unbound))
    if len(results) == 1:
        return overloads, results.pop()
    return overloads, DYN


def _takes(overload: Overload, argument_types: tuple[Type, ...], bindings: Bindings) -> bool:
    if len(argument_types) != len(overload.parameters):
        return False
    return all(fits(one, wanted, bindings) for one, wanted in zip(argument_types, overload.parameters, strict=True))


def _no_overload_message(node: Call, argument_types: list[Type]) -> str:
    names = [str(one) for one in argument_types]
    if not node.function[0].isalpha() or node.function == "in":
        return f'"{node.function}" does not take {listed(names)}'
    if node.is_method:
        return f"there is no {names[0]}.{node.function}({', '.join(names[1:])})"
    return f"there is no {node.function}({', '.join(names)})"


def _variable_types(target: Type, node: Loop) -> tuple[Type, ...]:
    """The types of a macro's variables."""
    count = len(node.variables)
    if target in (DYN, UNSET):
        return (DYN,) * count
    wanted = _MACRO_TARGETS.get(node.macro, ["list", "map"])
    if target.name not in wanted:
        raise CompileError(f"{node.macro}() needs {listed(wanted, 'or')}, not {target}", node.offset)
    if target.name == "list" and count == 2:
        return INT, target.parameters[0]
    return target.parameters[:count]


def _collected_type(node: Loop, target: Type, first_variable: Type, body: Type) -> Type:
    """The type of a macro that collects what its body gives."""
    allowed = _MACRO_BODIES.get(node.macro)
    if allowed and body.name not in (*allowed, "dyn", "unset"):
        raise CompileError(f"{node.macro}() cannot use a value of the type {body}", node.body.offset)
    if node.macro == "optMap":
        return optional_of(body)
    if node.macro in ("optFlatMap", "transformMapEntry"):
        return body
    if node.macro == "sortBy":
        return target
    if node.macro == "transformMap":
        key = DYN if first_variable.parameters else first_variable
        return Type("map", (key, body))
    return Type("list", (body,))
