"""The rule `dangling-reference`."""

import os

import pytest

from helpers import (
    BOTH,
    CAPABILITY,
    CREATE_ONLY,
    GONE,
    NS,
    binding,
    cli,
    cluster_operator,
    coded,
    commit_all,
    deployment,
    in_component,
    in_payload,
    namespace,
    obj,
    write,
    write_payload,
)
from payload_lint.model.needs.providers import MOST_HINTS
from samples import (
    AS_LAMP,
    CONSOLE,
    HOSTED_ONLY,
    PREVIEW,
    account,
    broken,
    by_rule,
    chained,
    chained_alone,
    cluster_binding,
    credentials,
    in_update_alone,
    job,
    monitor,
    mounting,
    operator,
    said,
    service,
    webhook,
    with_operands_alone,
)


def test_an_injected_key():
    found = in_payload(
        [
            obj("ConfigMap", "ca", {"service.beta.openshift.io/inject-cabundle": "true"}),
            mounting({"configMap": {"name": "ca", "items": [{"key": "service-ca.crt", "path": "a"}]}}),
        ]
    )
    assert found == []


def test_a_subjects_namespace():
    found = in_payload([binding(account="prometheus-k8s", account_namespace="openshift-monitor")])
    assert found == ["warning dangling-reference[subject] lamp"]


def test_an_operands_account():
    found = in_payload([binding(account="operand")])
    assert found == []


def test_bindings_narrower_than_a_workload():
    found = in_payload([account(BOTH), binding(), deployment(BOTH, pod=AS_LAMP)])
    assert found == ["warning dangling-reference[narrow-binding] lamp"]


def test_an_extra_preview_grant():
    found = in_payload([account(), binding(), binding(PREVIEW, name="more"), deployment(pod=AS_LAMP)])
    assert found == []


def test_a_subject_in_the_wrong_namespace():
    found = in_payload([account(), binding(account_namespace="default")])
    assert found == ["warning dangling-reference[subject] lamp"]


def test_an_account_for_previews_only():
    found = in_payload([account(PREVIEW), deployment(pod=AS_LAMP)])
    assert found == ["warning dangling-reference[left-out] lamp-operator"]


def test_a_key_that_is_not_there():
    found = in_payload(
        [
            obj("ConfigMap", "c", data={"a": "b"}),
            mounting({"configMap": {"name": "c", "items": [{"key": "z", "path": "z"}]}}),
        ]
    )
    assert found == ["warning dangling-reference[key] lamp-operator"]


MOUNTED = {
    "pod": {"volumes": [{"name": "v", "configMap": {"name": "c"}}]},
    "container": {"volumeMounts": [{"name": "v", "mountPath": "/c"}]},
}


def test_an_operator_whose_account_is_for_previews_only():
    found = chained(account=account(PREVIEW))
    assert found == ["error dangling-reference[left-out] lamp-operator"]


def test_an_operator_whose_account_ships_nowhere():
    found = chained(account=None)
    assert found == ["warning dangling-reference[absent] lamp-operator"]


def test_an_operator_whose_mount_is_deleted():
    found = chained(obj("ConfigMap", "c", GONE), operator=operator(**MOUNTED))
    assert found == ["error dangling-reference[deleted] lamp-operator"]


def test_a_volume_that_no_container_mounts():
    found = chained(obj("ConfigMap", "c", PREVIEW, data={"a": "b"}), operator=operator(pod=MOUNTED["pod"]))
    assert found == ["warning dangling-reference[left-out] lamp-operator"]


def test_a_system_class_that_does_not_exist():
    found = chained(operator=operator(pod={"priorityClassName": "system-cluster-crucial"}))
    assert found == ["error dangling-reference[absent] lamp-operator"]


def test_giving_up_on_misspelt_subjects_is_said():
    def closing(strangers):
        others = [binding(name=f"b{number}", account=f"operand-{number}") for number in range(strangers)]
        return cli(write_payload("p", [namespace(), account(), [*others, binding(account="lamps")]])).out

    assert 'did you mean "lamp"' in closing(MOST_HINTS - 1) and "Given up" not in closing(MOST_HINTS - 1)
    assert "Given up: the search for misspelt subjects" in closing(MOST_HINTS)


