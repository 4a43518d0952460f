"""The rule `override-collision`."""

from helpers import NS, deployment, in_payload, obj
from samples import AS_LAMP, account, overriding

NAMESAKE = [obj("ConfigMap", "settings", api="lamp.example.com/v1")]
ONLY = ("--select", "override-collision")


def test_a_namespace_in_use():
    found = in_payload([account()], "4.20", *overriding({"kind": "Namespace", "name": NS}))
    assert found == ["error override-collision[hard-need] openshift-lamp"]


def test_an_account_in_use():
    found = in_payload(
        [account(), deployment(pod=AS_LAMP)], "4.20", *overriding({"kind": "ServiceAccount", "name": "lamp"})
    )
    assert found == ["warning override-collision[soft-need] lamp"]


def test_a_namesake_on_an_early_cvo():
    found = in_payload(NAMESAKE, "4.9", *ONLY, *overriding({}))
    assert found == ["error override-collision[other-group] settings"]


def test_a_namesake_on_a_later_one():
    found = in_payload(NAMESAKE, "4.20", *ONLY, *overriding({}))
    assert found == ["note override-collision[look-alike] settings"]
