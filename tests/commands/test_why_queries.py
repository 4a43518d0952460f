"""`why` for a capability, a gate and a message."""

import re

import pytest

from helpers import FEATURE_GATE, NS, cli, refusal, write_payload
from samples import CONSOLE, GATE_TABLE, account, working


def why(query, *manifests):
    outcome = cli("why", query, write_payload("p", working(*manifests, last=account(name="behind")), "4.22"))
    assert outcome.code == 0, outcome.err
    return outcome.out


def test_a_capability():
    text = why("capability/Console", account(CONSOLE, "console"))
    assert f"ServiceAccount/{NS}/console" in text and "v4.12" in text and "behind" not in text
    assert 'did you mean "Console"' in refusal("why", "capability/Consol", "p")


def test_a_gate():
    text = why(
        "gate/Dimming", GATE_TABLE, account({FEATURE_GATE: "Dimming"}, "on"), account({FEATURE_GATE: "-Dimming"}, "off")
    )
    assert "On standalone clusters, Default turns it on." in text
    assert text.index("/on") < text.index("only with it off") < text.index("/off")


@pytest.mark.parametrize(
    ("message", "first"),
    [
        (f'Could not update deployment "{NS}/lamp-operator" (4 of 9): the object is invalid', "Deployment"),
        ('Could not update clusterrole \\"lamp\\" (2 of 9)', 'ClusterRole "'),
        (f"Unable to apply 4.21.1: the workload {NS}/lamp-operator cannot roll out", "Deployment"),
        ("Cluster operators lamp, other are not available", "ClusterOperator"),
        ("Working towards 4.21.1: 5 of 9 done (55% complete), waiting up to 40 minutes on lamp", "ClusterOperator"),
    ],
)
def test_a_message_leads_to_the_file_and_to_what_waits(message, first):
    text = why(message)
    assert text.startswith(first) and "p/0000_50_lamp_0" in text
    assert re.search(r"does not reach:\n  on install: \d manifest", text)


def test_a_message_about_nothing_known():
    write_payload("p", working())
    assert "no manifest defines ghost" in refusal("why", "Cluster operator ghost is degraded", "p")
    assert "names an object" in refusal("why", "it is broken", "p")
    assert "did not load" in refusal("why", "Error loading manifests from /: parse 0000_50_a.yaml: no", "p")
