"""The rule `run-level-filename`."""

import shutil

from helpers import coded, findings, obj, write_payload
from samples import account


def test_a_typo_that_splits_a_component():
    files = {
        name: account(name=f"a{n}", namespace="default")
        for n, name in enumerate(["0000_50_lamp_1.yaml", "0000_50_lamp_2.yaml", "0000_50_lamp-03_a.yaml"])
    }
    assert coded(write_payload("p", files)) == ["warning run-level-filename[split-component] -"]


def test_a_component_of_some_size_is_no_typo():
    def beside_a_larger(count):
        files = {f"0000_50_lamp-operator_{n}.yaml": obj("ClusterRole", f"a{n}") for n in range(5)}
        files |= {f"0000_50_lamp-operater_{n}.yaml": obj("ClusterRole", f"b{n}") for n in range(count)}
        return findings(write_payload(f"p{count}", files), "--select", "run-level-filename")

    assert beside_a_larger(1) and not beside_a_larger(3)


def test_a_typo_is_a_small_component_beside_a_larger_one():
    def sized(typo, right):
        shutil.rmtree("p", ignore_errors=True)
        files = {f"0000_50_lamp-operater_{n}.yaml": account(name=f"a{n}") for n in range(typo)}
        files |= {f"0000_50_lamp-operator_{n}.yaml": account(name=f"b{n}") for n in range(right)}
        return len(coded(write_payload("p", files), "--select", "run-level-filename"))

    assert [sized(2, 3), sized(2, 2), sized(3, 4)] == [2, 0, 0]
