"""The rule `monitor-rejected`."""

from samples import by_rule, monitor


def test_a_timeout_may_be_as_long_as_the_interval():
    assert by_rule("monitor-rejected", monitor(interval="1m", scrapeTimeout="1m1s")) == [
        "warning monitor-rejected[timeout] lamp"
    ]
    assert by_rule("monitor-rejected", monitor(interval="1m", scrapeTimeout="60s")) == []
    assert by_rule("monitor-rejected", monitor(scrapeTimeout="1m")) == []


def test_a_client_certificate_goes_with_its_key():
    for tls in ({"certFile": "a"}, {"cert": {"secret": {}}}, {"keyFile": "a"}, {"keySecret": {"key": "a"}}):
        assert by_rule("monitor-rejected", monitor(tlsConfig=tls)) == [
            "warning monitor-rejected[client-certificate] lamp"
        ]
    assert by_rule("monitor-rejected", monitor(tlsConfig={"certFile": "a", "keySecret": {"key": "a"}})) == []


def test_a_relabeling_that_writes_needs_a_target():
    assert by_rule("monitor-rejected", monitor(relabelings=[{"sourceLabels": ["a"]}])) == [
        "warning monitor-rejected[relabeling] lamp"
    ]
    assert (
        by_rule(
            "monitor-rejected",
            monitor(relabelings=[{"targetLabel": "a"}, {"action": "labeldrop", "regex": "a"}, {"action": "keep"}]),
        )
        == []
    )


def test_a_drop_needs_a_regex():
    assert by_rule("monitor-rejected", monitor(metricRelabelings=[{"action": "Drop"}])) == [
        "warning monitor-rejected[drops-all] lamp"
    ]
    assert by_rule("monitor-rejected", monitor(metricRelabelings=[{"action": "drop", "regex": ""}])) == []
