"""The syntax of PromQL, release by release."""

import pytest

from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.prometheus.tokens import matchers, tokens
from payload_lint.release.facts import Release


@pytest.mark.parametrize(
    ("expression", "release", "error"),
    [
        ("a atan2 b", "4.9", "no operator atan2"),
        ("a atan2 b", "4.10", ""),
        ("a + b", "4.9", ""),
        ('a{atan2="b"}', "4.9", ""),
        ("a[300]", "4.17", "is not a duration"),
        ("a[300]", "4.18", ""),
        ("a[5m]", "4.17", ""),
        ("a offset 5m", "4.17", ""),
        ("a offset -5m", "4.17", ""),
        ("a - 5m", "4.17", "is not a number"),
        ("a offset 5m + 1", "4.17", ""),
        ("a > 1_000", "4.18", ""),
        ('{"a"="b"}', "4.15", "may not be quoted"),
        ('{"a"="b"}', "4.16", ""),
        ('a{b="c"}', "4.15", ""),
        ('label_join(a, "b", ",", "c")', "4.15", ""),
        ("sum by (a) (b)", "4.15", ""),
        ('a{b="c" d="e"}', "4.20", "joined by commas"),
    ],
)
def test_syntax(expression, release, error):
    found = parse(expression, Release(release)).error
    assert error in found and bool(found) == bool(error)


def test_a_separator_in_a_number_came_with_durations_as_numbers():
    assert parse("a > 1_000", Release("4.17")).error


def test_a_chain_of_words_is_too_long_like_one_of_signs():
    assert parse(" or ".join("a" * 6002), Release("4.20")).too_long


def test_only_a_string_after_an_operator_in_braces_is_a_matcher():
    found = matchers(tokens(') a != "b" {c="d", "e", f=g}'))
    assert [(matcher.label, matcher.value.text) for matcher in found] == [("c", '"d"')]
