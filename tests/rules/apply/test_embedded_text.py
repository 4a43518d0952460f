"""The rule `embedded-text`."""

import json

import pytest

from helpers import deployment, obj
from samples import account, by_rule, credentials, in_component_alone, monitor


def embedded(*manifests):
    return by_rule("embedded-text", *manifests)


def holding(key, text, **more):
    return embedded(obj("ConfigMap", "settings", data={key: text}, **more))


def test_json_and_yaml_that_do_not_parse():
    assert holding("a.json", '{"a": 1,}') == ["warning embedded-text[json] settings"]
    assert holding("a.yaml", "a: [1\nb: 2\n") == ["warning embedded-text[yaml] settings"]


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("a.json", '{"a": 1}'),
        ("a.json", " \n"),
        ("a.json", '{"a": {{ .Count }}}'),
        ("a.json", "[" * 100_000),
        ("a.yaml", "a: 1\n---\nb: 2\n"),
        ("a.yaml", "{{- if .On }}\na: [\n"),
        ("a.txt", "{"),
    ],
    ids=range(7),
)
def test_what_parses_is_empty_or_is_a_template(key, text):
    assert holding(key, text) == []


def test_braces_inside_a_string_do_not_make_a_template():
    assert holding("a.json", '{"legend": "{{ pod }}",}') == ["warning embedded-text[json] settings"]


def test_an_annotation_that_must_hold_json():
    workload = deployment()
    workload["spec"]["template"]["metadata"]["annotations"] = {"target.workload.openshift.io/management": "{a: b}"}
    assert embedded(workload) == ["warning embedded-text[json] lamp-operator"]


@pytest.mark.parametrize(
    ("query", "is_broken"),
    [
        ("sum(up", True),
        ('sum(up{pod="$pod"}) by', True),
        ("sum(rate(up[$interval])", True),
        ('sum(up{pod="$pod"})', False),
        ("sum by ($label) (rate(up[$interval]))", False),
        ("", False),
    ],
)
def test_the_queries_of_a_dashboard(query, is_broken):
    text = json.dumps({"panels": [{"targets": [{"expr": query}]}]})
    found = holding("board.json", text, labels={"console.openshift.io/dashboard": "true"})
    assert found == (["warning embedded-text[query] settings"] if is_broken else [])
    assert holding("board.json", text) == []


def test_a_regular_expression():
    assert embedded(monitor(metricRelabelings=[{"regex": "a(b"}])) == ["warning embedded-text[regex] lamp"]
    assert embedded(monitor(metricRelabelings=[{"regex": "a(b)"}])) == []


def test_a_provider_spec():
    wrong = ["warning embedded-text[provider-spec] lamp"]
    assert embedded(credentials(statementEntries=[{"actions": ["s3:*"]}])) == wrong
    assert embedded(credentials(statementEntry=[])) == wrong
    assert embedded(credentials("AWSProviderSpek")) == wrong
    assert embedded(credentials(statementEntries=[{"Action": ["s3:*"]}])) == []
    assert embedded(credentials("MoonProviderSpec", craters=1)) == []


def test_an_empty_annotation_is_there_to_be_filled():
    assert embedded(account({"target.workload.openshift.io/management": ""})) == []


def test_a_field_is_known_only_under_its_own_key():
    assert embedded(credentials("AzureProviderSpec", roleBindings=[{"role": "a"}], permissions=[{"role": "a"}])) == []


def test_only_a_near_miss_counts_where_a_field_may_be_newer_than_our_facts():
    assert in_component_alone("embedded-text", credentials(colours=[]), release="5.0") == []
    assert in_component_alone("embedded-text", credentials(statementEntry=[], statementEntrie=[]), release="5.0") == [
        "warning embedded-text[provider-spec] lamp"
    ]
