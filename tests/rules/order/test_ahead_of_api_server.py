"""The rule `ahead-of-api-server`."""

import pytest

from helpers import coded, crd, obj, write_payload
from samples import HOSTED_ONLY, account

RANGE = obj("ServiceCIDR", "lamp", api="networking.k8s.io/v1", namespace="")


def at_level(level, manifest, release="4.20"):
    return coded(
        write_payload("p", {f"0000_{level}_lamp_00.yaml": manifest}, release), "--select", "ahead-of-api-server"
    )


def validating(rule):
    return crd(fields={"x-kubernetes-validations": [{"rule": rule}]})


def test_a_new_api_version_before_the_server():
    found = at_level(10, RANGE)
    assert found == ["error ahead-of-api-server[api-version] lamp"]


def test_the_same_after_the_server():
    found = at_level(50, RANGE)
    assert found == []


def test_the_same_a_release_later():
    found = at_level(10, RANGE, "4.21")
    assert found == []


def test_a_new_function():
    found = at_level(10, validating("sets.contains(self.a, self.b)"), "4.16")
    assert found == ["warning ahead-of-api-server[cel-function] lamps.lamp.example.com"]


def test_its_name_in_a_string():
    found = at_level(10, validating("self.a != 'sets.contains('"), "4.16")
    assert found == []


def test_a_new_api_version_beside_the_server():
    assert at_level(20, RANGE) == ["warning ahead-of-api-server[same-level] lamp"]


def test_a_new_function_beside_the_server():
    assert at_level(20, validating("sets.contains(self.a, self.b)"), "4.16") == []


@pytest.mark.parametrize(("number", "expected"), [(1, ["error ahead-of-api-server[api-version] lamp"]), (9, [])])
def test_among_the_files_of_the_server(number, expected):
    files = {
        "0000_20_kube-apiserver_5.yaml": obj("ClusterOperator", "kube-apiserver"),
        f"0000_20_kube-apiserver_{number}.yaml": RANGE,
    }
    assert coded(write_payload("p", files), "--select", "ahead-of-api-server") == expected


def test_a_manifest_that_is_passed_over_hides_no_other():
    files = {"0000_05_a_0.yaml": account(HOSTED_ONLY), "0000_05-odd.yaml": account(), "0000_10_lamp_0.yaml": RANGE}
    assert coded(write_payload("p", files), "--select", "ahead-of-api-server") == [
        "error ahead-of-api-server[api-version] lamp"
    ]


def test_a_backported_function_counts_only_if_the_previous_release_does_not_call_it():
    calling = validating("isIP('a')")
    files = write_payload("p", {"0000_10_lamp_0.yaml": calling}, "4.16")
    for old, count in ((calling, 0), (crd(), 1)):
        previous = write_payload("old", {"0000_10_lamp_0.yaml": old}, "4.15")
        assert len(coded(files, "--previous", previous, "--select", "ahead-of-api-server")) == count
