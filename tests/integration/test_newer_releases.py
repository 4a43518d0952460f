"""Real input, linted as if payload-lint were older than it."""

import json

import pytest

from helpers import findings, write
from payload_lint.release import facts
from payload_lint.release.facts import Release, known_releases
from payload_lint.release.kubernetes import table_for
from payload_lint.release.openapi import read_openapi


def errors(path):
    reported = findings(path, "--no-cache")
    return {(one["rule"], one["code"], str(one["object"])) for one in reported if one["severity"] == "error"}


def forget(release, monkeypatch):
    """Take a release and all later ones out of the data."""
    topic = facts._topic("releases")
    older = known_releases()[: known_releases().index(release)]
    monkeypatch.setitem(topic, "releases", {name: topic["releases"][name] for name in older})


@pytest.mark.parametrize("release", ["4.12", "4.16", "4.22", "5.0"])  # these bring capabilities, feature sets or gates
@pytest.mark.parametrize("form", ["images", "payloads"])
def test_a_real_release_draws_no_error_for_being_newer_than_the_data(release, form, corpus, monkeypatch):
    with_data = errors(corpus / form / release)
    forget(release, monkeypatch)
    without_data = errors(corpus / form / release)
    assert without_data <= with_data
    if (form, release) == ("images", "5.0"):
        assert without_data == with_data != set()


def test_the_document_of_a_real_server_gives_the_shipped_table(request_to):
    _, document = request_to("/openapi/v2")
    write(".", {"api.json": document})
    theirs, version = read_openapi("api.json"), json.loads(request_to("/version")[1])
    ours = table_for(f"{version['major']}.{version['minor']}")
    assert len(theirs["kinds"]) > 50 and theirs["kinds"].items() <= ours.kinds.items()
    for name, definition in theirs["$defs"].items():
        assert definition.get("properties", {}).keys() == ours.schema(name).get("properties", {}).keys(), name
    served = {name.rpartition("/")[2] for name in theirs["kinds"]}
    listed = set(Release(known_releases()[-1]).names("cluster_scoped"))
    assert set(theirs["cluster_scoped"]) == served & listed - {"ComponentStatus"}  # nobody can create one
