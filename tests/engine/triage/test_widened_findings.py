"""To --since, a finding is new if it reaches more clusters."""

import pytest

from helpers import BOTH, cli, coded, namespace, obj, write_payload
from samples import CONSOLE, PREVIEW, account


def faulty(notes=None):
    return obj("ClusterRole", "lamp", notes, rules=[{"resources": ["pods"], "verbs": ["get"]}])


def since(before, after):
    return coded(write_payload("new", after), "--since", write_payload("old", before), "--select", "default")


@pytest.mark.parametrize(("narrow", "wide"), [(PREVIEW, None), (CONSOLE, None), (None, BOTH)])
def test_a_fault_of_one_object(narrow, wide):
    assert since([faulty(narrow)], [faulty(wide)]) == ["error invalid-field[server-check] lamp"]
    assert since([faulty(wide)], [faulty(narrow)]) == []


def test_a_provider_that_reaches_fewer():
    before, after = ([namespace(notes), account()] for notes in (CONSOLE, {next(iter(CONSOLE)): "Console+Insights"}))
    assert [line.split("[")[0] for line in since(before, after)] == ["error missing-capability"]
    assert since(after, before) == []


def test_more_clusters_get_the_object_and_none_of_them_has_the_fault():
    hosted_namespace = namespace(BOTH | {"include.release.openshift.io/self-managed-high-availability": None})
    shared = [namespace(CONSOLE), hosted_namespace]
    assert since([*shared, account()], [*shared, account(BOTH)]) == []


def test_the_linted_directory_itself():
    directory = write_payload("new", [faulty()])
    assert "--since" in cli(directory, "--since", directory).err
