"""The rule `monitoring-not-wired`."""

import pytest

from helpers import BOTH, NS, binding, coded, deployment, namespace, obj, write
from samples import (
    PREVIEW,
    WEB,
    broken,
    chained,
    chained_alone,
    cluster_binding,
    monitor,
    operator,
    service,
    with_operands_alone,
)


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


def test_a_scrape_class():
    def with_class(name, **endpoint):
        chosen = monitor(scheme="https", **endpoint)
        chosen["spec"]["scrapeClass"] = name
        watched = namespace(labels={"openshift.io/cluster-monitoring": "true"})
        manifests = [binding(**PROMETHEUS), service(CERTIFICATE), chosen]
        return chained(
            *manifests, namespace=watched, operator=operator(container=WEB), flags=("--select", "monitoring")
        )

    assert with_class("tls-client-certificate-auth", tlsConfig={"serverName": HOST}) == []
    assert with_class("tls-client-certificate-auth") == ["warning monitoring-not-wired[server-name] lamp"]
    assert with_class("mtls", tlsConfig={"serverName": HOST}) == ["warning monitoring-not-wired[scrape-class] lamp"]


WATCHED = namespace(BOTH, labels={"openshift.io/cluster-monitoring": "true"})


GRANT = binding(**PROMETHEUS)


def wired(*manifests, release="4.20"):
    return chained_alone(
        "monitoring-not-wired", *manifests, namespace=WATCHED, operator=operator(container=WEB), release=release
    )


def secure(name=HOST, **tls):
    return monitor(scheme="https", tlsConfig={"serverName": name, "caFile": "/etc/service-ca.crt", **tls})


def test_a_scrape_class_needs_a_server_name_over_https_only():
    classed = monitor(scheme="https")
    classed["spec"]["scrapeClass"] = "tls-client-certificate-auth"
    assert wired(GRANT, service(CERTIFICATE), classed) == ["warning monitoring-not-wired[server-name] lamp"]
    classed["spec"]["endpoints"][0]["scheme"] = "http"
    assert wired(GRANT, service(CERTIFICATE), classed) == []
    assert wired(GRANT, service(CERTIFICATE), monitor(scheme="https")) == []


def test_a_scrape_class_before_there_were_any():
    classed = monitor()
    classed["spec"]["scrapeClass"] = "any"
    assert wired(GRANT, service(), classed, release="4.14") == []


def test_an_unchecked_certificate_may_have_any_name():
    assert wired(GRANT, service(CERTIFICATE), secure("other", insecureSkipVerify=True)) == []


def test_a_certificate_from_elsewhere():
    assert wired(GRANT, service(), secure()) == ["warning monitoring-not-wired[no-certificate] lamp"]
    assert wired(GRANT, service(), secure("lamp.example.com")) == []
    assert wired(GRANT, service(), secure(caFile="/etc/own.crt")) == []
    assert wired(GRANT, service(selector={"app": "operand"}), secure()) == []


def test_a_headless_service_certifies_the_names_of_its_pods():
    assert wired(GRANT, service(CERTIFICATE, clusterIP="None"), secure(f"lamp-0.{HOST}")) == []
    assert wired(GRANT, service(CERTIFICATE, clusterIP="None"), secure("lamp-0.other")) == [
        "warning monitoring-not-wired[server-name] lamp"
    ]
    assert wired(GRANT, service(CERTIFICATE), secure(f"lamp-0.{HOST}")) == [
        "warning monitoring-not-wired[server-name] lamp"
    ]


def test_an_endpoint_that_scrapes_no_port_of_the_service_needs_no_certificate():
    elsewhere = monitor(port="other", scheme="https", tlsConfig={"serverName": "other"})
    assert wired(GRANT, service(CERTIFICATE, selector={"app": "operand"}), elsewhere) == []


