"""The server's estimate of the most that an expression can cost.

It follows the server's arithmetic where that is odd too, since the server's figure decides. In particular, a size is
looked up by a path whose first step is taken for `self`, whatever it is. So the items of a list that an expression has
made itself get the size of `self`.
"""

from collections.abc import Mapping
from typing import NamedTuple

from payload_lint.cel.checker import Checked
from payload_lint.cel.functions.lists import sort_cost
from payload_lint.cel.functions.overload import CALL_COST, NEW_LIST_COST, NEW_MAP_COST, STANDARD, UNBOUNDED, Argument
from payload_lint.cel.shapes import Shape
from payload_lint.cel.tree import Call, Collection, Literal, Loop, Name, Node, Select, room_to_recurse
from payload_lint.cel.types import DYN, Type

_ITEMS = "@items"  # the steps of a path that lead to the items of a list or a map, and to the keys of a map
_KEYS = "@keys"
_FIXED_SIZE_TYPES = ("bool", "int", "uint", "double", "duration", "timestamp")
_TYPES_WITH_FREE_FIELDS = ("dyn", "unset", "optional")  # the server counts nothing for selecting a field of these
_READ_COST = 1  # of a variable or a field
Path = tuple[str, ...]


class _MacroCost(NamedTuple):
    """What a macro costs by itself, and what each of its steps adds to the cost of its body."""

    fixed: int
    per_step: int


_MACRO_COSTS = {
    "all": _MacroCost(fixed=1, per_step=3),
    "exists": _MacroCost(fixed=1, per_step=4),
    "exists_one": _MacroCost(fixed=2, per_step=2),
    "filter": _MacroCost(fixed=NEW_LIST_COST + 1, per_step=NEW_LIST_COST + 3),
    "map": _MacroCost(fixed=NEW_LIST_COST + 1, per_step=NEW_LIST_COST + 2),
    "sortBy": _MacroCost(fixed=2 * NEW_LIST_COST + 3, per_step=NEW_LIST_COST + 2),
    "transformList": _MacroCost(fixed=NEW_LIST_COST + 1, per_step=NEW_LIST_COST + 2),
    "transformMap": _MacroCost(fixed=NEW_MAP_COST + 1, per_step=3),
    "transformMapEntry": _MacroCost(fixed=NEW_MAP_COST + 1, per_step=2),
}


class _Measure(NamedTuple):
    """What a node costs, and where its value is in the schema.

    `size` and `entry_size` are the greatest sizes of the value and of its entries, if the expression itself shows them.
    """

    cost: int
    path: Path = ()
    size: int | None = None
    entry_size: int | None = None


class Cost(NamedTuple):
    """The estimate, and the parts of the schema whose sizes went into it."""

    units: int
    shapes: list[Shape]


def estimate(checked: Checked, root: Shape, bounds: Mapping[str, int] = {}) -> Cost:
    """`bounds` replace those of the schema, by the names of its shapes."""
    estimator = _Estimator(checked, root, bounds)
    with room_to_recurse():
        units = estimator.measure(checked.root, {}).cost
    return Cost(min(units, UNBOUNDED), list(estimator.shapes))


