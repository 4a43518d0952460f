"""The rule `selector-mismatch`."""

import json

import pytest

from helpers import FEATURE_SET, NS, deployment, in_payload, namespace, obj
from samples import (
    PREVIEW,
    WEB,
    broken,
    by_rule,
    in_component_alone,
    monitor,
    mounting,
    policy,
    relabelled,
    service,
    webhook,
    with_operands_alone,
)


def test_a_workload_misses_its_pods():
    found = in_payload([deployment(spec={"selector": {"matchLabels": {"app": "other"}}})])
    assert found == ["error selector-mismatch[own-pods] lamp-operator"]


def test_a_port_name():
    found = in_payload(
        [
            deployment(),
            obj("Service", "s", spec={"selector": {"app": "lamp"}, "ports": [{"port": 1, "targetPort": "web"}]}),
        ]
    )
    assert found == ["warning selector-mismatch[port] s"]


def test_a_certificate_shows_the_pod_that_was_meant():
    found = in_payload(
        [
            obj(
                "Service",
                "s",
                {"service.beta.openshift.io/serving-cert-secret-name": "tls"},
                spec={"selector": {"app": "other"}, "ports": [{"port": 1}]},
            ),
            mounting({"secret": {"secretName": "tls"}}),
        ]
    )
    assert found == ["warning selector-mismatch[no-match] s"]


def test_an_operands_service():
    found = in_payload(
        [deployment(), obj("Service", "s", spec={"selector": {"app": "operand"}, "ports": [{"port": 1}]})]
    )
    assert found == []


DEFAULT, OTHERS = {FEATURE_SET: "Default"}, {FEATURE_SET: "TechPreviewNoUpgrade,DevPreviewNoUpgrade,CustomNoUpgrade"}


def test_a_port_that_only_a_preview_variant_has():
    found = in_payload([service(), deployment(DEFAULT), deployment(OTHERS, container=WEB)])
    assert found == ["warning selector-mismatch[port] metrics"]


def test_a_port_that_one_of_two_workloads_has():
    found = in_payload([service(), deployment(name="other"), deployment(container=WEB)])
    assert found == ["warning selector-mismatch[shared] lamp-operator"]


def test_a_service_wider_than_its_workload():
    found = in_payload([service(), deployment(PREVIEW, container=WEB)])
    assert found == ["warning selector-mismatch[left-out] metrics"]


def test_a_number_that_the_pod_does_not_use():
    found = in_payload([service(target=9443), deployment(container=WEB)])
    assert found == ["warning selector-mismatch[port-number] metrics"]


def test_a_variant_with_other_labels():
    relabelled = json.loads(json.dumps(deployment(DEFAULT, container=WEB)).replace('"app": "lamp"', '"app": "light"'))
    assert in_payload([service(), relabelled, deployment(OTHERS, container=WEB)]) == [
        "warning selector-mismatch[variant] metrics"
    ]


def test_a_webhook_calls_a_port_that_its_service_lacks():
    hook = {"clientConfig": {"service": {"namespace": NS, "name": "metrics", "port": 8443}}}
    manifests = [service(), obj("ValidatingWebhookConfiguration", "lamp", webhooks=[hook])]
    assert in_payload(manifests, "4.20", "--select", "selector-mismatch") == ["warning selector-mismatch[port] lamp"]


def test_one_selector_in_workloads_that_never_meet():
    assert in_payload([deployment(DEFAULT, name="old"), deployment(OTHERS, name="new")]) == []
    assert in_payload([deployment(name="old", namespace="default"), deployment(name="new")]) == []


@pytest.mark.parametrize(("port", "is_declared"), [(8443, True), ("web", True), (443, False), ("https", False)])
def test_the_target_port_of_a_monitor_is_the_containers(port, is_declared):
    manifests = [service(), deployment(container=WEB), monitor(port=None, targetPort=port)]
    assert by_rule("selector-mismatch", *manifests) == ([] if is_declared else ["warning selector-mismatch[port] lamp"])


def test_a_target_port_is_not_judged_beside_a_port_or_without_pods():
    assert by_rule("selector-mismatch", service(), deployment(container=WEB), monitor(targetPort=443)) == []
    assert by_rule("selector-mismatch", service(), monitor(port=None, targetPort=443)) == []


