"""The rule `pod-refused`."""

import json

import pytest

from helpers import CREATE_ONLY, IMAGE, NS, deployment, findings, namespace, obj, with_operands
from samples import (
    GATE_TABLE,
    HOSTED_ONLY,
    account,
    broken,
    by_rule,
    chained,
    chained_alone,
    in_component_alone,
    operator,
    with_operands_alone,
    working,
)

ON_HOST = {"hostNetwork": True}
ENFORCE = "pod-security.kubernetes.io/enforce"
OWN = obj(
    "SecurityContextConstraints",
    "own",
    api="security.openshift.io/v1",
    namespace="",
    groups=["system:authenticated"],
    allowPrivilegeEscalation=False,
    requiredDropCapabilities=["ALL"],
    seccompProfiles=["runtime/default"],
    runAsUser={"type": "MustRunAsRange"},
)
ANY = OWN | {"metadata": OWN["metadata"] | {"name": "any"}, "runAsUser": {"type": "RunAsAny"}}
RESTRICTED = namespace(labels={ENFORCE: "restricted"})


def test_a_misspelt_scc():
    found = chained(OWN, operator=operator(scc="Own"))
    assert found == ["error pod-refused[unknown-scc] lamp-operator"]


def test_an_scc_that_another_operator_may_create():
    found = chained(OWN, operator=operator(scc="elsewhere"))
    assert found == ["warning pod-refused[unknown-scc] lamp-operator"]


def test_an_scc_that_the_account_may_not_use():
    found = chained(OWN | {"groups": []}, operator=operator(scc="own"))
    assert found == ["error pod-refused[scc-not-usable] lamp-operator"]


def test_an_scc_that_refuses_the_pod():
    found = chained(OWN, operator=operator(scc="own", pod=ON_HOST))
    assert found == ["error pod-refused[scc-refuses] lamp-operator"]


def test_no_scc_admits_the_pod():
    found = chained(OWN, operator=operator(pod=ON_HOST))
    assert found == ["error pod-refused[no-scc] lamp-operator"]


def test_the_sccs_of_the_index_are_no_proof():
    found = chained(operator=operator(scc="restricted-v2", pod=ON_HOST))
    assert found == ["warning pod-refused[scc-refuses] lamp-operator"]


def test_the_annotation_before_its_time():
    found = chained(OWN, operator=operator(scc="Own"), release="4.13")
    assert found == []


def test_a_run_level_skips_sccs():
    found = chained(
        OWN, namespace=namespace(labels={"openshift.io/run-level": "0"}), operator=operator(scc="Own", pod=ON_HOST)
    )
    assert found == []


def test_the_scc_fills_in_what_pod_security_wants():
    found = chained(OWN, namespace=RESTRICTED)
    assert found == []


def test_of_equal_sccs_any_may_be_taken():
    found = chained(OWN, ANY, namespace=RESTRICTED)
    assert found == []


def test_one_of_higher_priority_fills_in_less():
    found = chained(OWN, ANY | {"priority": 10}, namespace=RESTRICTED)
    assert found == ["error pod-refused[pod-security] lamp-operator"]


def test_a_gate_makes_restricted_the_default():
    table = GATE_TABLE | {"status": {"featureGates": [{"enabled": [{"name": "OpenShiftPodSecurityAdmission"}]}]}}
    assert chained(table, ANY) == ["error pod-refused[pod-security-default] lamp-operator"]
    assert chained(table, ANY, namespace=namespace(labels={ENFORCE: "privileged"})) == []


ALONE = ("--select", "pod-refused")


def test_an_update_fails_on_any_deployment():
    assert chained(OWN, deployment(name="agent", pod=ON_HOST), flags=ALONE) == ["error pod-refused[no-scc] agent"]
    assert findings("p", *ALONE)[0]["blocks"] == "updates"