def test_the_level_of_a_flow_schema():
    def schema(level):
        spec = {"priorityLevelConfiguration": {"name": level}}
        return obj("FlowSchema", "lamp", api="flowcontrol.apiserver.k8s.io/v1", namespace="", spec=spec)

    assert by_rule("dangling-reference", schema("lamps")) == ["warning dangling-reference[absent] lamp"]
    assert by_rule("dangling-reference", schema("workload-low")) == []


def test_what_operators_may_make_is_reported_only_if_it_is_nearly_known():
    def trusting(name):
        return by_rule("dangling-reference", account(name="lamp-controller"), credentials(accounts=[name]))

    assert trusting("lamp-controler") == ["warning dangling-reference[absent] lamp"]
    assert trusting("lamp-controller") == trusting("driver") == []


def test_the_namespace_of_credentials_must_be_somewhere_in_a_whole_payload():
    request = credentials()
    request["spec"]["secretRef"]["namespace"] = "elsewhere"
    assert by_rule("dangling-reference", request) == ["warning dangling-reference[absent] lamp"]
    assert in_component([request], "--select", "dangling-reference") == []


def test_a_key_of_an_empty_config_map_may_be_filled_in():
    def reading(**holder):
        variable = {"name": "A", "valueFrom": {"configMapKeyRef": {"name": "settings", "key": "a"}}}
        reader = operator(container={"env": [variable]})
        found = chained(obj("ConfigMap", "settings", **holder), operator=reader, flags=("--select", "needs"))
        return [one.split()[0] for one in found]

    assert reading(data={"b": ""}) == ["error"]
    assert "error" not in reading()


def test_a_subject_that_may_be_in_a_broken_file():
    manifests = [account(name="lamp-reader"), binding(account="lamp-raeder")]
    assert len(by_rule("dangling-reference", *manifests)) == 1
    assert by_rule("dangling-reference", *manifests, "kind: ServiceAccount\nmetadata: {name: lamp-raeder\n") == []


def bound(name, space=NS, **more):
    return binding(account=name, account_namespace=space, **more)


def test_a_subject_that_a_config_map_holds_for_an_operator():
    held = obj("ConfigMap", "parts", data={"a.yaml": "kind: ServiceAccount\nmetadata:\n  name: lamps\n"})
    assert by_rule("dangling-reference", account(), bound("lamps")) == ["warning dangling-reference[subject] lamp"]
    assert by_rule("dangling-reference", account(), bound("lamps"), held) == []


def test_a_role_that_a_config_map_holds_for_an_operator():
    held = obj("ConfigMap", "parts", data={"a.yaml": "kind: ClusterRole\nmetadata:\n  name: glow\n"})
    assert by_rule("dangling-reference", account(), binding(role="glow")) == ["warning dangling-reference[absent] lamp"]
    assert by_rule("dangling-reference", account(), binding(role="glow"), held) == []


def test_a_good_subject_hides_no_later_one():
    both = bound("lamp")
    both["subjects"] += bound("lamps")["subjects"]
    assert by_rule("dangling-reference", account(), both) == ["warning dangling-reference[subject] lamp"]


def test_a_subjects_namespace_is_not_reported_twice_or_in_vain():
    assert by_rule("dangling-reference", bound("lamp", "gone")) == ["warning dangling-reference[subject] lamp"]
    assert by_rule("dangling-reference", bound("lamp", "gone", namespace="gone")) == []
    assert by_rule("dangling-reference", bound("lamp", "gone"), broken("Namespace", "gone")) == []


def test_prometheus_is_in_one_namespace_only():
    assert by_rule("dangling-reference", bound("prometheus-k8s")) == ["warning dangling-reference[subject] lamp"]


def test_all_accounts_of_an_operators_namespace_ship():
    own = "lamp-operator"
    runs = [namespace(name=own), deployment(namespace=own)]
    assert by_rule("dangling-reference", *runs, bound("unrelated", own)) == ["warning dangling-reference[subject] lamp"]
    assert (
        by_rule(
            "dangling-reference",
            namespace(name=own),
            job() | {"metadata": runs[1]["metadata"]},
            bound("unrelated", own),
        )
        == []
    )
    assert (
        with_operands_alone(
            "dangling-reference",
            deployment(name="bulb", namespace=own),
            bound("unrelated", own),
            manifests=[namespace(), *runs],
        )
        == []
    )
    storage = "openshift-cluster-storage-operator"
    assert (
        by_rule(
            "dangling-reference", namespace(name=storage), deployment(namespace=storage), bound("unrelated", storage)
        )
        == []
    )