def test_a_workload_that_does_not_load_draws_nothing_on_its_service():
    broken = "kind: Deployment\nmetadata: [\n"
    assert by_rule("selector-mismatch", service(), deployment(PREVIEW, container=WEB), broken) == []
    assert by_rule("selector-mismatch", service(), deployment(PREVIEW, container=WEB)) != []


def selecting(labels, **endpoint):
    found = monitor(**endpoint)
    found["spec"]["selector"] = {"matchLabels": labels} if labels else {}
    return found


def test_variants_of_one_workload_share_their_selector():
    assert by_rule("selector-mismatch", deployment(), deployment(PREVIEW)) == []


def test_a_service_with_no_selector_has_its_endpoints_from_elsewhere():
    assert by_rule("selector-mismatch", deployment(), service(selector={})) == []


def test_a_monitor_of_every_namespace_may_mean_any_service():
    everywhere = selecting({"app": "lamps"})
    assert by_rule("selector-mismatch", deployment(container=WEB), service(), everywhere) == [
        "warning selector-mismatch[no-match] lamp"
    ]
    everywhere["spec"]["namespaceSelector"] = {"any": True}
    assert by_rule("selector-mismatch", deployment(container=WEB), service(), everywhere) == []


def test_a_monitor_with_no_selector_is_judged_where_every_service_ships():
    own = {"namespace": "lamp-operator"}
    manifests = [deployment(container=WEB), service(), selecting(None, port="other")]
    assert by_rule("selector-mismatch", *manifests) == []
    for manifest in manifests:
        manifest["metadata"] |= own
    assert by_rule("selector-mismatch", namespace(name="lamp-operator"), *manifests) == [
        "warning selector-mismatch[port] lamp"
    ]


def test_an_endpoint_that_names_no_port_takes_all():
    assert by_rule("selector-mismatch", deployment(container=WEB), service(), monitor(port="")) == []


def test_the_number_that_a_service_leads_to():
    pods = deployment(container=WEB)
    assert by_rule("selector-mismatch", pods, service(ports=[{"port": 8443}])) == []
    assert by_rule("selector-mismatch", pods, service(ports=[{"port": 443}])) == [
        "warning selector-mismatch[port-number] metrics"
    ]
    assert by_rule("selector-mismatch", pods, service(ports=[{"port": 443, "targetPort": 8443}])) == []
    assert (
        by_rule("selector-mismatch", pods, service(ports=[{"name": "a", "port": 443}, {"name": "b", "port": 444}]))
        == []
    )
    two = deployment(container={"ports": [*WEB["ports"], {"containerPort": 9000}]})
    assert by_rule("selector-mismatch", two, service()) == []
    assert (
        by_rule("selector-mismatch", two, service(ports=[{"port": 443}]), service(name="other", ports=[{"port": 443}]))
        == []
    )
    assert by_rule("selector-mismatch", two, service(ports=[{"port": 443}]), service(name="other", target=443)) == []


def test_a_webhook_calls_443_unless_it_says_otherwise():
    assert by_rule("selector-mismatch", deployment(container=WEB), service(), webhook()) == []


def test_a_selector_that_has_the_right_value_under_another_key():
    assert by_rule("selector-mismatch", deployment(container=WEB), service(selector={"name": "lamp"})) == [
        "warning selector-mismatch[no-match] metrics"
    ]
    assert by_rule("selector-mismatch", deployment(container=WEB), service(selector={"name": "unrelated"})) == []


def test_a_service_whose_certificate_a_pod_mounts_is_meant_for_that_pod():
    asking = service({"service.beta.openshift.io/serving-cert-secret-name": "tls"}, selector={"app": "unrelated"})
    assert by_rule("selector-mismatch", mounting({"secret": {"secretName": "tls"}}), asking) == [
        "warning selector-mismatch[no-match] metrics"
    ]
    assert by_rule("selector-mismatch", mounting({"secret": {"secretName": "other"}}), asking) == []


