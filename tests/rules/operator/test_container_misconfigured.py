"""The rule `container-misconfigured`."""

import pytest

from helpers import IMAGE, deployment, findings, obj
from samples import INJECTED, WEB, by_rule, chained, operator, service, with_operands_alone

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


OPTIONAL = [{"name": "LEVEL", "valueFrom": {"configMapKeyRef": {"name": "a", "key": "b", "optional": True}}}]


@pytest.mark.parametrize(
    ("container", "code"),
    [
        ({"args": ["$(LEVEL)", "--a"], "env": OPTIONAL}, "container-misconfigured[optional-variable]"),
        ({"args": ["--v=$(LEVEL)"], "env": OPTIONAL}, "container-misconfigured[optional-variable]"),
        ({"args": ["--a", "$(LEVEL)", "$(LEVEL)"], "env": OPTIONAL}, None),
        ({"args": ["--v=$(LEVEL)"], "env": [{"name": "LEVEL", "value": "1"}]}, None),
        ({"args": ['--name=""']}, "container-misconfigured[literal-quotes]"),
        ({"args": ["--name='a b'"]}, "container-misconfigured[literal-quotes]"),
        ({"args": ['--match={a="b"}', '--names="a","b"']}, None),
        ({"command": ["/bin/sh", "-c"], "args": ['--name=""']}, None),
    ],
)
def test_arguments_that_arrive_as_they_are_written(container, code):
    found = by_rule("container-misconfigured", deployment(container=container))
    assert found == ([f"warning {code} lamp-operator"] if code else [])


def test_a_listen_address_that_moved_alone():
    def listening(*arguments):
        return chained(service(), operator=operator(container=WEB | {"args": list(arguments)}))

    assert listening("--listen=:9443") == ["warning container-misconfigured[listen-port] lamp-operator"]
    assert listening("--listen=:8443") == []
    assert listening("--listen=127.0.0.1:9443") == []
    assert listening("--listen=:9443", "--metrics-port", "8443") == []
    assert listening("--listen=:9443", "--health-bind-address=:9440") == []


def test_the_token_that_the_kubelet_mounts():
    volume = {"name": "v", "secret": {"secretName": "key"}}
    reading = {"args": ["--token-file=/var/run/secrets/kubernetes.io/serviceaccount/token"]}
    secret = obj("Secret", "key", data={"token": "YQ=="})
    found = chained(secret, operator=operator(pod={"volumes": [volume]}, container=reading))
    assert not [one for one in found if "container-misconfigured" in one]


def test_a_config_file_of_an_empty_config_map_is_no_error():
    def reading(**holder):
        pod = {"volumes": [{"name": "v", "configMap": {"name": "settings"}}]}
        container = {"args": ["--config=/v/a.yaml"], "volumeMounts": [{"name": "v", "mountPath": "/v"}]}
        found = chained(obj("ConfigMap", "settings", **holder), operator=operator(pod=pod, container=container))
        return [one.split()[0] for one in found]

    assert reading(data={"b.yaml": ""}) == ["error"]
    assert "error" not in reading()


def test_a_probe_of_a_port_that_is_there():
    assert started(livenessProbe={"httpGet": {"path": "/", "port": "web"}}, **WEB) == []
    assert (
        by_rule(
            "container-misconfigured", deployment(container={"livenessProbe": {"httpGet": {"port": "8443"}}, **WEB})
        )
        == []
    )


def test_a_container_that_declares_no_ports_may_listen_on_any():
    assert started(livenessProbe={"httpGet": {"path": "/", "port": 81}}) == []


def test_an_operands_probe_by_number_hides_no_later_one():
    probes = {"livenessProbe": {"httpGet": {"port": 81}}, "readinessProbe": {"httpGet": {"port": "health"}}}
    assert with_operands_alone("container-misconfigured", deployment(container=probes | WEB)) == [
        "warning container-misconfigured[probe-port] lamp-operator"
    ]