class _Estimator:
    def __init__(self, checked: Checked, root: Shape, bounds: Mapping[str, int]) -> None:
        self._checked = checked
        self._root = root
        self._bounds = bounds
        self.shapes: dict[Shape, None] = {}

    def _type(self, node: Node) -> Type:
        return self._checked.types.get(id(node), DYN)

    def _size_at(self, path: Path) -> int | None:
        """The greatest size that the schema gives the value at a path. The server takes a map's keys to be empty."""
        if not path:
            return None
        shape = self._root
        for step in path[1:]:
            if step == _KEYS:
                is_map = shape.item and shape.kind == "object"
                return 0 if is_map else None
            part = shape.item if step == _ITEMS else shape.field(step)
            if part is None:
                return None
            shape = part
        self.shapes[shape] = None
        return shape.size(self._bounds.get(shape.name, shape.bound))

    def _size(self, node: Node, measure: _Measure) -> int:
        if measure.size is not None and not isinstance(node, Name):
            return min(measure.size, UNBOUNDED)
        size = self._size_at(measure.path)
        if size is not None:
            return size
        inner = self._type(node)
        while inner.name == "optional":
            inner = inner.parameters[0]
        if inner.name in _FIXED_SIZE_TYPES:
            return 1
        return UNBOUNDED if measure.size is None else measure.size

    def measure(self, node: Node, local: Mapping[str, _Measure]) -> _Measure:
        if isinstance(node, Literal):
            return _Measure(0, size=len(node.value) if isinstance(node.value, str | bytes) else 1)
        if isinstance(node, Name):
            return local.get(node.name) or _Measure(_READ_COST, (node.name,))
        if isinstance(node, Select):
            return self._select(node, local)
        if isinstance(node, Call):
            return self._call(node, local)
        if isinstance(node, Collection):
            return self._collection(node, local)
        if node.macro in _MACRO_COSTS:
            return self._loop(node, local)
        return self._on_optional(node, local)

    def _select(self, node: Select, local: Mapping[str, _Measure]) -> _Measure:
        if id(node.operand) not in self._checked.types:
            return _Measure(_READ_COST, (node.field,))  # the dotted name of a type
        operand = self.measure(node.operand, local)
        if node.test:
            return _Measure(operand.cost)
        if node.optional:
            return _Measure(operand.cost + _READ_COST)
        cost = operand.cost
        if self._type(node.operand).name not in _TYPES_WITH_FREE_FIELDS:
            cost += _READ_COST
        return _Measure(cost, (*operand.path, node.field))

    def _call(self, node: Call, local: Mapping[str, _Measure]) -> _Measure:
        measures = [self.measure(argument, local) for argument in node.arguments]
        cost = sum(measure.cost for measure in measures)
        if node.function in ("&&", "||"):
            return _Measure(cost)
        arguments = [self._argument(*pair) for pair in zip(node.arguments, measures, strict=True)]
        if node.function == "?:":
            condition, *branches = measures
            cost = condition.cost + max(branch.cost for branch in branches)
            longest_branch = max(argument.size for argument in arguments[1:])
            return _Measure(cost, size=longest_branch, entry_size=_entry_size(branches))
        overloads = self._checked.overloads[id(node)]
        estimates = [overload.estimate(*arguments) for overload in overloads]
        cost += max(one.cost for one in estimates)
        is_plain_index = node.function == "[]" and overloads[0].library == STANDARD
        if is_plain_index:
            return _Measure(cost, (*measures[0].path, _ITEMS), measures[0].entry_size)
        size = max((one.size for one in estimates if one.size is not None), default=None)
        keeps_entries = node.function in ("+", "dyn")
        return _Measure(cost, size=size, entry_size=_entry_size(measures) if keeps_entries else None)

    def _argument(self, node: Node, measure: _Measure) -> Argument:
        item_size = None
        if measure.path and self._type(node).name == "list":
            item_size = self._size_at((*measure.path, _ITEMS))
        literal = node.value if isinstance(node, Literal) else None
        return Argument(
            self._size(node, measure), UNBOUNDED if item_size is None else item_size, self._type(node), literal
        )

    def _collection(self, node: Collection, local: Mapping[str, _Measure]) -> _Measure:
        values = [self.measure(value, local) for value in node.values]
        cost = sum(measure.cost for measure in values)
        if node.keys is None:
            cost += NEW_LIST_COST
        else:
            cost += NEW_MAP_COST + sum(self.measure(key, local).cost for key in node.keys)
        return _Measure(cost, size=len(values), entry_size=max(map(self._size, node.values, values), default=0))

    def _loop(self, node: Loop, local: Mapping[str, _Measure]) -> _Measure:
        target = self.measure(node.target, local)
        item = _Measure(_READ_COST, (*target.path, _ITEMS), target.entry_size)
        key = _Measure(_READ_COST, (*target.path, _KEYS))
        is_over_items = self._type(node.target).name == "list" and len(node.variables) == 1
        variables = [item] if is_over_items else [key, item]
        inner = {**local, **dict(zip(node.variables, variables, strict=False))}
        body = self.measure(node.body, inner)
        macro = _MACRO_COSTS[node.macro]
        step_cost = macro.per_step + body.cost
        if node.condition:
            step_cost += self.measure(node.condition, inner).cost
        count = self._size(node.target, target)
        cost = min(target.cost + macro.fixed + count * step_cost, UNBOUNDED)
        if node.macro == "sortBy":
            sorting = sort_cost(Argument(count, 0, Type("list", (self._type(node.body),))))
            return _Measure(cost + sorting.cost, size=sorting.size)
        if node.macro == "filter":
            variable = Name(node.offset, node.variables[0])
            return _Measure(cost, size=count, entry_size=self._size(variable, inner[variable.name]))
        if node.macro in ("map", "transformList"):
            return _Measure(cost, size=count, entry_size=self._size(node.body, body))
        return _Measure(cost, size=count if node.macro.startswith("transform") else 1)

    def _on_optional(self, node: Loop, local: Mapping[str, _Measure]) -> _Measure:
        """optMap and optFlatMap read their target twice: to test it, and to take its value."""
        target = self.measure(node.target, local)
        body = self.measure(node.body, {**local, node.variables[0]: _Measure(_READ_COST)})
        cost = 2 * (target.cost + CALL_COST) + NEW_LIST_COST + body.cost
        if node.macro == "optMap":
            cost += CALL_COST  # for wrapping the result in an optional
        return _Measure(cost, size=UNBOUNDED)


def _entry_size(measures: list[_Measure]) -> int | None:
    """The greatest size of an entry of some collections, if it is known for all of them."""
    sizes = [measure.entry_size for measure in measures if measure.entry_size is not None]
    return max(sizes) if len(sizes) == len(measures) else None
