"""The rule `misplaced-metadata`."""

from helpers import in_payload
from samples import account


def test_a_typo_in_a_key():
    found = in_payload([account({"release.openshift.io/create-onyl": "true"})])
    assert found == ["warning misplaced-metadata[misspelt] lamp"]


def test_another_prefix():
    found = in_payload([account({"config.openshift.io/feature-set": "Default"})])
    assert found == ["warning misplaced-metadata[misspelt] lamp"]


def test_a_key_that_the_cvo_does_not_know():
    found = in_payload([account({"release.openshift.io/keep": "true"})])
    assert found == ["warning misplaced-metadata[unknown-key] lamp"]


def test_an_exclude_identifier_that_no_cluster_has():
    found = in_payload([account({"exclude.release.openshift.io/cellar": "true"})])
    assert found == ["warning misplaced-metadata[unknown-exclude] lamp"]
