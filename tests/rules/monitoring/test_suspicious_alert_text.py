"""The rule `suspicious-alert-text`."""

from samples import alerting, by_rule


def saying(text, expr="lamp == 0"):
    return by_rule("suspicious-alert-text", alerting(expr, annotations={"summary": text}))


def test_a_variable_outside_braces():
    found = saying("Dark in $labels.room")
    assert found == ["warning suspicious-alert-text[not-a-template] alerts"]


def test_a_label_that_is_aggregated_away():
    found = saying("{{ $labels.room }}", "max(lamp) == 0")
    assert found == ["warning suspicious-alert-text[lost-label] alerts"]


def test_a_label_that_is_kept():
    found = saying("{{ $labels.room }}", "max by (room) (lamp) == 0")
    assert found == []


def test_the_name_of_a_test_node():
    found = saying("Dark on ip-10-0-1-2")
    assert found == ["warning suspicious-alert-text[literal-node] alerts"]


def test_the_value_in_a_label():
    found = by_rule("suspicious-alert-text", alerting("lamp > 0", labels={"watts": "{{ $value }}"}, **{"for": "5m"}))
    assert found == ["warning suspicious-alert-text[changing-label] alerts"]
