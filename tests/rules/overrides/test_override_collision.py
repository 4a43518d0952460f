"""The rule `override-collision`."""

import re

from helpers import NS, RBAC, deployment, findings, in_payload, obj
from samples import AS_LAMP, account, chained, overriding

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


THE_OPERATOR = {"group": "apps", "kind": "Deployment", "name": "lamp-operator"}
THE_STATUS = {"group": "config.openshift.io", "kind": "ClusterOperator", "name": "lamp"}


def test_an_operator_and_its_status():
    found = chained(flags=overriding(THE_OPERATOR, THE_STATUS))
    assert found == []


def test_the_account_of_an_operator():
    found = chained(flags=overriding({"kind": "ServiceAccount", "name": "lamp"}))
    assert found == ["error override-collision[operator-need] lamp"]


def test_its_only_binding():
    found = chained(flags=overriding({"group": RBAC, "kind": "ClusterRoleBinding", "name": "lamp"}))
    assert found == ["error override-collision[operator-need] lamp"]


def test_an_operator_says_what_stops_on_install_and_on_update():
    assert chained(flags=overriding(THE_OPERATOR)) == ["error override-collision[operator] lamp-operator"]
    (finding,) = findings("p", *overriding(THE_OPERATOR))
    assert re.fullmatch("a new cluster .* a running one .* installs and updates will never finish", finding["effect"])
