"""The rule `override-collision`."""

import re

from helpers import NS, RBAC, deployment, findings, in_payload, namespace, obj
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
    assert re.fullmatch("a new cluster .* a running one .*", finding["effect"]) and finding["blocks"] == "both"


def test_an_override_with_an_unknown_group_is_merely_wrong():
    assert in_payload([obj("ConfigMap", "settings")], "4.20", *ONLY, *overriding({"group": "nowhere"})) == []


def test_an_override_that_leaves_an_object_managed_takes_nothing_away():
    assert chained(flags=(*ONLY, *overriding(THE_OPERATOR | {"unmanaged": False}))) == []


def test_what_only_unmanaged_manifests_need_may_go():
    lost = {"kind": "ServiceAccount", "name": "lamp"}
    assert in_payload([account(), deployment(pod=AS_LAMP)], "4.20", *ONLY, *overriding(lost, THE_OPERATOR)) == []
    grant = {"group": RBAC, "kind": "ClusterRoleBinding", "name": "lamp"}
    assert chained(flags=(*ONLY, *overriding(grant, THE_OPERATOR, THE_STATUS))) == []


def test_what_the_cluster_has_anyway_may_be_left_out():
    lost = {"kind": "Namespace", "name": "default"}
    assert in_payload([namespace(name="default"), account(namespace="default")], "4.20", *ONLY, *overriding(lost)) == []