def test_in_an_operators_namespace_a_second_service_may_be_for_an_operand():
    manifests = [deployment(container=WEB), service(name="bulb", selector={"app": "unrelated"}), service()]
    for manifest in manifests:
        manifest["metadata"]["namespace"] = "lamp-operator"
    assert by_rule("selector-mismatch", namespace(name="lamp-operator"), *manifests) == []
    assert by_rule("selector-mismatch", namespace(name="lamp-operator"), *manifests[:2]) == [
        "warning selector-mismatch[no-match] bulb"
    ]


def test_what_a_monitor_selects_may_be_in_a_file_that_does_not_load():
    assert (
        by_rule(
            "selector-mismatch",
            deployment(container=WEB),
            service(),
            selecting({"app": "lamps"}),
            broken("Service", NS),
        )
        == []
    )


def test_a_selector_matches_on_all_of_its_labels():
    others = [relabelled(deployment(name=name), tier="back", app=name) for name in ("a", "b")]
    assert by_rule("selector-mismatch", deployment(), *others, service(selector={"app": "lamp", "tier": "back"})) == []
    assert by_rule("selector-mismatch", deployment(), service()) == ["warning selector-mismatch[port] metrics"]


def test_a_service_and_a_monitor_see_only_their_own_kinds():
    labelled = deployment(container=WEB, labels={"app": "lamp"})
    assert by_rule("selector-mismatch", labelled, service(), monitor()) == []
    other = service(name="other", ports=[{"name": "a", "port": 1, "targetPort": "web"}])
    other["metadata"]["labels"] = {"app": "lamp", "tier": "back"}
    narrow = selecting({"app": "lamp"})
    narrow["spec"]["selector"]["matchExpressions"] = [{"key": "tier", "operator": "DoesNotExist"}]
    assert by_rule("selector-mismatch", labelled, service(), other, narrow) == []


def test_a_monitor_looks_in_the_namespaces_that_it_names():
    elsewhere = monitor(port="other")
    elsewhere["spec"]["namespaceSelector"] = {"matchNames": ["default"]}
    assert by_rule("selector-mismatch", deployment(container=WEB), service(), elsewhere) == []


def test_pods_that_only_the_index_has_are_not_judged():
    chooser = service(selector={"name": "dns-operator"}, target="other")
    chooser["metadata"]["namespace"] = "openshift-dns-operator"
    assert in_component_alone("selector-mismatch", chooser) == []


def test_a_server_name_of_two_parts_names_no_service():
    assert (
        by_rule(
            "selector-mismatch",
            deployment(container=WEB),
            service(),
            selecting({"app": "unrelated"}, tlsConfig={"serverName": f"metrics.{NS}"}),
        )
        == []
    )


