"""The estimate of cost, and the advice that goes with it."""

import pytest

from expressions import SCHEMA
from payload_lint.cel.budget import RULE_LIMIT, advice_for, repeats
from payload_lint.cel.cost import estimate
from payload_lint.cel.functions.overload import UNBOUNDED
from payload_lint.cel.rules import compiled
from payload_lint.cel.shapes import Shape
from payload_lint.cel.types import BOOL

TEXT = {"type": "string"}


@pytest.mark.parametrize(
    ("text", "units"),
    [
        ("true", 0),
        ("has(self.name)", 1),
        ("self.watts == 1", 2),
        ("self.watts > 1", 3),
        ("self.name == 'abc'", 3),
        ("self.name.matches('^a+$')", 2 + 9),
        ("self.name.contains('a')", 2 + 8),
        ("self.name in ['a', 'b']", 2 + 10 + 2),
        ("self.shades.all(s, s == '')", 2 + 1 + 5 * (3 + 1)),
        ("self.shades.exists(s, s.contains('a'))", 2 + 1 + 5 * (4 + 1 + 4)),
        ("self.labels.all(k, k.contains('a'))", 2 + 1 + 5 * (3 + 1)),
        ("has(self.name) ? self.watts > 1 : true", 1 + 3),
    ],
)
def test_the_estimate(text, units):
    shape = Shape(SCHEMA)
    assert estimate(compiled(text, BOOL, shape), shape).units == units


@pytest.mark.parametrize("text", ["ip(self.name) != ip(self.absent)", "self.?name.orValue('').matches('a')"])
def test_a_size_that_the_server_does_not_know(text):
    shape = Shape(SCHEMA)
    checked = compiled(text, BOOL, shape)
    assert RULE_LIMIT < estimate(checked, shape).units <= UNBOUNDED and advice_for(checked, shape, []) is None


def test_a_rule_runs_once_for_each_item_around_it():
    shape = Shape({"type": "object", "required": ["a"], "properties": {"a": TEXT}})
    bounded, unbounded = (Shape({"type": "array", "items": TEXT} | more) for more in ({"maxItems": 7}, {}))
    assert (repeats(shape, [bounded, bounded]), repeats(shape, [bounded, unbounded])) == (49, (3 << 20) // 10)


@pytest.mark.parametrize(
    ("items", "more", "names"),
    [
        (TEXT | {"maxLength": 10}, {}, ["self"]),
        (TEXT, {"maxItems": 100}, ["self[*]"]),
        (TEXT, {}, ["self", "self[*]"]),
        (TEXT | {"maxLength": 1}, {"maxItems": 10**4}, ["self"]),
    ],
)
def test_the_bound_that_is_advised_fits(items, more, names):
    shape = Shape({"type": "array", "items": items} | more)
    checked = compiled("self.all(a, self.exists_one(b, a == b))", BOOL, shape)
    advice = advice_for(checked, shape, [])
    assert sorted(one.name for one in advice.shapes) == names
    assert (
        estimate(checked, shape, dict.fromkeys(names, advice.bound)).units
        <= RULE_LIMIT
        < estimate(checked, shape).units
    )
