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


def guarded(old, new, required=(), nullable=False):
    """The demands of a new rule on an object whose fields become optional."""
    fields = {"properties": {name: {"type": "integer", "nullable": nullable} for name in "ab"}}
    old_schema = fields | {"required": list(required), "x-kubernetes-validations": [{"rule": old}]}
    return list(new_demands(old_schema, fields | {"x-kubernetes-validations": [{"rule": new}]}))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("self.a > 0", "has(self.a) && self.a > 0"),
        ("self.a > 0 || self.b > 0", "has(self.a) && self.a > 0 || has(self.b) && self.b > 0"),
        ("self.a == 1 ? self.b > 0 : self.b < 0", "has(self.a) && self.a == 1 ? self.b > 0 : self.b < 0"),
        ("self.a > 0", "has(self.a) ? self.a > 0 : self.b > 0"),
        ("self.a > 0", "!has(self.a) ? self.b > 0 : self.a > 0"),
        ("self.exists_one(x, x.a != 1)", "self.exists_one(x, !has(x.a) || x.a != 1)"),
        ("self.a.b == oldSelf.a.b", "has(self.a) && has(self.a.b) && has(oldSelf.a) && self.a.b == oldSelf.a.b"),
    ],
)
def test_a_guard_of_a_read_that_would_have_failed(old, new):
    assert guarded(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("self.a > 0 || self.b > 0", "has(self.a) && (self.a > 0 || self.b > 0)"),
        ("self.b > 0", "has(self.a) && self.b > 0"),
        ("self.b.all(x, x > self.a)", "has(self.a) && self.b.all(x, x > self.a)"),
        ("self.b > 0 ? self.a > 0 : self.b < 0", "has(self.a) && (self.b > 0 ? self.a > 0 : self.b < 0)"),
    ],
)
def test_a_test_that_demands_a_field_is_a_tightening_unless_every_object_had_it(old, new):
    assert guarded(old, new) == guarded(old, new, required="a", nullable=True) == [(new, False)]
    assert guarded(old, new, required="a") == []


def test_a_guard_that_is_lost_is_a_tightening():
    assert guarded("!has(self.a) || self.a > 0", "self.a > 0")
    assert guarded("!has(self.a) || self.a > 0", "has(self.a) && self.a > 0")


def test_a_guard_that_stays_is_left_as_it_is():
    assert guarded("!has(self.a) || self.a > 1", "!has(self.a) || self.a > 0") == []


def test_a_test_that_always_held_leaves_a_condition_as_it_was():
    old = "self.b == 1 ? self.b > 0 : self.b < 0"
    assert guarded(old, f"has(self.a) && {old}", required="a") == []


def test_a_required_field_within_an_optional_one_may_be_absent():
    assert guarded("true", "has(self.b.a)", required="a")