def test_a_budget_or_an_affinity_with_a_value_that_is_nearly_right():
    def budget(value):
        return obj("PodDisruptionBudget", "guard", api="policy/v1", spec={"selector": {"matchLabels": {"app": value}}})

    assert by_rule("selector-mismatch", deployment(), budget("lamps")) == ["warning selector-mismatch[no-match] guard"]
    assert by_rule("selector-mismatch", deployment(), budget("unrelated")) == []
    assert (
        by_rule("selector-mismatch", deployment(), relabelled(deployment(name="other"), app="lamps"), budget("lamps"))
        == []
    )
    terms = [{"labelSelector": {"matchLabels": {"app": "lamps"}}, "topologyKey": "kubernetes.io/hostname"}]
    assert by_rule(
        "selector-mismatch",
        deployment(pod={"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}}),
    ) == ["warning selector-mismatch[no-match] lamp-operator"]


def route_to(port, **spec):
    spec = {"to": {"kind": "Service", "name": "metrics"}, "port": {"targetPort": port}} | spec
    return obj("Route", "front", api="route.openshift.io/v1", spec=spec)


def plug_in_to(port):
    backend = {"service": {"name": "metrics", "namespace": NS, "port": port}}
    return obj("ConsolePlugin", "front", namespace="", api="console.openshift.io/v1", spec={"backend": backend})


def ingress_to(**port):
    paths = [{"backend": {"service": {"name": "metrics", "port": port}}}]
    return obj("Ingress", "front", api="networking.k8s.io/v1", spec={"rules": [{"http": {"paths": paths}}]})


@pytest.mark.parametrize(
    ("front", "count"),
    [
        (route_to("https"), 0),
        (route_to(8443), 0),
        (route_to("8443"), 0),
        (route_to(None), 0),
        (route_to(443), 1),
        (route_to("web"), 1),
        (route_to(443, to={}, alternateBackends=[{"name": "metrics"}]), 1),
        (plug_in_to(443), 0),
        (plug_in_to(8443), 1),
        (ingress_to(number=443), 0),
        (ingress_to(name="https"), 0),
        (ingress_to(name="http"), 1),
    ],
)
def test_whatever_names_a_port_of_a_service(front, count):
    found = by_rule("selector-mismatch", deployment(container=WEB), service(), front)
    assert found == ["warning selector-mismatch[port] front"] * count


def test_a_route_to_a_number_that_the_files_do_not_show():
    assert by_rule("selector-mismatch", service(), route_to(9000)) == []
    assert by_rule("selector-mismatch", service(target=8443, selector=None), route_to(9000)) == []
    assert with_operands_alone("selector-mismatch", service(target=8443), route_to("${PORT}")) == []


def admitting(pods=None, namespaces=None):
    selectors = {"podSelector": pods, "namespaceSelector": namespaces}
    peer = {key: {"matchLabels": labels} for key, labels in selectors.items() if labels}
    return policy("guard", types=["Ingress"], ingress=[{"from": [peer]}])


MONITORING = {"kubernetes.io/metadata.name": "openshift-monitoring"}


@pytest.mark.parametrize(
    ("guard", "count"),
    [
        (admitting({"app": "lamp"}), 0),
        (admitting({"app": "lmap"}), 1),
        (admitting({"App": "lamp"}), 1),
        (admitting({"app": "kettle"}), 0),
        (admitting({"app": "lmap"}, {"team": "lamps"}), 0),
        (admitting({"app.kubernetes.io/name": "prometheus"}, MONITORING), 0),
        (admitting({"app.kubernetes.io/name": "promethues"}, MONITORING), 1),
        (admitting(namespaces={"kubernetes.io/metadata.nmae": NS}), 1),
        (admitting(namespaces={"team": "lmaps"}), 1),
        (admitting(namespaces={"name": NS}), 1),
        (admitting(namespaces={"name": "own"}), 0),
        (admitting(namespaces={"name": "elsewhere"}), 0),
        (policy("guard", selector={"matchLabels": {"app": "lmap"}}), 1),
    ],
)
def test_the_labels_in_a_network_policy(guard, count):
    labelled_namespace = namespace(name="own", labels={"team": "lamps", "name": "own"})
    found = by_rule("selector-mismatch", deployment(), labelled_namespace, guard)
    assert found == ["warning selector-mismatch[no-match] guard"] * count


@pytest.mark.parametrize(
    "chooser",
    [
        service(name="guard", selector={"tier": "front"}),
        policy("guard", selector={"matchLabels": {"tier": "front"}}),
        obj(
            "PodMonitor", "guard", api="monitoring.coreos.com/v1", spec={"selector": {"matchLabels": {"tier": "front"}}}
        ),
    ],
    ids=lambda chooser: chooser["kind"],
)
def test_a_label_is_on_the_workload_and_not_on_its_pods(chooser):
    labelled_workload = deployment(labels={"tier": "front"}, container=WEB)
    assert by_rule("selector-mismatch", labelled_workload, chooser) == ["warning selector-mismatch[no-match] guard"]
    assert by_rule("selector-mismatch", relabelled(labelled_workload, tier="front"), chooser) == []


@pytest.mark.parametrize(
    "labels", [{"app": "${APP}", "tier": "back"}, {"${KEY}": "a", "tier": "back"}, {"app": "lamps", "tier": "back"}]
)
def test_a_label_that_some_pod_may_have_is_no_typo(labels):
    other = relabelled(deployment(name="other"), **labels)
    assert (
        with_operands_alone("selector-mismatch", deployment(), other, admitting({"app": "lamps", "tier": "front"}))
        == []
    )


def test_a_route_to_a_service_that_may_have_more_ports():
    assert with_operands_alone("selector-mismatch", service(ports="${PORTS}"), route_to(9000)) == []
    assert by_rule("selector-mismatch", service(target=None), route_to(443)) == []