def test_a_workload_that_no_update_waits_for_is_a_warning():
    for agent in (
        deployment(name="agent", pod=ON_HOST) | {"kind": "DaemonSet"},
        deployment({CREATE_ONLY: "true"}, name="agent", pod=ON_HOST),
        deployment(name="agent", pod=ON_HOST, spec={"replicas": 0}),
    ):
        assert chained(OWN, agent, flags=ALONE) == ["warning pod-refused[no-scc] agent"]


def test_the_pod_of_a_catalog():
    def catalog(mode, level):
        spec = {"grpcPodConfig": {"securityContextConfig": mode}}
        source = obj("CatalogSource", "shop", api="operators.coreos.com/v1alpha1", spec=spec)
        return chained(source, namespace=namespace(labels={ENFORCE: level}), operator=None, flags=ALONE)

    assert catalog("legacy", "restricted") == ["warning pod-refused[catalog] shop"]
    assert catalog("restricted", "restricted") == catalog("legacy", "baseline") == []


def scc_named(name, **more):
    return OWN | {"metadata": OWN["metadata"] | {"name": name}} | more


def test_the_sccs_may_be_in_a_file_that_does_not_load():
    assert chained_alone("pod-refused", OWN, operator=operator(pod=ON_HOST)) == [
        "error pod-refused[no-scc] lamp-operator"
    ]
    assert chained_alone("pod-refused", OWN, broken("SecurityContextConstraints"), operator=operator(pod=ON_HOST)) == []


def test_a_workload_with_no_containers_hides_no_other():
    empty = obj("Deployment", "empty", spec={"template": {"spec": ON_HOST}})
    assert chained_alone("pod-refused", OWN, empty, operator=operator(pod=ON_HOST)) == [
        "error pod-refused[no-scc] lamp-operator"
    ]


def test_some_namespaces_skip_sccs_by_name():
    assert (
        by_rule("pod-refused", OWN, namespace(name="kube-system"), deployment(pod=ON_HOST, namespace="kube-system"))
        == []
    )


def test_an_scc_may_name_the_account_as_a_user():
    own = scc_named("own", groups=[], users=[f"system:serviceaccount:{NS}:lamp"])
    assert chained_alone("pod-refused", own) == []
    assert chained_alone("pod-refused", own | {"users": []}) == ["error pod-refused[no-scc] lamp-operator"]


def test_the_cvo_may_use_any_scc_for_a_bare_pod():
    pod = obj("Pod", "once", spec={"containers": [{"name": "a", "image": IMAGE}]})
    assert by_rule("pod-refused", scc_named("own", groups=[]), pod) == []


def test_a_components_pod_may_be_admitted_by_an_scc_that_we_do_not_see():
    assert in_component_alone("pod-refused", *working(OWN, operator=operator(pod=ON_HOST, scc="own"))) == [
        "warning pod-refused[scc-refuses] lamp-operator"
    ]


def test_the_scc_of_highest_priority_fills_the_pod_in():
    assert chained_alone("pod-refused", ANY | {"priority": 1}, OWN, namespace=RESTRICTED) == [
        "error pod-refused[pod-security] lamp-operator"
    ]
    assert chained_alone("pod-refused", ANY, OWN | {"priority": 1}, namespace=RESTRICTED) == []


def test_pod_security_came_with_4_11():
    exempt = namespace(labels={ENFORCE: "restricted", "openshift.io/run-level": "0"})
    assert chained_alone("pod-refused", namespace=exempt, release="4.9") == []


def test_a_namespace_whose_level_is_synced_is_not_restricted_by_default():
    table = json.loads(json.dumps(GATE_TABLE).replace("Dimming", "OpenShiftPodSecurityAdmission"))
    exempt = {"openshift.io/run-level": "0"}
    synced = exempt | {"security.openshift.io/scc.podSecurityLabelSync": "true"}
    assert chained_alone("pod-refused", table, namespace=namespace(labels=exempt)) == [
        "error pod-refused[pod-security-default] lamp-operator"
    ]
    assert chained_alone("pod-refused", table, namespace=namespace(labels=synced)) == []
    assert by_rule("pod-refused", table, namespace(name="lamp", labels=exempt), deployment(namespace="lamp")) == []


