"""`plan`."""

import json
import subprocess

from helpers import (
    FEATURE_GATE,
    FEATURE_SET,
    cli,
    cluster_operator,
    deployment,
    findings,
    namespace,
    obj,
    program,
    write_payload,
)
from samples import CONSOLE


def test_a_witness_replays_through_plan():
    files = [namespace({FEATURE_GATE: "-Dimming"}), obj("ServiceAccount", "lamp", {FEATURE_SET: "CustomNoUpgrade"})]
    (finding,) = findings(write_payload("p", files, "5.0"))
    flags = [
        word
        for key in ("feature_gates", "capabilities")
        for word in (f"--{key.replace('_', '-')}", ",".join(finding["witness"][key]))
    ]
    plan = cli("plan", "p", "--feature-set", finding["witness"]["feature_set"], *flags, "--format", "json")
    assert [manifest["name"] for manifest in json.loads(plan.out)["manifests"]] == ["lamp"]
    assert "featureGates: [Dimming=true]" in cli("p").out


def test_plan():
    files = {
        "0000_10_a_1.yaml": namespace(),
        "0000_20_a_1.yaml": deployment(),
        "0000_20_b_1.yaml": cluster_operator(),
        "0000_30_a_1.yaml": obj("Secret", "s", CONSOLE),
    }
    write_payload("p", files)
    update, install = (
        json.loads(cli("plan", "p", "--mode", mode, "--format", "json").out) for mode in ("update", "install")
    )
    assert (update["nodes"], update["edges"]) == ([[0], [1], [2], [3]], [[0, 1], [0, 2], [1, 3], [2, 3]])
    assert install["edges"] == []
    text = cli("plan", "p", "--capabilities", "").out
    assert (
        "3 of 4 manifests" in text
        and "Run level 20: 2 manifests, 2 nodes in parallel" in text
        and "waits for lamp" in text
    )


def test_dot_renders_and_keeps_names_as_text():
    write_payload("p", {'a"\\N&amp;<b>.yaml': namespace(), "0000_50_a_1.yaml": deployment()})
    svg = subprocess.run(
        [program("dot"), "-Tsvg"], input=cli("plan", "p", "--format", "dot").out, capture_output=True, text=True
    )
    assert (svg.returncode, svg.stderr) == (0, "")
    assert "a&quot;\\N&amp;amp;&lt;b&gt;.yaml" in svg.stdout
