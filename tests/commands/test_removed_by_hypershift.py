"""Every command and report agrees that hosted clusters do not get the files that HyperShift removes."""

import json
import re

import pytest

from helpers import BOTH, HOSTED, cli, cluster_operator, deployment, findings, namespace, write_payload
from samples import HOSTED_ONLY, policy

REMOVED = "0000_70_dns-operator_02-deployment-ibm-cloud-managed.yaml"
RENAMED = "0000_70_dns-operator_02-deployment.yaml"
WHY = ("why", "deploy/lamp-operator")


def payload(name, operator=None, directory="p"):
    to_api = policy("api", BOTH, egress=[{"ports": [{"port": 6443}]}])
    files = {"0000_70_dns-operator_00.yaml": [namespace(BOTH), to_api], name: operator or deployment(BOTH)}
    return write_payload(directory, files)


@pytest.mark.parametrize(
    ("name", "notes", "expected"),
    [
        (RENAMED, BOTH, "Applied on every cluster.\n"),
        (REMOVED, None, "Applied on every standalone cluster.\n"),
        (REMOVED, BOTH, "Applied on every standalone cluster. Hosted clusters do not get it, as HyperShift removes"),
        (REMOVED, HOSTED_ONLY, "  Hosted clusters do not get it, as HyperShift removes"),
    ],
)
def test_why_says_which_clusters_get_it(name, notes, expected):
    assert expected in cli(*WHY, payload(name, deployment(notes))).out


def test_why_on_one_hosted_cluster():
    assert re.search("left out.\n.*HyperShift removes this file", cli(*WHY, payload(REMOVED), "--profile", HOSTED).out)
    assert "): included." in cli(*WHY, "p", "--capabilities", "").out


def test_plan_lists_it_and_marks_it():
    def marks(*flags):
        manifests = json.loads(cli("plan", "p", "--format", "json", *flags).out)["manifests"]
        return [manifest["removed_by_hypershift"] for manifest in manifests]

    text = cli("plan", payload(REMOVED), "--profile", HOSTED).out
    assert "3 of 3 manifests" in text and "HyperShift removes 1" in text and text.endswith(f"\n  {REMOVED}\n")
    assert "HyperShift removes 1" in cli("plan", "p", "--profile", HOSTED, "--format", "dot").out
    assert marks("--profile", HOSTED) == [False, False, True]
    assert marks() == [False] * 3 and "HyperShift" not in cli("plan", "p").out


@pytest.mark.parametrize(("name", "count"), [(RENAMED, 2), (REMOVED, 1)])
def test_the_matrix_counts_it_only_where_it_is_applied(name, count):
    assert cli(payload(name), "--format", "html").out.count("<li>Deployment/openshift-lamp/lamp-operator</li>") == count


def test_diff_shows_that_a_renamed_file_reaches_hosted_clusters():
    assert "hosted" in cli("diff", payload(REMOVED, directory="old"), payload(RENAMED)).out


@pytest.mark.parametrize(("name", "clusters"), [(RENAMED, "hosted clusters"), (REMOVED, "IBM's managed service")])
def test_a_fault_in_its_profile_is_left_to_ibms_service(name, clusters):
    arguments = (payload(name), "--select", "pod-isolated,network-policy-coverage")
    messages = [finding["message"] for finding in findings(*arguments) if finding["code"].endswith("-port")]
    assert [message.partition(",")[0] for message in messages] == [f"on {clusters}"] * 2
    assert f"breaks on: {clusters}, profile {HOSTED}" in cli(*arguments).out


@pytest.mark.parametrize(("name", "is_broken"), [(RENAMED, True), (REMOVED, False)])
def test_an_operators_chain_is_not_broken_where_it_is_removed(name, is_broken):
    pod = {"nodeSelector": {"node-role.kubernetes.io/master": ""}}
    write_payload(payload(name, deployment(BOTH, pod=pod)), {"0000_70_dns-operator_09.yaml": cluster_operator(BOTH)})
    for flags in ((), ("--profile", HOSTED)):
        assert ("which hosted clusters do not have" in cli("why", "co/lamp", "p", *flags).out) == is_broken