def test_a_subject_that_is_the_end_of_an_operands_name():
    assert with_operands_alone("dangling-reference", account(name="vendor-driver"), bound("driver")) == [
        "warning dangling-reference[subject] lamp"
    ]
    assert with_operands_alone("dangling-reference", account(name="vendor-driver"), bound("unrelated")) == []


def test_a_reference_that_is_met_hides_no_later_one():
    assert by_rule("dangling-reference", account(), deployment(pod=AS_LAMP | {"priorityClassName": "lamp"})) == [
        "warning dangling-reference[absent] lamp-operator"
    ]


def test_a_workload_that_lacks_its_namespace_still_lacks_what_ships_nowhere():
    gated = [namespace(CONSOLE, "gated"), deployment(pod=AS_LAMP, namespace="gated")]
    assert by_rule("dangling-reference", *gated) == ["warning dangling-reference[absent] lamp-operator"]
    assert by_rule("dangling-reference", *gated, account(CONSOLE, namespace="gated")) == []


def test_a_binding_that_lacks_its_namespace_is_not_also_said_to_lack_its_role():
    glow = obj("ClusterRole", "glow", CONSOLE)
    assert by_rule("dangling-reference", account(), glow, binding(role="glow")) == [
        "warning dangling-reference[left-out] lamp"
    ]
    assert (
        by_rule(
            "dangling-reference", account(), glow, namespace(CONSOLE, "gated"), binding(role="glow", namespace="gated")
        )
        == []
    )
    assert (
        with_operands_alone("dangling-reference", binding(role="glow"), manifests=[namespace(), account(), glow]) == []
    )


def test_hosted_clusters_cannot_yet_lack_a_capability():
    glow = obj("ClusterRole", "glow", BOTH | {CAPABILITY: "Storage"})
    assert by_rule("dangling-reference", account(BOTH), glow, binding(HOSTED_ONLY, role="glow")) == []
    assert (
        by_rule(
            "dangling-reference",
            account(BOTH),
            deployment(HOSTED_ONLY, pod=AS_LAMP),
            binding(BOTH | {CAPABILITY: "Storage"}),
        )
        == []
    )


def test_a_loose_reference_to_what_is_deleted_or_unread():
    assert by_rule("dangling-reference", credentials(accounts=["lamps"]), account()) == [
        "warning dangling-reference[absent] lamp"
    ]
    assert by_rule("dangling-reference", credentials(accounts=["bulb"]), account(GONE, "bulb")) == [
        "warning dangling-reference[absent] lamp"
    ]
    assert (
        by_rule("dangling-reference", credentials(accounts=["lamps"]), account(), broken("ServiceAccount", "lamps"))
        == []
    )


def test_a_key_in_a_volume_that_nothing_mounts_is_no_proof():
    settings = obj("ConfigMap", "settings", data={"a": "1"})
    source = {"configMap": {"name": "settings", "items": [{"key": "b", "path": "b"}]}}
    assert by_rule("dangling-reference", settings, mounting(source)) == [
        "warning dangling-reference[key] lamp-operator"
    ]


def test_an_operand_may_yet_get_its_name_or_namespace():
    uses = deployment(name="bulb", pod={"priorityClassName": "glow"})
    classes = {"api": "scheduling.k8s.io/v1", "namespace": "", "value": 1}
    assert with_operands_alone("dangling-reference", uses) == ["warning dangling-reference[absent] bulb"]
    assert with_operands_alone("dangling-reference", uses, obj("PriorityClass", "", **classes)) == []
    assert with_operands_alone("dangling-reference", uses, obj("PriorityClass", "other", **classes)) == [
        "warning dangling-reference[absent] bulb"
    ]
    assert (
        with_operands_alone("dangling-reference", deployment(pod=AS_LAMP), account(name="lamps"), account(namespace=""))
        == []
    )
    assert with_operands_alone(
        "dangling-reference", deployment(pod=AS_LAMP), account(name="lamps"), account(namespace="default")
    ) == ["warning dangling-reference[absent] lamp-operator"]
    assert with_operands_alone(
        "dangling-reference", deployment(pod=AS_LAMP), account(name="lamps"), account(name="other", namespace="")
    ) == ["warning dangling-reference[absent] lamp-operator"]


