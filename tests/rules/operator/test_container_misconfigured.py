"""The rule `container-misconfigured`."""

from helpers import obj
from samples import WEB, chained, operator

SETTINGS = obj("ConfigMap", "settings", data={"lamp.yaml": "watts: 40"})
POD_IP = {"name": "IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}


def started(*args, mount=None, source=None, **container):
    pod = {"volumes": [{"name": "v", "configMap": {"name": "settings", **(source or {})}}]}
    mounts = [{"name": "v", "mountPath": "/etc/lamp", **(mount or {})}]
    container = {"args": list(args), "volumeMounts": mounts, "env": [POD_IP], **container}
    return chained(SETTINGS, operator=operator(pod=pod, container=container), flags=("--ignore", "operator-version"))


def test_a_file_that_is_there():
    found = started("--config=/etc/lamp/lamp.yaml")
    assert found == []


def test_a_config_file_that_is_not():
    found = started("--config", "/etc/lamp/config.yaml")
    assert found == ["error container-misconfigured[missing-file] lamp-operator"]


def test_any_other_file():
    found = started("--theme=/etc/lamp/dark.yaml")
    assert found == ["warning container-misconfigured[missing-file] lamp-operator"]


def test_a_file_that_a_script_tests_for():
    found = started("[ -s /etc/lamp/ca.pem ] && cat /etc/lamp/ca.pem", command=["sh", "-c"])
    assert found == []


def test_a_key_under_another_name():
    found = started("--theme=/etc/lamp/lamp.yaml", source={"items": [{"key": "lamp.yaml", "path": "a"}]})
    assert found == ["warning container-misconfigured[missing-file] lamp-operator"]


def test_one_file_mounted_alone():
    found = started("--config=/etc/lamp", mount={"subPath": "lamp.yaml"})
    assert found == []


def test_a_volume_mounted_elsewhere():
    found = started("--config=/opt/lamp.yaml")
    assert found == ["warning container-misconfigured[not-mounted] lamp-operator"]


def test_a_probe_of_an_unknown_name():
    found = started(livenessProbe={"httpGet": {"path": "/", "port": "health"}}, **WEB)
    assert found == ["warning container-misconfigured[probe-port] lamp-operator"]


def test_a_probe_of_an_unknown_number():
    found = started(livenessProbe={"httpGet": {"path": "/", "port": 81}}, **WEB)
    assert found == ["warning container-misconfigured[probe-number] lamp-operator"]


def test_a_probe_of_a_number_in_an_argument():
    found = started("--health=:81", livenessProbe={"httpGet": {"path": "/", "port": 81}}, **WEB)
    assert found == []


def test_a_variable_for_a_shell_that_there_is():
    found = started("exec lamp $IP", command=["/bin/bash", "-c"])
    assert found == []


def test_a_variable_that_is_not_defined():
    found = started("--name=$(NAME)")
    assert found == ["warning container-misconfigured[undefined-variable] lamp-operator"]


def test_an_address_with_no_brackets():
    found = started("--listen=$(IP):8443")
    assert found == ["warning container-misconfigured[ipv6-address] lamp-operator"]


def test_an_address_in_brackets():
    found = started("--listen=[$(IP)]:8443")
    assert found == []