def test_the_mounted_certificate_counts_and_not_that_of_the_scraped_service():
    other = service({"service.beta.openshift.io/serving-cert-secret-name": "other"}, "other", selector={"app": "none"})
    pod = {"volumes": [{"name": "v", "projected": {"sources": [{"secret": {"name": "other"}}]}}]}
    parts = {"namespace": WATCHED, "operator": operator(pod=pod, container=WEB)}
    assert chained_alone("monitoring-not-wired", GRANT, service(CERTIFICATE), other, secure(), **parts) == [
        "warning monitoring-not-wired[server-name] lamp"
    ]


def test_variants_of_one_service_share_their_certificate():
    assert wired(service(CERTIFICATE), service(CERTIFICATE | PREVIEW)) == []


def test_a_binding_may_be_in_a_file_that_does_not_load():
    assert wired(service(), monitor()) == ["warning monitoring-not-wired[no-binding] lamp"]
    assert wired(service(), monitor(), broken("RoleBinding")) == []


def test_a_monitor_with_no_target_that_ships_needs_no_binding():
    assert wired(monitor()) == []


def test_prometheus_has_its_rights_in_some_namespaces():
    pods, scraper = deployment(namespace="kube-system"), monitor()
    behind = service(target=80)
    scraper["spec"]["namespaceSelector"] = {"matchNames": ["kube-system"]}
    behind["metadata"]["namespace"] = "kube-system"
    assert wired(pods, behind, scraper) == []


def test_every_resource_of_discovery_must_be_granted():
    pods_only = obj(
        "ClusterRole", "pods", rules=[{"apiGroups": [""], "resources": ["pods"], "verbs": ["list", "watch"]}]
    )
    assert wired(pods_only, binding(role="pods", **PROMETHEUS), service(), monitor()) == [
        "warning monitoring-not-wired[no-binding] lamp"
    ]


def test_an_operands_service_is_judged_only_where_both_ends_name_a_certificate():
    around = [WATCHED, GRANT]
    assert with_operands_alone(
        "monitoring-not-wired", deployment(container=WEB), service(CERTIFICATE), secure("other.svc"), manifests=around
    ) == ["warning monitoring-not-wired[server-name] lamp"]
    assert (
        with_operands_alone(
            "monitoring-not-wired", deployment(container=WEB), service(CERTIFICATE), secure(""), manifests=around
        )
        == []
    )


def test_one_secret_for_a_service_in_both_profiles():
    assert wired(service(CERTIFICATE | BOTH), service(CERTIFICATE | BOTH)) == []


def test_an_operator_may_complete_a_bare_server_name():
    assert (
        with_operands_alone(
            "monitoring-not-wired",
            deployment(container=WEB),
            service(CERTIFICATE),
            secure("metrics"),
            manifests=[WATCHED, GRANT],
        )
        == []
    )


def test_a_namespace_that_only_the_operator_knows_may_have_its_binding():
    manifests = [deployment(container=WEB), service(), monitor()]
    for manifest in manifests:
        manifest["metadata"]["namespace"] = "${NAMESPACE}"
    assert with_operands_alone("monitoring-not-wired", *manifests) == []


def proxied(*manifests, port=8443, **endpoint):
    pods = operator(container=WEB | {"args": [f"--secure-listen-address=0.0.0.0:{port}"]})
    return chained_alone(
        "monitoring-not-wired", GRANT, service(), monitor(**endpoint), *manifests, namespace=WATCHED, operator=pods
    )


def test_a_proxy_speaks_only_tls():
    assert proxied() == ["warning monitoring-not-wired[scheme] lamp"]
    assert proxied(port=9000) == []
    assert proxied(scheme="https") == []


def test_a_proxy_must_be_allowed_to_review_a_token():
    token = {"scheme": "https", "bearerTokenFile": "/token"}
    assert proxied(**token) == ["warning monitoring-not-wired[proxy-rights] lamp-operator"]
    assert proxied(cluster_binding(role="system:auth-delegator", name="delegate"), **token) == []
    assert proxied(broken("ClusterRoleBinding"), **token) == []
    assert proxied(tlsConfig={"certFile": "a", "insecureSkipVerify": True}, **token) == []
