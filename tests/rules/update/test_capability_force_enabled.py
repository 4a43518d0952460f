"""The rule `capability-force-enabled`."""

from helpers import CAPABILITY, GONE, in_update
from samples import CONSOLE, account


def test_a_new_capability():
    found = in_update([account()], [account({CAPABILITY: "OperatorLifecycleManagerV1"})], "4.17")
    assert found == []


def test_a_tombstone_enables_one_too():
    found = in_update([account()], [account(GONE | CONSOLE)])
    assert found == ["warning capability-force-enabled[gained] lamp"]
