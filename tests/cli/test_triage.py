"""Sorting out a long report."""

from helpers import NS, brief, cli, deployment, obj, refusal, write_payload
from samples import BROKEN, NO_PROFILE

MIXED = {
    "0000_50_lamp_0.yaml": BROKEN,
    "0000_50_shade_0.yaml": obj("ClusterRole", "idle", NO_PROFILE),
    "0000_50_bulb_0.yaml": obj("ClusterRole", "stray", namespace=NS),
}


def test_only_what_blocks_fails_if_asked():
    write_payload("p", MIXED)
    assert cli("p", "--fail-on", "blocking").code == 1
    outcome = cli("p", "--fail-on", "blocking", "--only-component", "shade")
    assert outcome.code == 0
    assert outcome.out.splitlines()[-1] == (
        "1 error shown. None of them is known to stop an install or an update. "
        "1 finding not shown can stop installs and updates. The check passes only because of --fail-on blocking."
    )


def test_by_component_with_a_closing_table():
    lines = cli(write_payload("p", MIXED), "--group-by", "component").out.splitlines()
    assert [line for line in lines if line.startswith("==")] == ["== lamp ==", "== shade ==", "== bulb =="]
    header = next(number for number, line in enumerate(lines) if line.startswith("Component "))
    assert [line.split() for line in lines[header + 1 : header + 4]] == [
        ["lamp", "1", "1", "-", "-"],
        ["shade", "-", "1", "-", "-"],
        ["bulb", "-", "-", "-", "1"],
    ]


def test_a_note_takes_one_line():
    first, blank, *_ = cli(write_payload("p", [deployment()]), "--select", "read-only-root").out.splitlines()
    assert first.startswith("note[read-only-root]: p/0000_50_lamp_00.yaml:") and not blank


def test_a_list_given_twice_is_combined():
    write_payload("p", MIXED)
    assert len(brief("p", "--only-component", "lamp", "--only-component", "bulb")) == 2
    assert len(brief("p", "--select", "needs", "--select=namespace-scope")) == 2


def test_a_value_given_twice_is_refused():
    assert "--release is given twice" in refusal(write_payload("p", MIXED), "--release", "4.20", "--release=4.19")
    assert cli("p", "--release", "4.20", "--release", "4.20").code == 1


def test_no_rule_left():
    assert "no rule is left" in refusal(write_payload("p", MIXED), "--select", "needs", "--ignore", "needs")
    assert "needs --previous" in refusal("p", "--select", "missing-tombstone")
