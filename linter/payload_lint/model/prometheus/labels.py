"""Which labels the series of an expression have, as far as the expression alone shows."""

from collections.abc import Iterator
from typing import Any, NamedTuple

NONE = frozenset[str]()
_MOST_NODES = 200  # `labels_of` recurses, so it is for trees of at most this size
_KEEPING_AGGREGATIONS = ("topk", "bottomk")
_BARE_FUNCTIONS = ("vector", "time", "scalar", "pi")


class Labels(NamedTuple):
    """Every series has the labels that are `sure`. It has none outside `only`, if that is known, and none `dropped`."""

    sure: frozenset[str] = NONE
    only: frozenset[str] | None = None
    dropped: frozenset[str] = NONE

    def lacks(self, label: str) -> bool:
        return label in self.dropped or (self.only is not None and label not in self.only)

    def keeping(self, names: frozenset[str]) -> "Labels":
        return Labels(self.sure & names, frozenset(name for name in names if not self.lacks(name)))

    def without(self, names: frozenset[str]) -> "Labels":
        return Labels(self.sure - names, None if self.only is None else self.only - names, self.dropped | names)

    def allowing(self, names: frozenset[str]) -> "Labels":
        return Labels(self.sure - names, None if self.only is None else self.only | names, self.dropped - names)


def kind_of(node: Any) -> str:
    """The class of a node of promql-parser's tree, such as `Call`."""
    return type(node).__name__


def children(node: Any) -> list[Any]:
    kind = kind_of(node)
    if kind == "BinaryExpr":
        return [node.lhs, node.rhs]
    if kind == "MatrixSelector":
        return [node.vector_selector]
    return list(node.args) if kind == "Call" else [node.expr] if hasattr(node, "expr") else []


def nodes(tree: Any) -> Iterator[Any]:
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        pending += reversed(children(node))


def is_small(tree: Any) -> bool:
    """Whether its labels can be followed."""
    return sum(1 for _ in nodes(tree)) <= _MOST_NODES


def bare(node: Any) -> Any:
    """A node without the parentheses round it."""
    while kind_of(node) == "ParenExpr":
        node = node.expr
    return node


def is_scalar(node: Any) -> bool:
    kind = kind_of(node)
    if kind == "Call":
        return node.func.name in ("time", "scalar", "pi")
    return kind in ("NumberLiteral", "StringLiteral") or (
        kind in ("ParenExpr", "UnaryExpr", "BinaryExpr") and all(map(is_scalar, children(node)))
    )


def grouping(node: Any) -> tuple[bool, frozenset[str]]:
    """The labels of an aggregation or a binary operator, and whether they are the ones to keep: `by` or `on`."""
    modifier = node.modifier if kind_of(node) == "AggregateExpr" else node.modifier and node.modifier.matching
    if not modifier:
        return kind_of(node) == "AggregateExpr", NONE
    return str(modifier.type).endswith((".By", ".Include")), frozenset(modifier.labels)


def labels_of(node: Any) -> Labels:
    kind = kind_of(node)
    if kind == "VectorSelector":
        return Labels(frozenset(matcher.name for matcher in node.matchers.matchers if _demands(matcher)) - {"__name__"})
    if kind == "AggregateExpr":
        return _aggregated(node)
    if kind == "BinaryExpr":
        return _combined(node)
    if kind == "Call":
        return _called(node)
    return labels_of(children(node)[0]) if children(node) else Labels(only=NONE)


def _demands(matcher: Any) -> bool:
    """Whether a matcher refuses the empty string, and so a series without the label."""
    operator = str(matcher.op).rpartition(".")[2]
    return bool(matcher.value) if operator == "Equal" else (operator, matcher.value) in (("NotEqual", ""), ("Re", ".+"))


def _aggregated(node: Any) -> Labels:
    inner = labels_of(node.expr)
    if str(node.op) in _KEEPING_AGGREGATIONS:
        return inner
    result = _as_grouped(inner, node)
    if str(node.op) == "count_values":
        return result.allowing(frozenset([bare(node.param).val]))
    return result


def _as_grouped(labels: Labels, node: Any) -> Labels:
    keeps, names = grouping(node)
    return labels.keeping(names) if keeps else labels.without(names)


def _called(node: Any) -> Labels:
    name, vectors = node.func.name, [argument for argument in node.args if not is_scalar(argument)]
    if name in _BARE_FUNCTIONS or not vectors:
        return Labels(only=NONE)
    if name.startswith("absent"):
        return Labels(only=_fixed_by_matchers(bare(vectors[0])))
    inner = labels_of(vectors[0])
    if name in ("label_replace", "label_join"):
        return inner.allowing(frozenset([bare(node.args[1]).val]))
    if name == "histogram_quantile":
        return inner.without(frozenset(["le"]))
    return inner


def _fixed_by_matchers(node: Any) -> frozenset[str]:
    if kind_of(node) == "MatrixSelector":
        node = node.vector_selector
    if kind_of(node) != "VectorSelector":
        return NONE
    return frozenset(matcher.name for matcher in node.matchers.matchers if str(matcher.op).endswith(".Equal"))


def _combined(node: Any) -> Labels:
    left, right, operator = labels_of(node.lhs), labels_of(node.rhs), str(node.op)
    if is_scalar(node.lhs):
        return right
    if is_scalar(node.rhs) or operator in ("and", "unless"):
        return left
    if operator == "or":
        only = None
        if left.only is not None and right.only is not None:
            only = left.only | right.only
        dropped = frozenset(name for name in left.dropped | right.dropped if left.lacks(name) and right.lacks(name))
        return Labels(left.sure & right.sure, only, dropped)
    cardinality = str(node.modifier and node.modifier.card)
    if cardinality.endswith("ManyToOne"):
        return left.allowing(frozenset(node.modifier.group_labels or ()))
    if cardinality.endswith("OneToMany"):
        return right.allowing(frozenset(node.modifier.group_labels or ()))
    return _as_grouped(left, node)
