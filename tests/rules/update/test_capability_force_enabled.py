"""The rule `capability-force-enabled`."""

from helpers import CAPABILITY, GONE, in_update
from samples import CONSOLE, account, in_update_alone


def test_a_new_capability():
    found = in_update([account()], [account({CAPABILITY: "OperatorLifecycleManagerV1"})], "4.17")
    assert found == []


def test_a_tombstone_enables_one_too():
    found = in_update([account()], [account(GONE | CONSOLE)])
    assert found == ["warning capability-force-enabled[gained] lamp"]


def test_a_manifest_that_gains_nothing_hides_no_other():
    assert (
        in_update_alone(
            "capability-force-enabled", [account(CONSOLE, "a"), account()], [account(CONSOLE, "a"), account(CONSOLE)]
        )[0].split()[-1]
        == "lamp"
    )
