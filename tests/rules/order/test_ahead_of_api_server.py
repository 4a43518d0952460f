"""The rule `ahead-of-api-server`."""

from helpers import coded, crd, obj, write_payload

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
