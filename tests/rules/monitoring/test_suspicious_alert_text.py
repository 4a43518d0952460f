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


def test_inside_range_the_dot_is_not_the_alert():
    def saying(text):
        return by_rule("suspicious-alert-text", alerting("sum(up) == 0", annotations={"summary": text}))

    assert saying('{{ range query "up" }}{{ .Labels.pod }}{{ end }}') == []
    assert len(saying("{{ .Labels.pod }}")) == 1


def test_a_value_in_a_label_matters_only_to_an_alert_that_waits():
    labels = {"level": "{{ $value }}"}
    assert by_rule("suspicious-alert-text", alerting("up == 0", labels=labels)) == []
    assert len(by_rule("suspicious-alert-text", alerting("up == 0", labels=labels, **{"for": "5m"}))) == 1


def test_only_the_bare_value_in_a_label_restarts_an_alert():
    waiting = {"for": "5m"}
    assert by_rule("suspicious-alert-text", alerting("lamp == 0", labels={"watts": "{{ $value }}"}, **waiting)) == [
        "warning suspicious-alert-text[changing-label] alerts"
    ]
    assert (
        by_rule("suspicious-alert-text", alerting("lamp == 0", annotations={"watts": "{{ $value }}"}, **waiting)) == []
    )
    assert (
        by_rule("suspicious-alert-text", alerting("lamp == 0", labels={"room": "{{ $labels.room }}"}, **waiting)) == []
    )
    assert (
        by_rule(
            "suspicious-alert-text", alerting("lamp == 0", labels={"dim": "{{ if $value }}yes{{ end }}"}, **waiting)
        )
        == []
    )


def test_what_does_not_parse_is_left_to_invalid_promql():
    assert saying("$value {{ end }}") == []
    assert saying("{{ $labels.room }}", "max(") == []