def test_a_broken_file_explains_only_what_it_names():
    assert by_rule("dangling-reference", deployment(pod=AS_LAMP), broken("ServiceAccount", "other")) == [
        "warning dangling-reference[absent] lamp-operator"
    ]


def test_only_a_missing_system_priority_class_is_proof():
    assert chained_alone("dangling-reference", operator=operator(pod={"priorityClassName": "system-lamp"})) == [
        "error dangling-reference[absent] lamp-operator"
    ]
    assert chained_alone("dangling-reference", operator=operator(pod={"priorityClassName": "lamp"})) == [
        "warning dangling-reference[absent] lamp-operator"
    ]
    assert chained_alone("dangling-reference", operator=operator(pod={"serviceAccountName": "system-lamp"})) == [
        "warning dangling-reference[absent] lamp-operator"
    ]


def test_what_hypershift_or_the_installer_makes_is_no_proof():
    assert chained_alone(
        "dangling-reference",
        operator=operator(BOTH),
        account=account(),
        status=cluster_operator(BOTH, "4.20.0"),
        namespace=namespace(BOTH),
    ) == ["warning dangling-reference[left-out] lamp-operator"]
    request = credentials()
    request["metadata"]["annotations"] |= PREVIEW
    mounted = operator(
        pod={"volumes": [{"name": "v", "secret": {"secretName": "cloud"}}]},
        container={"volumeMounts": [{"name": "v", "mountPath": "/v"}]},
    )
    assert chained_alone("dangling-reference", request, operator=mounted) == [
        "warning dangling-reference[left-out] lamp-operator"
    ]


def test_a_key_is_proof_only_where_the_pod_reads_it():
    settings = obj("ConfigMap", "settings", data={"a": "1"})
    pod = {"volumes": [{"name": "v", "configMap": {"name": "settings", "items": [{"key": "b", "path": "b"}]}}]}
    assert chained_alone("dangling-reference", settings, operator=operator(pod=pod)) == [
        "warning dangling-reference[key] lamp-operator"
    ]
    assert chained_alone(
        "dangling-reference",
        settings,
        operator=operator(pod=pod, container={"volumeMounts": [{"name": "v", "mountPath": "/v"}]}),
    ) == ["error dangling-reference[key] lamp-operator"]
    assert (
        chained_alone(
            "dangling-reference", obj("ConfigMap", "settings", {CREATE_ONLY: "true"}), operator=operator(pod=pod)
        )
        == []
    )


def test_a_misspelt_priority_class_of_the_cluster_is_named():
    assert by_rule("dangling-reference", deployment(pod={"priorityClassName": "system-node-critcal"})) == [
        "warning dangling-reference[absent] lamp-operator"
    ]
    assert (
        "system-node-critical"
        in said(
            "dangling-reference",
        )[0]
    )


def test_a_subject_that_is_unknown_or_provided_hides_no_later_one():
    many = bound("${NAME}")
    many["subjects"] += [*bound("lamp")["subjects"], *bound("lamps")["subjects"]]
    assert with_operands_alone("dangling-reference", many, account()) == ["warning dangling-reference[subject] lamp"]


def test_a_namespace_that_operands_are_in_is_no_typo_of_another():
    watching = monitor()
    watching["spec"]["namespaceSelector"] = {"matchNames": [NS + "s"]}
    assert with_operands_alone("dangling-reference", watching) == ["warning dangling-reference[absent] lamp"]
    assert with_operands_alone("dangling-reference", watching, account(namespace=NS + "s")) == []


def test_operands_that_keep_another_projects_namespace():
    theirs = account(namespace="lamp-system")
    assert (
        with_operands_alone(
            "dangling-reference",
            bound("lamp", "lamp-system", namespace=NS),
            account(name="other", namespace="lamp-system"),
        )
        == []
    )
    calling = webhook(client={"service": {"name": "metrics", "namespace": "lamp-system"}})
    assert with_operands_alone("dangling-reference", calling, theirs, service()) == []
    assert with_operands_alone("dangling-reference", calling, theirs) == ["warning dangling-reference[absent] guard"]
    assert with_operands_alone("dangling-reference", calling, service()) == ["warning dangling-reference[absent] guard"]


def test_an_operands_subject_is_in_a_missing_namespace_only_if_that_is_a_typo():
    assert with_operands_alone("dangling-reference", bound("lamp", "system")) == []
    assert with_operands_alone("dangling-reference", bound("lamp", NS + "s")) == [
        "warning dangling-reference[subject] lamp"
    ]
    assert (
        with_operands_alone("dangling-reference", bound("lamp", NS + "s"), account(name="other", namespace=NS + "s"))
        == []
    )


