"""Baselines."""

from helpers import brief, cli, obj, write, write_payload
from samples import UNGATED_SECRETS


def test_a_baseline_survives_renames_moves_and_extraction():
    write("manifests", UNGATED_SECRETS)
    assert cli("--write-baseline", "baseline.json").code == 0
    moved = {
        "0000_50_lamp_00.yaml": UNGATED_SECRETS["00.yaml"],
        "0000_50_lamp_x.yaml": [obj("Secret", "new"), *UNGATED_SECRETS["10.yaml"][::-1]],
    }
    assert brief(write_payload("p", moved, "5.0"), "--baseline", "baseline.json") == ["error missing-capability new"]
    write("manifests", {"10.yaml": UNGATED_SECRETS["10.yaml"][0]})
    outcome = cli("--baseline", "baseline.json")
    assert outcome.code == 0 and "1 in the baseline" in outcome.out and "1 finding" in outcome.err
