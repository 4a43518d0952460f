"""The rule `delete-order`."""

from helpers import GONE, binding, crd, deployment, in_payload, in_update, namespace, obj
from samples import AS_DEFAULT, AS_LAMP, HOSTED_ONLY, PREVIEW, account, by_rule, chained, chained_alone, lamp, operator


def test_rights_go_before_the_pod():
    found = in_update(
        [account(), binding(), deployment(pod=AS_LAMP)],
        [account(), obj("RoleBinding", "lamp", GONE), deployment(pod=AS_DEFAULT)],
    )
    assert found == ["warning delete-order[grant-before-pod] lamp"]


def test_rights_go_after_the_pod():
    found = in_update(
        [account(), binding(), deployment(pod=AS_LAMP)],
        [account(), deployment(pod=AS_DEFAULT), obj("RoleBinding", "lamp", GONE)],
    )
    assert found == []


def test_an_operator_goes_with_an_object_that_has_a_finalizer():
    operand = lamp(GONE)
    operand["metadata"]["finalizers"] = ["lamp.example.com/off"]
    assert in_payload([crd(), operand, deployment(GONE)]) == ["warning delete-order[finalizer] lamp-operator"]


ON_HOST = {"hostNetwork": True}


def test_an_old_operator_after_the_status():
    found = chained(last=operator(GONE, name="old-operator"))
    assert found == ["warning delete-order[old-operator] old-operator"]


def test_an_old_operator_before_it():
    found = chained(operator(GONE, name="old-operator"))
    assert found == []


def test_an_old_operand_after_it():
    found = chained(last=operator(GONE, name="webhook"))
    assert found == []


def test_a_deployment_after_a_replacement_on_the_host_network():
    found = in_payload([deployment(pod=ON_HOST), deployment(GONE, name="lamp")], "4.20", "--select", "deletion")
    assert found == ["warning delete-order[after-replacement] lamp"]


def leasing(notes=None, name="new", **more):
    return deployment(notes, name=name, container={"args": ["--lease-name=lamp"]}, **more)


def test_a_lease_is_contested_in_one_namespace_and_if_the_old_pod_goes_last():
    assert by_rule("delete-order", account(GONE, "first"), leasing(), leasing(GONE, "old")) == [
        "warning delete-order[after-replacement] old"
    ]
    assert by_rule("delete-order", leasing(GONE, "old"), leasing()) == []
    assert by_rule("delete-order", leasing(), leasing(GONE, "old", namespace="default")) == []


def test_only_another_deployment_replaces_one():
    assert by_rule("delete-order", leasing() | {"kind": "DaemonSet"}, leasing(GONE, "old")) == []
    assert by_rule("delete-order", leasing(PREVIEW), leasing(GONE, "new")) == []


def test_host_ports_are_contested_if_both_have_them_or_if_it_is_a_renaming():
    ports = {"ports": [{"containerPort": 1, "hostPort": 9}]}
    assert by_rule("delete-order", deployment(container=ports), deployment(GONE, name="old", container=ports)) == [
        "warning delete-order[after-replacement] old"
    ]
    assert by_rule("delete-order", deployment(pod=ON_HOST), obj("Deployment", "old", GONE)) == []
    assert by_rule("delete-order", deployment(), obj("Deployment", "lamp", GONE)) == []


def test_what_shows_that_a_deleted_deployment_was_the_operator():
    assert chained_alone("delete-order", last=obj("Deployment", "lamp", GONE)) == [
        "warning delete-order[old-operator] lamp"
    ]
    assert chained_alone("delete-order", last=obj("Deployment", "old-lamp-operator", GONE, namespace="default")) == [
        "warning delete-order[old-operator] old-lamp-operator"
    ]
    assert chained_alone("delete-order", last=obj("Deployment", "bulb-operator", GONE, namespace="default")) == []


def test_a_deleted_namespace_hides_no_other_tombstone():
    assert by_rule("delete-order", namespace(GONE, "old"), deployment(pod=AS_LAMP), account(GONE)) == [
        "warning delete-order[still-needed] lamp"
    ]


def test_only_the_outgoing_accounts_own_bindings_count():
    old = deployment(GONE, pod=AS_LAMP)
    assert by_rule("delete-order", binding(GONE), old) == ["warning delete-order[grant-before-pod] lamp"]
    assert by_rule("delete-order", binding(GONE, account="other"), old) == []
    assert by_rule("delete-order", binding(GONE | HOSTED_ONLY), old) == []
    assert by_rule("delete-order", binding(GONE, account="default"), obj("Deployment", "old", GONE)) == []


def test_an_object_with_no_finalizer_hides_no_other():
    held = lamp(GONE)
    held["metadata"]["finalizers"] = ["a"]
    assert by_rule("delete-order", obj("Deployment", "lamp-operator", GONE), held) == [
        "warning delete-order[finalizer] lamp-operator"
    ]


def test_a_tombstone_on_other_clusters_strands_nothing():
    assert by_rule("delete-order", deployment(pod=AS_LAMP), account(GONE | HOSTED_ONLY)) == []