def test_a_runtime_class_must_ship():
    assert by_rule("dangling-reference", deployment(pod={"runtimeClassName": "kata"})) == [
        "warning dangling-reference[absent] lamp-operator"
    ]


def subject_in(home, name="lamp", binding_name="lamp"):
    return cluster_binding(
        role="view", name=binding_name, subject={"kind": "ServiceAccount", "name": name, "namespace": home}
    )


@pytest.mark.parametrize(("home", "name"), [("openshift-kettle", "lamp"), (NS, "lamp-manager"), (NS, "system-lamp")])
def test_a_subject_nearly_names_an_account_that_nothing_binds(home, name):
    assert with_operands_alone("dangling-reference", account(), subject_in(home, name)) == [
        "warning dangling-reference[subject] lamp"
    ]
    assert (
        with_operands_alone("dangling-reference", account(), subject_in(home, name), subject_in(NS, "lamp", "b")) == []
    )


@pytest.mark.parametrize(
    ("shipped", "count"),
    [
        (obj("Role", "bulbs"), 1),
        (obj("ClusterRole", "bulbs-reader"), 1),
        (obj("ClusterRole", "bulbs-reader", labels={"rbac.authorization.k8s.io/aggregate-to-view": "true"}), 0),
        (obj("Role", "bulbs", namespace="${NAMESPACE}"), 0),
        (obj("ClusterRole", "kettles"), 0),
    ],
)
def test_a_binding_nearly_names_a_role_that_nothing_binds(shipped, count):
    found = with_operands_alone("dangling-reference", account(), shipped, cluster_binding(role="bulbs"))
    assert found == ["warning dangling-reference[absent] lamp"] * count


def flow_schema(name, home=NS):
    subject = {"kind": "ServiceAccount", "serviceAccount": {"name": name, "namespace": home}}
    return obj(
        "FlowSchema",
        "lamp",
        namespace="",
        api="flowcontrol.apiserver.k8s.io/v1",
        spec={"rules": [{"subjects": [subject]}]},
    )


@pytest.mark.parametrize("user", [flow_schema("bulb"), credentials(accounts=["bulb"])], ids=lambda user: user["kind"])
def test_an_account_is_renamed_under_what_names_it(user):
    renamed = [account(name="kettle"), user]
    assert in_update_alone("dangling-reference", [account(name="bulb"), user], renamed) == [
        "warning dangling-reference[absent] lamp"
    ]
    assert in_update_alone("dangling-reference", renamed, renamed) == []


def test_an_account_that_is_not_in_an_operators_own_namespace():
    home = "openshift-kettle-operator"
    shipped = [namespace(name=home), deployment(namespace=home)]
    assert by_rule("dangling-reference", *shipped, flow_schema("bulb", home)) == [
        "warning dangling-reference[absent] lamp"
    ]


def test_a_change_removes_the_account_of_an_operand():
    write(".", {"manifests/00.yaml": namespace()})
    write("assets", {"pods.yaml": deployment(pod={"serviceAccountName": "bulb"}), "account.yaml": account(name="bulb")})
    commit_all()
    os.remove("assets/account.yaml")
    assert coded("--select", "dangling-reference") == []
    assert coded("--select", "dangling-reference", "--since", "HEAD") == [
        "warning dangling-reference[absent] lamp-operator"
    ]


def test_what_is_not_meant_by_a_missing_role():
    assert (
        with_operands_alone("dangling-reference", account(), account(name="bulbs"), cluster_binding(role="bulbs")) == []
    )
    unplaced = obj("RoleBinding", "lamp", namespace="", roleRef={"kind": "Role", "name": "bulbs"})
    assert with_operands_alone("dangling-reference", obj("Role", "bulbs"), unplaced) == []
    assert (
        with_operands_alone(
            "dangling-reference", account(), obj("Role", "bulbs", namespace=""), cluster_binding(role="bulbs")
        )
        == []
    )


def test_an_operator_may_make_other_objects_in_its_own_namespace():
    home = "openshift-kettle-operator"
    pulling = deployment(namespace=home, pod={"imagePullSecrets": [{"name": "registry"}]})
    assert by_rule("dangling-reference", namespace(name=home), pulling) == []
