"""A pattern is judged as RE2 judges it."""

import random

import pytest

from payload_lint.util import go_regex
from payload_lint.util.go_regex import re2_error

PIECES = [r"\p{L}", r"\p{N}", r"\p{Lamp}", "p{L}", "\\", "[", "]", "-", "a", "(", ")", "+", "{2}", r"\Q", r"\E"]


@pytest.mark.parametrize(
    ("pattern", "valid"), [(r"^[\p{L}\p{N}_]+$", True), (r"[a-\p{L}]", False), (r"\p{L}\p{Lamp}", False)]
)
def test_unicode_categories(pattern, valid):
    assert (re2_error(pattern) is None) == valid


def test_the_shortcut_for_categories_changes_no_answer(monkeypatch):
    chance = random.Random(1)
    patterns = ["".join(chance.choices(PIECES, k=chance.randint(1, 6))) for _ in range(1000)]
    quick = [re2_error(pattern) for pattern in patterns]
    monkeypatch.setattr(go_regex, "_CATEGORY", "(?!)")
    assert quick == [re2_error(pattern) for pattern in patterns]
    assert None in quick and any(quick)
