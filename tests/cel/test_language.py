"""Parsing, checking and evaluating."""

import random
from contextlib import suppress

import pytest

from expressions import FAILING, REFUSED, SCHEMA, TRUE, VALUE
from payload_lint.cel.checker import Objects, check
from payload_lint.cel.cost import estimate
from payload_lint.cel.evaluator import evaluate
from payload_lint.cel.rules import compiled
from payload_lint.cel.shapes import Shape
from payload_lint.cel.tokens import tokens_of
from payload_lint.cel.tree import MOST_CHARACTERS, MOST_LEVELS, CompileError
from payload_lint.cel.types import BOOL, DYN
from payload_lint.cel.values import UNKNOWN, Failure, Partial, Undecided

SHAPE = Shape(SCHEMA)


def value_of(text):
    return evaluate(compiled(text, BOOL, SHAPE), {"self": SHAPE.value_of(VALUE)})


@pytest.mark.parametrize("text", TRUE)
def test_what_is_true(text):
    assert value_of(text) is True


def test_the_list_extensions():
    assert value_of("[3, 1, 3].distinct().sort() == [1, 3] && [[1], [2]].flatten().reverse() == [2, 1]")
    assert value_of("lists.range(4).slice(1, 3) == [1, 2] && self.shades.sortBy(s, -s.size()) == ['blue', 'red']")


@pytest.mark.parametrize(
    "text",
    [
        "isURL('https://[lamp]/')",
        "isURL('https://a:1:2/')",
        "double('0x1p4') == 16.0",
        "format.dns1123Label().validate('a b').value()[0] == ''",
        "google.protobuf.Int64Value{value: 1} == 1",
        "dyn(self.name)[?0].hasValue()",
        "self.since.getHours('Nowhere/Lamp') == 1",
        "size(self.pauses + self.pauses) == 2",
    ],
)
def test_what_differs_between_servers_or_is_not_worked_out(text):
    with pytest.raises(Undecided):
        value_of(text)


@pytest.mark.parametrize("text", FAILING)
def test_what_fails(text):
    with pytest.raises(Failure):
        value_of(text)


@pytest.mark.parametrize(("text", "message", "rest"), REFUSED)
def test_what_does_not_compile(text, message, rest):
    with pytest.raises(CompileError) as caught:
        compiled(text, BOOL, SHAPE)
    assert message in str(caught.value) and text[caught.value.offset :] == rest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a.known == 1", True),
        ("a.known == 2 && a.other", False),
        ("b || a.known == 1", True),
        ("has(a.other)", Undecided),
        ("a.hidden == 1", Undecided),
        ("size(a) == 2", Undecided),
        ("a.all(k, true)", Undecided),
        ("a == {'known': 1, 'hidden': 2}", Undecided),
        ("a == {'known': 2, 'hidden': 2}", False),
        ("a == {'known': 1}", False),
        ("a.exists(k, k == 'known')", True),
        ("1 in c.items", True),
        ("c.items == [3, 3]", False),
        ("c.items.sum() == 3", Undecided),
        ("c.texts.join() == ''", Undecided),
        ("has(c.status)", Undecided),
        ("has(c.other)", False),
        ("optional.ofNonZeroValue(c.empty).hasValue()", Undecided),
        ("1 / 0 == 1 || b", Undecided),
    ],
)
def test_what_is_unknown_decides_nothing(text, expected):
    checked = check(text, {"a": DYN, "b": DYN, "c": DYN}, Objects())
    lists = {"items": [UNKNOWN, 1], "texts": [UNKNOWN], "empty": Partial({})}
    scope = {"a": Partial({"known": 1, "hidden": UNKNOWN}), "c": Partial(lists, frozenset(["status"]))}
    if expected is Undecided:
        with pytest.raises(Undecided):
            evaluate(checked, scope)
    else:
        assert evaluate(checked, scope) is expected


def test_the_deepest_and_the_longest_that_the_server_takes():
    assert value_of("(" * (MOST_LEVELS - 1) + "true" + ")" * (MOST_LEVELS - 1))
    assert value_of("size(" + "[" * 240 + "]" * 240 + ") == 1")
    assert value_of(" + ".join(["1"] * 240) + " == 240")
    assert value_of(" && ".join(["true"] * 10_000))


@pytest.mark.parametrize(
    "text",
    [
        "(" * 5000 + "true",
        "[" * 5000,
        "1" + " + 1" * 5000 + " > 0",
        "self" + ".a" * 5000,
        "true" + " " * MOST_CHARACTERS,
    ],
    ids=range(5),
)
def test_beyond_that_it_is_refused(text):
    with pytest.raises(CompileError, match=r"nested more than|longer than"):
        compiled(text, BOOL, SHAPE)


@pytest.mark.parametrize(
    "text",
    [
        "lists.range(1000).all(a, lists.range(1000).all(b, lists.range(1000).all(c, true)))",
        "[1]" + ".map(a, [a, a])" * 100 + ".all(a, a == a)",
        "[1]" + ".map(a, {a: a})" * 100 + ".all(a, a == a)",
        "['a']" + ".map(a, a + a)" * 100 + ".all(a, a == a)",
        "['aaaa']" + ".map(a, a.replace('', a))" * 100 + ".all(a, a == a)",
    ],
    ids=range(5),
)
def test_a_costly_expression_is_given_up(text):
    with pytest.raises(Undecided):
        value_of(text)


def test_no_change_of_words_crashes():
    """Whatever compiles can also be estimated, and gives true or false if it gives anything."""
    rng, outcomes = random.Random(1), set()
    clauses = [[token.text for token in tokens_of(clause)] for text in TRUE for clause in text.split(" && ")]
    words = [word for clause in clauses for word in clause]
    for _ in range(8000):
        clause = list(rng.choice(clauses))
        position = rng.randrange(len(clause))
        clause[position : position + rng.randint(0, 1)] = rng.choices(words, k=rng.randint(0, 1))
        text = " ".join(clause).replace("self .", rng.choice(["self .", "dyn(self) ."]))
        with suppress(CompileError, Failure, Undecided):
            assert estimate(compiled(text, BOOL, SHAPE), SHAPE).units >= 0
            outcomes.add(value_of(text))
    assert outcomes == {True, False}


def test_no_text_crashes_the_parser():
    rng = random.Random(1)
    for _ in range(5000):
        text = "".join(rng.choices("ab1.,'\"\\()[]{}?:!-=<& \nrux0e\0é\ud800", k=rng.randint(0, 8)))
        try:
            check(text, {"a": DYN}, Objects())
        except CompileError as error:
            assert 0 <= error.offset <= len(text)


def test_integer_arithmetic_keeps_its_laws():
    rng = random.Random(1)
    for _ in range(300):
        a, b = rng.randint(-(10**9), 10**9), rng.choice([-1, 1]) * rng.randint(1, 10**4)
        assert value_of(f"{a} / {b} * {b} + {a} % {b} == {a} && ({a} % {b}) * {a} >= 0")