def test_a_listen_address_that_is_served_or_declared():
    def listening(*ports):
        return deployment(container={"args": ["--listen=:9000"], "ports": [{"containerPort": port} for port in ports]})

    assert by_rule("container-misconfigured", listening(8443), service(target=8443)) == [
        "warning container-misconfigured[listen-port] lamp-operator"
    ]
    assert (
        by_rule("container-misconfigured", listening(8443), service(target=8443), service(name="other", target=9000))
        == []
    )
    assert by_rule("container-misconfigured", listening(8443, 9000), service(target=8443)) == []
    assert by_rule("container-misconfigured", listening(8443)) == []


def test_the_files_of_a_secret():
    mounts = {"args": ["--key=/etc/tls/key.pem"], "volumeMounts": [{"name": "v", "mountPath": "/etc/tls"}]}
    pods = deployment(pod={"volumes": [{"name": "v", "secret": {"secretName": "tls"}}]}, container=mounts)
    assert by_rule(
        "container-misconfigured", pods, service({"service.beta.openshift.io/serving-cert-secret-name": "tls"})
    ) == ["warning container-misconfigured[missing-file] lamp-operator"]


def test_paths_that_name_no_key():
    assert started("--dir=/etc/lamp", "--dir=/etc/lamp/..data/lamp.yaml") == []
    assert started("--theme=/etc/lamp/dark.yaml", mount={"subPathExpr": "$(IP)"}) == []


def test_a_good_path_hides_no_later_one():
    assert started("--a=/opt/a", "--dir=/etc/lamp", "--b=/etc/lamp/lamp.yaml", "--c=/etc/lamp/c") == [
        "warning container-misconfigured[missing-file] lamp-operator"
    ]


def test_an_empty_config_map_matters_only_for_a_config_file():
    def reading(flag):
        mounts = {"args": [f"{flag}=/etc/lamp/a"], "volumeMounts": [{"name": "v", "mountPath": "/etc/lamp"}]}
        return deployment(pod={"volumes": [{"name": "v", "configMap": {"name": "empty"}}]}, container=mounts)

    assert by_rule("container-misconfigured", obj("ConfigMap", "empty"), reading("--theme")) == []
    assert by_rule("container-misconfigured", obj("ConfigMap", "empty"), reading("--config")) == [
        "warning container-misconfigured[missing-file] lamp-operator"
    ]
    assert (
        findings("p", "--select", "container-misconfigured")[0]["related"][0]["message"]
        == 'ConfigMap "empty" has no keys'
    )


def test_a_file_that_a_script_copies_out_of_its_volume():
    assert started("cp /etc/lamp/lamp.yaml /opt/lamp.yaml", command=["sh", "-c"]) == []


def test_a_file_in_another_container_of_a_shared_process_namespace():
    def sharing(is_shared, path):
        reader = {"name": "reader", "image": IMAGE, "args": [f"--config={path}"]}
        holder = {"name": "holder", "image": IMAGE, "volumeMounts": [{"name": "v", "mountPath": "/etc/lamp"}]}
        volumes = [{"name": "v", "configMap": {"name": "settings"}}]
        return deployment(pod={"containers": [reader, holder], "volumes": volumes, "shareProcessNamespace": is_shared})

    assert by_rule("container-misconfigured", SETTINGS, sharing(True, "/etc/lamp/lamp.yaml")) == []
    assert by_rule("container-misconfigured", SETTINGS, sharing(False, "/etc/lamp/lamp.yaml")) == [
        "warning container-misconfigured[not-mounted] lamp-operator"
    ]
    assert by_rule("container-misconfigured", SETTINGS, sharing(True, "/opt/lamp.yaml")) == [
        "warning container-misconfigured[not-mounted] lamp-operator"
    ]


