"""`why`."""

import json

import pytest

from helpers import CAPABILITY, FEATURE_GATE, FEATURE_SET, NS, cli, namespace, obj, refusal, write, write_payload
from samples import BROKEN, CONSOLE, ENTRY, PREVIEW, cluster_binding, operator, working


def test_why():
    write_payload("p", [*BROKEN, obj("ServiceAccount", "lamp", namespace="default")])
    write(".", {"o.json": json.dumps([ENTRY | {"kind": "Namespace", "name": NS}])})
    general = cli("why", f"ns/{NS}", "p").out
    assert "standalone clusters with capability Console enabled" in general and f"ServiceAccount/{NS}/lamp" in general
    assert (
        f'{CAPABILITY} rules it out while "Console" is off'
        in cli("why", f"Namespace/{NS}", "p", "--capabilities", "").out
    )
    assert (
        "o.json:1:2: an override marks it unmanaged" in cli("why", f"Namespace/{NS}", "p", "--overrides", "o.json").out
    )
    assert "missing on capabilities" in cli("why", f"sa/{NS}/lamp", "p").out
    assert refusal("why", "sa/lamp", "p").endswith(
        f"could be:\n  ServiceAccount/default/lamp\n  ServiceAccount/{NS}/lamp\n"
    )
    assert f"Namespace/{NS}" in refusal("why", "Namespace/openshift-lump", "p")


@pytest.mark.parametrize(
    ("notes", "reason"),
    [
        ({CAPABILITY: "console"}, f'{CAPABILITY}: "console" holds on no cluster'),
        ({FEATURE_SET: "OKD"}, f'{FEATURE_SET} wants "OKD", not "Default"'),
        ({FEATURE_GATE: "Dimming"}, 'while "Dimming" is off'),
        ({FEATURE_GATE: "", FEATURE_SET: "Default"}, "both a feature set and a feature gate"),
        ({"a": 1}, "is not a string"),
    ],
)
def test_why_names_the_annotation(notes, reason):
    output = cli("why", f"ns/{NS}", write_payload("p", [namespace(notes)], "5.0"), "--feature-set", "Default").out
    assert "left out" in output and reason in output


def links(*flags):
    lines = cli("why", "co/lamp", "p", *flags).out.splitlines()
    return {
        line[10:27].strip(): line[4:10].strip()
        for line in lines
        if line.startswith(("    ok ", "    FAILS", "    doubt"))
    }


def test_the_chain_shows_which_link_fails_on_which_cluster():
    write_payload("p", working(binding=cluster_binding(CONSOLE), operator=operator(version="4.19.0")))
    everywhere = links()
    assert len(everywhere) == 10
    assert {link: state for link, state in everywhere.items() if state != "ok"} == {
        "Rights": "FAILS",
        "Version": "doubt",
    }
    assert (links("--capabilities", "Console")["Rights"], links("--capabilities", "")["Rights"]) == ("ok", "FAILS")


def test_the_chain_ends_where_there_is_no_operator():
    write_payload("p", working(operator=operator(PREVIEW)))
    assert links("--feature-set", "Default") == {"Operator": "FAILS"}
    assert set(links("--feature-set", "TechPreviewNoUpgrade").values()) == {"ok"}