def test_a_legacy_catalog_that_never_meets_the_restricted_variant():
    catalog = obj(
        "CatalogSource",
        "own",
        HOSTED_ONLY,
        api="operators.coreos.com/v1alpha1",
        spec={"grpcPodConfig": {"securityContextConfig": "legacy"}},
    )
    assert chained_alone("pod-refused", catalog, namespace=RESTRICTED) == []


@pytest.mark.parametrize(
    ("release", "level", "spec", "count"),
    [
        ("4.15", "restricted", {}, 1),
        ("4.16", "restricted", {}, 0),
        ("4.15", "baseline", {}, 0),
        ("4.15", "restricted", {"grpcPodConfig": {"securityContextConfig": "restricted"}}, 0),
        ("4.15", "restricted", {"address": "catalog:50051"}, 0),
        ("4.16", None, {}, 1),
    ],
)
def test_the_pod_of_a_catalog_under_each_default(release, level, spec, count):
    gates = {"featureGates": [{"enabled": [{"name": "OpenShiftPodSecurityAdmission"}]}]}
    home = namespace(name="openshift-own", labels=level and {"pod-security.kubernetes.io/enforce": level})
    source = obj("CatalogSource", "lamps", namespace="openshift-own", api="operators.coreos.com/v1alpha1", spec=spec)
    found = by_rule("pod-refused", GATE_TABLE | {"status": gates}, home, source, release=release)
    assert found == ["warning pod-refused[catalog] lamps"] * count


@pytest.mark.parametrize(
    ("pod", "count"),
    [
        ({"hostPID": True}, 1),
        ({"hostPID": "${ON_HOST}"}, 0),
        ({"hostPID": True, "serviceAccountName": "made-in-code"}, 0),
        ({"hostPID": True, "priorityClassName": "hypershift-control-plane"}, 0),
        ({"volumes": [{"name": "v", "${KIND}": {}}]}, 0),
    ],
)
def test_the_pod_of_an_operand(pod, count):
    found = with_operands_alone("pod-refused", account(), deployment(pod={"serviceAccountName": "lamp"} | pod))
    assert found == ["warning pod-refused[no-scc] lamp-operator"] * count


def test_what_admits_an_operand_is_unknown():
    on_host = deployment(namespace="own", pod={"hostPID": True, "serviceAccountName": "lamp"})
    shipped = [account(namespace="own"), on_host]
    assert len(with_operands_alone("pod-refused", namespace(name="own"), *shipped)) == 1
    assert with_operands_alone("pod-refused", namespace(name="own", labels={"${KEY}": "0"}), *shipped) == []
    constraint = obj(
        "SecurityContextConstraints", "own", namespace="", api="security.openshift.io/v1", users=["${USER}"]
    )
    assert with_operands_alone("pod-refused", namespace(name="own"), *shipped, constraint) == []


def test_a_catalog_before_pod_security_and_one_with_an_image():
    home = namespace(name="own", labels={"pod-security.kubernetes.io/enforce": "restricted"})
    source = obj(
        "CatalogSource", "a", namespace="own", api="operators.coreos.com/v1alpha1", spec={"address": "a", "image": "a"}
    )
    assert len(by_rule("pod-refused", home, source, release="4.15")) == 1
    assert by_rule("pod-refused", home, source, release="4.9") == []


@pytest.mark.parametrize(
    ("probe", "profile", "count"),
    [("${PROBE}", "${PROFILE}", 0), ({"httpGet": {"host": "a", "port": 1}}, "", 1), (None, "unconfined", 1)],
)
def test_pod_security_passes_over_an_unknown_probe_or_profile(probe, profile, count):
    home = namespace(
        name="own", labels={"openshift.io/run-level": "0", "pod-security.kubernetes.io/enforce": "baseline"}
    )
    workload = deployment(namespace="own", container={"readinessProbe": probe})
    workload["spec"]["template"]["metadata"]["annotations"] = {
        "container.apparmor.security.beta.kubernetes.io/a": profile
    }
    assert len(with_operands([home, workload], "--select", "pod-refused", "--release", "4.22")) == count
