"""The rule `monitoring-not-wired`."""

import pytest

from helpers import NS, binding, coded, deployment, namespace, obj, write
from samples import WEB, chained, monitor, operator, service


@pytest.mark.parametrize("granted", [False, True])
def test_prometheus_needs_a_binding(granted):
    own = {"namespace": "lamp-operator"}
    monitor = obj("ServiceMonitor", "m", spec={"selector": {}, "endpoints": []}, **own)
    grants = [binding(account="prometheus-k8s", account_namespace="openshift-monitoring", **own)] * granted
    files = [
        namespace(name="lamp-operator", labels={"openshift.io/cluster-monitoring": "true"}),
        deployment(**own),
        monitor,
        *grants,
    ]
    assert coded(write("m", files), "--select", "monitoring") == (
        [] if granted else ["warning monitoring-not-wired[no-binding] m"]
    )


CERTIFICATE = {"service.beta.openshift.io/serving-cert-secret-name": "tls"}
HOST = f"metrics.{NS}.svc"
PROMETHEUS = {"account": "prometheus-k8s", "account_namespace": "openshift-monitoring"}


def scraped(*more, name=HOST, scheme="https", notes=CERTIFICATE, role="view"):
    tls = {"serverName": name, "caFile": "/etc/prometheus/service-ca.crt"}
    manifests = [binding(role=role, **PROMETHEUS), service(notes), monitor(scheme=scheme, tlsConfig=tls), *more]
    watched = namespace(labels={"openshift.io/cluster-monitoring": "true"})
    return chained(*manifests, namespace=watched, operator=operator(container=WEB), flags=("--select", "monitoring"))


def test_a_scraped_operator():
    found = scraped(name=HOST + ".cluster.local")
    assert found == []


def test_a_server_name_of_another_namespace():
    found = scraped(name="metrics.default.svc")
    assert found == ["warning monitoring-not-wired[server-name] lamp"]


def test_plain_http():
    found = scraped(scheme="http")
    assert found == ["warning monitoring-not-wired[scheme] lamp"]


def test_no_certificate():
    found = scraped(notes=None)
    assert found == ["warning monitoring-not-wired[no-certificate] lamp"]


def test_a_role_that_lists_nothing():
    found = scraped(role="lamp")
    assert found == ["warning monitoring-not-wired[no-binding] lamp"]


def test_one_secret_for_two_services():
    found = scraped(
        service(CERTIFICATE, "other", selector={"app": "shade"})
        | {"metadata": obj("Service", "other", CERTIFICATE)["metadata"]}
    )
    assert found == ["warning monitoring-not-wired[shared-certificate] other"]
