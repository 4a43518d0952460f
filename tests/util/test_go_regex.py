"""A pattern is judged as RE2 judges it."""

import pytest

from payload_lint.util.go_regex import re2_error


@pytest.mark.parametrize(
    ("pattern", "valid"), [(r"^[\p{L}\p{N}_]+$", True), (r"[a-\p{L}]", False), (r"\p{L}\p{Lamp}", False)]
)
def test_unicode_categories(pattern, valid):
    assert (re2_error(pattern) is None) == valid
