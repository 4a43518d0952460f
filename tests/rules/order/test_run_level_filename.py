"""The rule `run-level-filename`."""

from helpers import coded, write_payload
from samples import account


def test_a_typo_that_splits_a_component():
    files = {
        name: account(name=f"a{n}", namespace="default")
        for n, name in enumerate(["0000_50_lamp_1.yaml", "0000_50_lamp_2.yaml", "0000_50_lamp-03_a.yaml"])
    }
    assert coded(write_payload("p", files)) == ["warning run-level-filename[split-component] -"]
