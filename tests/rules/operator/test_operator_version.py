"""The rule `operator-version`."""

from helpers import CREATE_ONLY, cluster_operator, obj
from samples import chained, chained_alone, operator

SETTINGS = {"volumes": [{"name": "v", "configMap": {"name": "settings"}}]}


def told(**variables):
    return operator(container={"env": [{"name": name, "value": value} for name, value in variables.items()]})


def test_nothing_tells_it():
    found = chained(operator=told())
    assert found == ["warning operator-version[not-told] lamp-operator"]


def test_a_longer_version_is_another():
    found = chained(operator=told(VERSION="4.20.01"))
    assert found == ["warning operator-version[not-told] lamp-operator"]


def test_an_argument_tells_it():
    found = chained(operator=operator(container={"env": [], "args": ["--version=4.20.0"]}))
    assert found == []


def test_a_configmap_tells_it():
    found = chained(
        obj("ConfigMap", "settings", data={"a": "version: 4.20.0"}),
        operator=operator(pod=SETTINGS, container={"env": []}),
    )
    assert found == []


def test_only_its_operand_is_told():
    found = chained(operator=told(RELEASE_VERSION="4.19.0", OPERAND="4.20.0"))
    assert found == ["warning operator-version[other-version] lamp-operator"]


def test_a_typo_in_the_variable():
    found = chained(operator=told(RELEASE_VERISON="4.20.0"))
    assert found == ["warning operator-version[misspelt-variable] lamp-operator"]


def test_a_deployment_that_is_never_updated():
    found = chained(operator=operator({CREATE_ONLY: "true"}))
    assert found == ["error operator-version[create-only] lamp-operator"]


def test_a_hard_coded_version_is_named():
    assert chained(operator=told(RELEASE_VERSION="4.19.3")) == ["warning operator-version[other-version] lamp-operator"]


def test_a_variable_that_is_nearly_the_usual_one_beside_that_one():
    env = [{"name": name, "value": "4.20.0"} for name in ("RELEASE_VERSION", "RELEASE_VERSIONS")]
    assert chained_alone("operator-version", operator=operator(container={"env": env})) == []


def test_an_empty_version_need_not_be_told():
    status = cluster_operator(version="4.20.0")
    status["status"]["versions"].append({"name": "bulb", "version": ""})
    assert chained_alone("operator-version", status=status, operator=operator()) == []
