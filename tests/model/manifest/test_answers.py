"""Comparing values that may be unknown."""

import pytest

from payload_lint import NO, UNKNOWN, YES
from payload_lint.model.manifest.answers import equal
from payload_lint.read.templates.unknowns import MORE, UnknownValue, stand_in


def unknown(pattern, name="A"):
    return UnknownValue(pattern.replace("*", stand_in(name)))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("a", "a", YES),
        ("a", "ab", NO),
        (unknown("*"), 5, UNKNOWN),
        (unknown("lamp-*-tls"), "lamp-a-tls", UNKNOWN),
        (unknown("lamp-*-tls"), "shade-a-tls", NO),
        (unknown("lamp-*-tls"), "lamp-a", NO),
        (unknown("lamp-*"), unknown("lamp-*"), YES),
        (unknown("lamp-*"), unknown("*-tls", "B"), UNKNOWN),
        (unknown("lamp-*"), unknown("shade-*"), NO),
        (MORE, MORE, UNKNOWN),
        (UnknownValue("templated"), UnknownValue("templated"), UNKNOWN),
    ],
)
def test_equal(first, second, expected):
    assert equal(first, second) is equal(second, first) is expected


def test_an_answer_is_no_boolean():
    with pytest.raises(TypeError):
        bool(UNKNOWN)