def test_variables_that_come_from_elsewhere():
    assert started("--host=$(KUBERNETES_SERVICE_HOST)") == []
    assert started("--level=$(LEVEL)", envFrom=[{"configMapRef": {"name": "settings"}}]) == []


def test_an_entry_point_that_takes_a_script_is_a_shell():
    assert started("-c", "glow $IP") == []


def test_a_listen_address_that_only_a_probe_uses():
    container = {"args": ["--health-bind-address=:8081"], "livenessProbe": {"httpGet": {"port": 8081}}, **WEB}
    assert by_rule("container-misconfigured", deployment(container=container), service()) == []


TRUST = obj("ConfigMap", "trust", labels={"config.openshift.io/inject-trusted-cabundle": "true"})
SERVICE_CA = obj("ConfigMap", "service-ca", INJECTED)
SERVING = service({"service.beta.openshift.io/serving-cert-secret-name": "tls"})
BUNDLE_ITEMS = [{"key": "ca-bundle.crt", "path": "ca.pem"}]


@pytest.mark.parametrize(
    ("source", "sub_path", "count"),
    [
        ({"configMap": {"name": "trust"}}, "ca-bundle.crt", 1),
        ({"configMap": {"name": "trust"}}, None, 0),
        ({"configMap": {"name": "trust", "items": BUNDLE_ITEMS}}, "ca.pem", 0),
        ({"configMap": {"name": "trust", "items": BUNDLE_ITEMS, "optional": True}}, "ca.pem", 1),
        ({"projected": {"sources": [{"configMap": {"name": "service-ca"}}]}}, "service-ca.crt", 1),
        ({"configMap": {"name": "written"}}, "service-ca.crt", 0),
        ({"secret": {"secretName": "tls"}}, "tls.crt", 0),
        ({"secret": {"secretName": "tls", "optional": True}}, "tls.crt", 1),
    ],
)
def test_a_file_that_arrives_later(source, sub_path, count):
    mounts = [
        {"name": "v", "mountPath": "/ca", "subPath": sub_path},
        {"name": "w", "mountPath": "/w", "subPath": "ca-bundle.crt"},
    ]
    volumes = [{"name": "v", **source}, {"name": "w", "emptyDir": {}}]
    written = obj("ConfigMap", "written", INJECTED, data={"service-ca.crt": "x"})
    workload = deployment(pod={"volumes": volumes}, container={"volumeMounts": mounts})
    found = by_rule("container-misconfigured", TRUST, SERVICE_CA, SERVING, written, workload)
    assert found == ["warning container-misconfigured[late-file] lamp-operator"] * count


@pytest.mark.parametrize(
    ("containers", "count"),
    [
        ([{"name": "a", "args": None}, {"name": "b", "image": "${IMAGE}"}], 1),
        ([{"name": "a"}, {"name": "b"}], 0),
        ([{"name": "a", "args": ["-v"]}, {"name": "b", "image": "b"}], 0),
        ([{"name": "${NAME}"}, {"name": "b", "image": "b"}], 0),
    ],
)
def test_a_container_with_only_a_name(containers, count):
    found = with_operands_alone("container-misconfigured", deployment(pod={"containers": containers}))
    assert found == ["warning container-misconfigured[no-image] lamp-operator"] * count


def test_an_operand_may_map_another_key_to_the_file():
    mounts = [{"name": "v", "mountPath": "/ca", "subPath": "ca-bundle.crt"}]
    volumes = [{"name": "v", "configMap": {"name": "trust", "items": "${ITEMS}", "optional": True}}]
    workload = deployment(pod={"volumes": volumes}, container={"volumeMounts": mounts})
    assert with_operands_alone("container-misconfigured", TRUST, workload) == []


def test_a_container_of_the_cvo_with_no_image_is_left_to_invalid_field():
    containers = [{"name": "a"}, {"name": "b", "image": "b"}]
    assert by_rule("container-misconfigured", deployment(pod={"containers": containers})) == []
