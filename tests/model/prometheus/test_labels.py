"""Which labels the result of an expression has."""

import pytest

from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.prometheus.labels import is_scalar, labels_of
from payload_lint.release.facts import Release


def tree(expression):
    return parse(expression, Release("4.20")).tree


@pytest.mark.parametrize(
    ("expression", "is_lost"),
    [
        ("sum without (room) (a)", True),
        ("scalar(a)", True),
        ("hour()", True),
        ("a * 2", False),
        ("a * (1 + 1)", False),
        ("a and on () b", False),
        ("a * on () b", True),
        ("sum(a) or b", False),
        ("b or sum(a)", False),
        ("sum(a) or sum(b)", True),
        ("sum without (room) (a) or b", False),
        ("b or sum without (room) (a)", False),
        ("sum(a) * on () group_left (room) b", False),
        ("sum(a) * on () group_left b", True),
        ("b * on () group_right (room) sum(a)", False),
        ("b * on () group_right sum(a)", True),
        ("a * on () group_left b", False),
    ],
)
def test_whether_a_label_is_lost(expression, is_lost):
    assert labels_of(tree(expression)).lacks("room") == is_lost


def test_a_scalar_is_made_of_scalars_only():
    assert [is_scalar(tree(text)) for text in ("-(1 + time())", "1 + a", "a")] == [True, False, False]
