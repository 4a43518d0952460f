"""What users stored under a sub-code still matches after that sub-code is split or retired."""

import json

import pytest

from helpers import CREATE_ONLY, NS, cli, in_update, obj, refusal, write
from payload_lint.engine import former_codes
from payload_lint.engine.running.registry import all_rules

REPORTED = ["note missing-tombstone[create-only] lamp"]
UPDATE = ("new", "--previous", "old", "--fail-on", "note")


@pytest.fixture
def dropped_create_only_object():
    assert in_update([obj("ConfigMap", "lamp", {CREATE_ONLY: "true"})], []) == REPORTED


@pytest.mark.usefixtures("dropped_create_only_object")
@pytest.mark.parametrize(("code", "exit_code"), [("dropped", 0), ("preview-only", 0), ("narrowed", 1)])
def test_a_split_code_matches_wherever_it_was_stored(code, exit_code):
    identity = {"group": "", "kind": "ConfigMap", "namespace": NS, "name": "lamp"}
    entry = {"rule": "missing-tombstone", "object": identity, "detail": "metadata.name", "code": code}
    baseline = {"version": 2, "findings": [entry | {"severity": "warning", "count": 1}]}
    config = {"ignore": [{"rule": f"missing-tombstone[{code}]", "reason": "It is the administrator's."}]}
    write(".", {"baseline.json": json.dumps(baseline), "config.yaml": json.dumps(config)})
    assert cli(*UPDATE, "--baseline", "baseline.json").code == exit_code
    assert cli(*UPDATE, "--config", "config.yaml").code == exit_code
    assert cli(*UPDATE, "--ignore", f"missing-tombstone[{code}]").code == exit_code


@pytest.mark.usefixtures("dropped_create_only_object")
def test_a_retired_code_is_still_a_name(monkeypatch):
    assert "has no sub-code" in refusal(*UPDATE, "--ignore", "missing-tombstone[retired]")
    monkeypatch.setitem(former_codes.SUCCESSORS, ("missing-tombstone", "retired"), ())
    assert cli(*UPDATE, "--ignore", "missing-tombstone[retired]").code == 1


def test_every_successor_exists():
    for (rule, _), successors in former_codes.SUCCESSORS.items():
        assert set(successors) <= all_rules()[rule].codes.keys()
