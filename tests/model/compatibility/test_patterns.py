"""The lengths and the samples of a pattern, held against RE2."""

import math
import random
from itertools import product

import pytest

from payload_lint.model.compatibility.patterns import lengths, samples
from payload_lint.util.go_regex import re2_error, re2_matches

PIECES = [
    "a", "b", ".", "[ab]", "[^a]", "[]a]", "[[:alpha:]]", r"\d", r"\pL", r"\x61", r"\.", r"\Qa+\E", "(", "(", "(?:",
    "(?P<n>", ")", ")", ")", "|", "*", "+", "?", "+?", "{2}", "{0}", "{1,2}", "{2,}", "{", "{,2}",
]  # fmt: skip


def test_samples_match_and_no_match_is_outside_the_lengths():
    chance = random.Random(1)
    texts = ["".join(letters) for size in range(5) for letters in product("ab1", repeat=size)]
    bodies = {"".join(chance.choices(PIECES, k=chance.randint(1, 6))) for _ in range(1500)}
    patterns = [chance.choice(["^({})$", "^{}$", "{}"]).format(body) for body in sorted(bodies)]
    valid = [pattern for pattern in patterns if not re2_error(pattern)]
    assert len(valid) > 300
    for pattern in valid:
        shortest, longest = lengths(pattern)
        assert samples(pattern) and all(re2_matches(pattern, text) for text in samples(pattern)), pattern
        assert all(shortest <= len(text) <= longest for text in texts if re2_matches(pattern, text)), pattern


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("^[a-z]{2,5}$", (2, 5)),
        ("^a$|^bcd$", (1, 3)),
        (r"(?i)\Aab?\z", (1, 2)),
        ("^a|b$", (1, math.inf)),
        (r"\bab\b", (2, math.inf)),
        ("(?m)^a$", (1, math.inf)),
        ("^()*$", (0, 0)),
        ("(", (0, math.inf)),
    ],
)
def test_lengths(pattern, expected):
    assert lengths(pattern) == expected


@pytest.mark.parametrize(
    ("pattern", "shortest"),
    [
        ("(a" * 400 + ")" * 400, 400),
        ("(((){999}){999}){999}", 0),
        ("(" * 200 + "a" + ")+" * 200, 1),
        ("a{999}" * 9, 8991),
    ],
    ids=["deep", "empty", "nested-repeats", "long"],
)
def test_an_extreme_pattern_gets_an_answer(pattern, shortest):
    assert lengths(pattern)[0] == shortest
    assert all(len(text) <= 2000 for text in samples(pattern))
