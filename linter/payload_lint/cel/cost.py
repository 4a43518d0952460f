"""The server's estimate of the most that an expression can cost.

It follows the server's arithmetic where that is odd too, since the server's figure decides. In particular, a size is
looked up by a path whose first step is taken for `self`, whatever it is. So the items of a list that an expression has
made itself get the size of `self`.
"""

from collections.abc import Mapping
from typing import NamedTuple

from payload_lint.cel.checker import Checked
from payload_lint.cel.functions.lists import sorts
from payload_lint.cel.functions.overload import UNBOUNDED, Argument
from payload_lint.cel.shapes import Shape
from payload_lint.cel.tree import Call, Collection, Literal, Loop, Name, Node, Select, room_to_recurse
from payload_lint.cel.types import DYN, Type

_NEW_LIST, _NEW_MAP = 10, 30
_ITEMS, _KEYS = "@items", "@keys"
_FIXED_SIZE = ("bool", "int", "uint", "double", "duration", "timestamp")
# What each macro costs by itself, and what each of its steps adds to the cost of its body.
_MACROS = {
    "all": (1, 3), "exists": (1, 4), "exists_one": (2, 2), "filter": (11, 13), "map": (11, 12), "sortBy": (23, 12),
    "transformList": (11, 12), "transformMap": (31, 3), "transformMapEntry": (31, 2),
}  # fmt: skip
Path = tuple[str, ...]


class _Measure(NamedTuple):
    """What a node costs, and where its value is in the schema. `size` and `entry_size` are known in other ways."""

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
        shape: Shape | None = self._root if path else None
        for step in path[1:]:
            if shape and step == _KEYS:
                return 0 if shape.item and shape.kind == "object" else None
            if shape:
                shape = shape.item if step == _ITEMS else shape.field(step)
        if shape is None:
            return None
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
        if inner.name in _FIXED_SIZE:
            return 1
        return UNBOUNDED if measure.size is None else measure.size

    def measure(self, node: Node, local: Mapping[str, _Measure]) -> _Measure:
        if isinstance(node, Literal):
            return _Measure(0, size=len(node.value) if isinstance(node.value, str | bytes) else 1)
        if isinstance(node, Name):
            return local.get(node.name) or _Measure(1, (node.name,))
        if isinstance(node, Select):
            return self._select(node, local)
        if isinstance(node, Call):
            return self._call(node, local)
        if isinstance(node, Collection):
            return self._collection(node, local)
        if node.macro in _MACROS:
            return self._loop(node, local)
        return self._on_optional(node, local)

    def _select(self, node: Select, local: Mapping[str, _Measure]) -> _Measure:
        if id(node.operand) not in self._checked.types:
            return _Measure(1, (node.field,))  # the dotted name of a type
        operand = self.measure(node.operand, local)
        if node.test:
            return _Measure(operand.cost)
        if node.optional:
            return _Measure(operand.cost + 1)
        is_free = self._type(node.operand).name in ("dyn", "unset", "optional")
        return _Measure(operand.cost + (0 if is_free else 1), (*operand.path, node.field))

    def _call(self, node: Call, local: Mapping[str, _Measure]) -> _Measure:
        measures = [self.measure(argument, local) for argument in node.arguments]
        cost = sum(measure.cost for measure in measures)
        if node.function in ("&&", "||"):
            return _Measure(cost)
        arguments = [self._argument(*pair) for pair in zip(node.arguments, measures, strict=True)]
        if node.function == "?:":
            cost -= min(measures[1].cost, measures[2].cost)
            return _Measure(cost, size=max(arguments[1].size, arguments[2].size), entry_size=_entry_size(measures[1:]))
        overloads = self._checked.overloads[id(node)]
        estimates = [overload.estimate(*arguments) for overload in overloads]
        cost += max(one.cost for one in estimates)
        if node.function == "[]" and not overloads[0].library:
            return _Measure(cost, (*measures[0].path, _ITEMS), measures[0].entry_size)
        size = max((one.size for one in estimates if one.size is not None), default=None)
        return _Measure(cost, size=size, entry_size=_entry_size(measures) if node.function in ("+", "dyn") else None)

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
        cost = sum(measure.cost for measure in values) + _NEW_LIST
        if node.keys is not None:
            cost += sum(self.measure(key, local).cost for key in node.keys) + _NEW_MAP - _NEW_LIST
        return _Measure(cost, size=len(values), entry_size=max(map(self._size, node.values, values), default=0))

    def _loop(self, node: Loop, local: Mapping[str, _Measure]) -> _Measure:
        target = self.measure(node.target, local)
        item = _Measure(1, (*target.path, _ITEMS), target.entry_size)
        key = _Measure(1, (*target.path, _KEYS))
        is_over_items = self._type(node.target).name == "list" and len(node.variables) == 1
        inner = {**local, **dict(zip(node.variables, [item] if is_over_items else [key, item], strict=False))}
        body = self.measure(node.body, inner)
        fixed, step = _MACROS[node.macro]
        step += body.cost + (self.measure(node.condition, inner).cost if node.condition else 0)
        count = self._size(node.target, target)
        cost = min(target.cost + fixed + count * step, UNBOUNDED)
        if node.macro == "sortBy":
            sorting = sorts(Argument(count, 0, Type("list", (self._type(node.body),))))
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
        body = self.measure(node.body, {**local, node.variables[0]: _Measure(1)})
        wrapping = 1 if node.macro == "optMap" else 0
        return _Measure(2 * (target.cost + 1) + _NEW_LIST + body.cost + wrapping, size=UNBOUNDED)


def _entry_size(measures: list[_Measure]) -> int | None:
    sizes = [measure.entry_size for measure in measures if measure.entry_size is not None]
    return max(sizes) if len(sizes) == len(measures) else None
