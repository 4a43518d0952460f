"""The rule `pod-refused`."""

from helpers import deployment, namespace, obj
from samples import GATE_TABLE, chained, operator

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


def test_any_other_workload_is_a_warning():
    found = chained(OWN, deployment(name="agent", pod=ON_HOST))
    assert found == ["warning pod-refused[no-scc] agent"]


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
