"""The rule `clusteroperator-order`."""

import shutil

import pytest

from helpers import GONE, binding, coded, crd, deployment, findings, in_payload, namespace, obj, write_payload
from samples import (
    AS_LAMP,
    HOSTED_ONLY,
    STATUS,
    WRITES_STATUS,
    account,
    chained,
    chained_alone,
    credentials,
    job,
    lamp,
    operator,
    working,
)

ORDER = ("--select", "order")


def test_an_account_after_its_workload():
    found = in_payload([deployment(pod=AS_LAMP), account(), STATUS], "4.20", *ORDER)
    assert found == []


def test_an_account_after_the_status():
    found = in_payload([deployment(pod=AS_LAMP), STATUS, account()], "4.20", *ORDER)
    assert found == ["error clusteroperator-order[install] lamp"]


def test_a_binding_after_the_status():
    found = in_payload([account(), deployment(pod=AS_LAMP), STATUS, binding()], "4.20", *ORDER)
    assert found == ["error clusteroperator-order[install] lamp"]


def test_an_unnumbered_file_after_the_status():
    found = coded(
        write_payload(
            "p", {"0000_50_lamp_1.yaml": [namespace(), deployment(), STATUS], "0000_50_lamp_extra.yaml": account()}
        ),
        *ORDER,
    )
    assert found == ["warning clusteroperator-order[late-files] lamp"]


def test_a_new_account_at_a_later_level():
    files = {"0000_50_lamp_1.yaml": [namespace(), deployment(pod=AS_LAMP), STATUS], "0000_90_lamp_1.yaml": account()}
    previous = write_payload("old", [namespace()], "4.19")
    assert coded(write_payload("p", files), "--previous", previous, *ORDER) == [
        "error clusteroperator-order[update] lamp"
    ]


def test_a_crd_that_the_operator_watches_comes_later():
    def watching(resource):
        watches = {"apiGroups": ["lamp.example.com"], "resources": [resource], "verbs": ["watch"]}
        return chained(role=obj("ClusterRole", "lamp", rules=[WRITES_STATUS, watches]), last=crd(), flags=ORDER)

    assert watching("lamps") == ["warning clusteroperator-order[late-files] lamp"]
    assert watching("*") == []


def test_a_job_that_makes_the_order_wrong_is_named():
    files = {"0000_50_a_0.yaml": obj("Secret", "key"), "0000_50_b_0.yaml": job(), "0000_50_c_0.yaml": namespace()}
    found = findings(write_payload("p", files), *ORDER)
    assert 'because Job "dust" comes between the two' in found[0]["message"]
    write_payload("q", [obj("Secret", "key"), job(), namespace()])
    assert "because" not in findings("q", *ORDER)[0]["message"]


def after_status(*late, status="9_status"):
    files = {"0000_50_lamp_1.yaml": working(status=None), f"0000_50_lamp_{status}.yaml": STATUS}
    files["0000_50_lamp_z.yaml"] = list(late)
    shutil.rmtree("p", ignore_errors=True)
    return coded(write_payload("p", files), "--select", "clusteroperator-order")


def test_the_unnumbered_files_that_an_operator_runs_on():
    route = obj("SecurityContextConstraints", "a", api="security.openshift.io/v1", namespace="")
    for late in (obj("Endpoints", "a"), route, obj("Lamp", "cluster")):
        assert after_status(late) == ["warning clusteroperator-order[late-files] lamp"]
    assert after_status(lamp()) == []
    assert after_status(account(GONE, "old"), account(HOSTED_ONLY, "other")) == []


def test_among_unnumbered_files_only_a_credentials_request_is_late():
    assert after_status(account(name="other"), status="status") == []
    assert after_status(credentials(), status="status") == ["warning clusteroperator-order[late-files] lamp"]


def test_a_late_credentials_request_is_no_proof():
    pod = {"volumes": [{"name": "v", "secret": {"secretName": "cloud"}}]}
    assert chained_alone("clusteroperator-order", operator=operator(pod=pod), last=credentials()) == [
        "warning clusteroperator-order[late-files] lamp"
    ]


def test_a_credentials_request_before_the_status_is_in_time():
    assert chained_alone("clusteroperator-order", credentials()) == []


def test_one_cluster_operators_deadlock_hides_no_others_late_files():
    second = obj("ClusterOperator", "bulb")
    files = {"0000_50_a_1.yaml": working(operator=None, last=operator()), "0000_50_b_1.yaml": [second, credentials()]}
    assert len(coded(write_payload("p", files), "--select", "clusteroperator-order")) == 2


@pytest.mark.parametrize(
    ("level", "is_new", "resource", "count"),
    [(70, True, "lamps", 1), (70, False, "lamps", 0), (30, True, "lamps", 0), (70, True, "*", 0)],
)
def test_a_new_crd_at_a_later_run_level(level, is_new, resource, count):
    watching = {"apiGroups": ["lamp.example.com"], "resources": [resource], "verbs": ["watch"]}
    parts = working(role=obj("ClusterRole", "lamp", rules=[WRITES_STATUS, watching]))
    before = {f"0000_50_lamp_{number:02}.yaml": part for number, part in enumerate(parts)}
    after = before | {f"0000_{level}_lamp_00_crd.yaml": crd()}
    old = write_payload("old", before if is_new else after, "4.19")
    found = coded(write_payload("new", after), "--previous", old, "--select", "clusteroperator-order")
    assert found == ["warning clusteroperator-order[late-files] lamps.lamp.example.com"] * count
