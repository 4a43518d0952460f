"""Which changes of a CEL rule only rewrite it."""

import pytest

from payload_lint.model.compatibility.demands import new_demands


def demands(old, new):
    schemas = ({"x-kubernetes-validations": [{"rule": rule}]} for rule in (old, new))
    return list(new_demands(*schemas))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("size(self) > 1", "1 < self.size()"),
        ("self.a == 'x' && self.b", '(self.b) && "x" == self.a'),
        ("!(self.a && self.b == 1)", "self.b != 1 || !self.a"),
        ("self.a ? self.b : true", "!self.a || self.b"),
        ("self == 'a' || self == 'b'", "self in ['b', 'a', 'c']"),
        ("self.all(x, x < 5)", "self.all(y, y <= 4)"),
        ("!self.exists(x, x == 1)", "self.all(y, y != 1)"),
        ("self > 5", "self >= 3"),
        ("self.a < self.b", "self.a <= self.b"),
        ("has(self.__namespace__)", "has(self.namespace)"),
        ("true", "self = 1"),
    ],
)
def test_a_rewrite_or_a_widening(old, new):
    assert demands(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("self >= 3", "self > 3"),
        ("self < 5", "self < 4"),
        ("self.a < 5", "self.b < 6"),
        ("self.a <= self.b", "self.a < self.b"),
        ("self in ['a', 'b']", "self == 'a'"),
        ("self.a || self.b", "self.a && self.b"),
        ("self.a.all(x, x > 0)", "self.b.all(x, x > 0)"),
        ("self == 1", "self == true"),
    ],
)
def test_a_tightening(old, new):
    assert demands(old, new) == [(new, False)]


def test_rules_that_differ_only_deep_inside():
    assert demands("self.all(x, x > 1)", "self.all(x, x > 2)")
    assert demands("self == {'a': 1}", "self == {'b': 1}")
    assert demands("self == 1", "self == 2 || self == 3")


def test_only_a_rule_that_compares_a_value_with_its_own_past_refuses_it_unchanged():
    assert demands("true", "self.a != oldSelf.b") == [("self.a != oldSelf.b", False)]
