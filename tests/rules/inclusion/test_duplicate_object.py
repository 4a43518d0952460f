"""The rule `duplicate-object`."""

import pytest

from helpers import (
    BOTH,
    deployment,
    in_payload,
    namespace,
    obj,
    with_operands,
)
from payload_lint.model.manifest.annotations import CREATE_ONLY
from samples import HOSTED_ONLY, account, by_rule, with_operands_alone


def test_equal_duplicates():
    found = in_payload([account(), account(BOTH, labels={"a": "b"})])
    assert found == ["note duplicate-object[same] lamp"]


@pytest.mark.parametrize(
    ("operands", "notes", "expected"),
    [
        ([obj("ConfigMap", "a", data={"b": "c"})], None, ["warning duplicate-object[operand] a"]),
        ([obj("ConfigMap", "a")], None, ["note duplicate-object[operand] a"]),
        ([obj("ConfigMap", "a", data={"b": "c"})], {CREATE_ONLY: "true"}, []),
        ([[obj("Secret", "b"), obj("Secret", "b")]], None, ["warning duplicate-object[operand] b"]),
        ([obj("Secret", "b"), obj("Secret", "b", type="Opaque")], None, []),
    ],
)
def test_operands(operands, notes, expected):
    manifests = [namespace(), obj("ConfigMap", "a", notes)]
    assert with_operands(operands, "--select", "duplicate-object", manifests=manifests) == expected


def test_a_null_is_no_difference():
    found = by_rule("duplicate-object", obj("ConfigMap", "a"), obj("ConfigMap", "a", data=None))
    assert found == ["note duplicate-object[same] a"]


def test_operands_that_have_no_name_yet_are_not_the_same():
    assert with_operands_alone("duplicate-object", [account(name=""), account(name="")]) == []


def test_an_operand_that_never_meets_the_payloads_object():
    assert (
        with_operands_alone(
            "duplicate-object", account(), manifests=[namespace(BOTH), deployment(), account(HOSTED_ONLY)]
        )
        == []
    )


def test_each_repeat_in_one_file_is_reported():
    assert len(with_operands_alone("duplicate-object", [account(), account(), account()])) == 2
