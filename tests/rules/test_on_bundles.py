"""What the rules make of the objects that OLM creates from a bundle."""

import random
from copy import deepcopy
from pathlib import Path

import pytest

from bundles import CSV_FILE, READS_LAMPS, csv, in_bundle, in_bundle_update, manager, plain, write_bundle
from helpers import CREATE_ONLY, DELETE, RBAC, cli, crd, findings, write
from payload_lint.engine.running.registry import all_rules
from payload_lint.read.yaml.decode import decode
from snapshots import unpack_snapshot

CERTIFICATES = "/tmp/k8s-webhook-server/serving-certs"
WEBHOOK = {"webhookdefinitions": [{"deploymentName": "manager"}]}
API_SERVICE = {"apiservicedefinitions": {"owned": [{"deploymentName": "manager"}]}}
LINES = """\
kind: ClusterServiceVersion
metadata: {name: lamp.v1.0.0}
spec:
  install:
    spec:
      clusterPermissions:
      - rules:
        - {apiGroups: [""], resources: [pods], verbs: []}
        serviceAccountName: lamp
      deployments:
      - label: {app: "a b"}
        name: Manager
        spec:
          selector: {matchLabels: {app: lamp}}
          replica: 1
          template:
            metadata: {labels: {app: lamp}}
            spec: {containers: [{name: manager, image: lamp}]}
"""


def service(port="https", **more):
    return plain(
        "Service", "lamp", spec={"selector": {"app": "lamp"}, "ports": [{"port": 1, "targetPort": port}]}, **more
    )


def role_binding(kind, role, namespace="system"):
    subjects = [{"kind": "ServiceAccount", "name": "prometheus", "namespace": namespace}]
    return plain("RoleBinding", "reader", f"{RBAC}/v1", roleRef={"kind": kind, "name": role}, subjects=subjects)


def with_spec(manifest, **spec):
    return manifest | {"spec": manifest["spec"] | spec}


def test_an_ordinary_bundle_has_no_findings_and_the_cvos_annotations_mean_nothing():
    account = plain("ServiceAccount", "lamp")
    account["metadata"] |= {"namespace": "Not A Namespace", "annotations": {DELETE: "true"}}
    assert in_bundle(csv(), [crd(), account, plain("ConfigMap", "settings")]) == []


def test_findings_are_on_the_lines_of_the_cluster_service_version():
    write(write_bundle("bundle", None), {CSV_FILE: LINES})
    lines = [(found["line"], found["object"]["kind"]) for found in findings("bundle")]
    assert lines == [(8, "ClusterRole"), (11, "Deployment"), (12, "Deployment"), (15, "Deployment")]


def test_a_fault_of_a_deployment_blocks_the_install():
    assert in_bundle(csv(deployments=[manager(replicas="two")])) == ["error invalid-field[type] manager"]
    assert findings("bundle")[0]["blocks"] == "both"


def test_the_rest_of_the_cluster_service_version_is_held_against_its_schema():
    assert in_bundle(csv(skipRange="<1.0.0")) == ["warning unknown-field[dropped] lamp"]
    assert in_bundle(csv(deployments=manager())) == ["error invalid-field[type] lamp"]


def test_olm_reads_a_key_in_any_letter_case():
    entry = manager()
    entry["spec"]["Selector"] = {"matchlabels": entry["spec"].pop("selector")["matchLabels"]}
    lamps = crd(fields={"properties": {"watts": {"Type": "integer"}}})
    assert in_bundle(csv(deployments=[entry], MinKubeVersion="1.30.0"), [lamps]) == []
    monitor = plain("ServiceMonitor", "lamp", "monitoring.coreos.com/v1", spec={"JobLabel": "a"})
    assert "warning unknown-field[dropped] lamp" in in_bundle(csv(), [monitor])


def test_null_is_absent():
    assert in_bundle(csv(deployments=[manager(replicas=None, pod={"volumes": None})], **WEBHOOK)) == []


def test_only_the_first_document_of_a_file_is_installed():
    documents = [plain("ConfigMap", "a"), plain("ConfigMap", "B")]
    assert in_bundle(csv(), [documents]) == ["error lost-document[never-read] -"]


def test_olm_picks_by_kind_alone():
    role = {"kind": "ClusterRole", "metadata": {"name": "reader"}, "rules": [READS_LAMPS | {"verbs": []}]}
    assert in_bundle(csv(), [role]) == ["error invalid-field[missing] reader"]
    assert in_bundle(csv(), [plain("Secret", "a", "vault.example.com/v1", spec={"path": "a"})]) == []


def test_a_service_meets_the_pods_whatever_namespace_it_names():
    elsewhere = service()
    elsewhere["metadata"]["namespace"] = "lamp-system"
    assert in_bundle(csv(), [elsewhere]) == ["warning selector-mismatch[port] lamp"]
    serving = manager(container={"ports": [{"name": "https", "containerPort": 8443}]})
    assert in_bundle(csv(deployments=[serving]), [elsewhere]) == []


def test_an_account_comes_from_the_permissions_or_from_a_file():
    other = csv(deployments=[manager(pod={"serviceAccountName": "bulb"})])
    assert in_bundle(other) == ["warning dangling-reference[absent] manager"]
    assert in_bundle(other, [plain("ServiceAccount", "bulb")]) == []


def test_what_others_may_make_is_reported_only_if_it_looks_mistyped():
    pod = {"priorityClassName": "lamp-critical"}
    reading = csv(deployments=[manager(pod=pod, container={"envFrom": [{"configMapRef": {"name": "settings"}}]})])
    assert in_bundle(reading, [role_binding("ClusterRole", "cluster-monitoring-view")]) == []
    assert in_bundle(reading, [plain("ConfigMap", "setings")]) == ["warning dangling-reference[absent] manager"]
    assert in_bundle(csv(), [role_binding("Role", "reader")]) == ["warning dangling-reference[absent] reader"]
    reserved = csv(deployments=[manager(pod={"priorityClassName": "system-lamp"})])
    assert in_bundle(reserved) == ["warning dangling-reference[absent] manager"]


@pytest.mark.parametrize(
    ("rule", "version", "others"),
    [
        (
            "container-misconfigured",
            csv(
                deployments=[
                    manager(container={"ports": [{"containerPort": 1}], "livenessProbe": {"httpGet": {"port": 8081}}})
                ]
            ),
            [],
        ),
        ("suspicious-rbac", csv(rules=[READS_LAMPS | {"apiGroups": ["apps/v1"]}]), []),
        ("dangling-reference", csv(), [role_binding("ClusterRole", "view")]),
        ("selector-mismatch", csv(deployments=[manager(container={"ports": [{"containerPort": 1}]})]), [service(9443)]),
        ("resource-requests", csv(), []),
    ],
)
def test_guesses_and_conventions_are_reported_only_when_they_are_selected(rule, version, others):
    assert in_bundle(version, others) == []
    assert f" {rule}[" in in_bundle(version, others, "--select", rule)[0]


@pytest.mark.parametrize("serves", [WEBHOOK, API_SERVICE])
@pytest.mark.parametrize(
    "mount",
    [
        {"name": "cert", "mountPath": CERTIFICATES},
        {"name": "cert", "mountPath": "/apiserver.local.config/certificates"},
        {"name": "webhook-cert", "mountPath": "/certs"},
    ],
)
def test_olm_mounts_certificates_into_a_deployment_that_serves_an_api(serves, mount):
    mounting = {"volumeMounts": [mount]}
    assert in_bundle(csv(deployments=[manager(container=mounting)], **serves)) == []
    deployments = [manager(), manager("other", "other", container=mounting)]
    assert in_bundle(csv(deployments=deployments, **serves)) == ["error invalid-field[server-check] other"]


def test_olm_replaces_a_volume_that_has_the_name_of_its_own():
    pod = {"volumes": [{"name": "webhook-cert", "secret": {"secretName": "a"}}]}
    assert in_bundle(csv(deployments=[manager(pod=pod)], **WEBHOOK)) == []


def test_olm_rewrites_the_conversion_of_the_crds_that_a_webhook_names():
    webhook = {"conversionReviewVersions": ["v1"], "clientConfig": {"service": {"name": "lamp", "namespace": "system"}}}
    lamps = with_spec(crd(), conversion={"strategy": "Webhook", "webhook": webhook})
    assert in_bundle(csv(), [lamps]) == ["warning dangling-reference[absent] lamps.lamp.example.com"]
    assert in_bundle(csv(webhookdefinitions=[{"conversionCRDs": ["lamps.lamp.example.com"]}]), [lamps]) == []
    assert in_bundle(csv(), [lamps, service(1)]) == []


def test_a_crd_that_the_platform_also_has_is_judged_by_the_bundles_copy():
    names = {"kind": "PodMonitor", "plural": "podmonitors"}
    own = with_spec(
        crd(fields={"properties": {"watts": {"type": "integer"}}}), group="monitoring.coreos.com", names=names
    )
    own["metadata"]["name"] = "podmonitors.monitoring.coreos.com"
    assert in_bundle(csv(), [own, plain("PodMonitor", "lamp", "monitoring.coreos.com/v1", spec={"watts": 1})]) == []


def test_a_changed_selector_stops_the_update_unless_the_deployment_is_renamed():
    assert in_bundle_update(csv(), csv("1.1.0", [manager(app="b")])) == ["error immutable-field[changed] manager"]
    assert in_bundle_update(csv(), csv("1.1.0", [manager("renamed", app="b")])) == []


def test_a_selector_is_replaced_whole_and_compared_as_it_is_stored():
    wider = manager()
    wider["spec"]["template"]["metadata"]["labels"]["tier"] = "a"
    narrow = deepcopy(wider)
    narrow["spec"]["selector"]["matchLabels"]["tier"] = "a"
    assert in_bundle_update(csv(deployments=[narrow]), csv("1.1.0", [wider])) == [
        "error immutable-field[changed] manager"
    ]
    stray = manager(selector={"matchLabels": {"app": "lamp"}, "tier": "a", "matchExpressions": []})
    assert in_bundle_update(csv(deployments=[stray]), csv("1.1.0")) == []


def test_no_cluster_has_a_deployment_that_the_server_refused():
    for selector in ({"matchLabels": {"app": "other"}}, {"app": "lamp"}, None):
        assert in_bundle_update(csv(deployments=[manager(selector=selector)]), csv("1.1.0")) == []


def test_an_update_removes_nothing_by_tombstone_and_merges_nothing():
    old = [plain("ConfigMap", "gone"), service(1)]
    rolling = manager(strategy={"type": "RollingUpdate", "rollingUpdate": {"maxSurge": 1}})
    new = csv("1.1.0", [manager(strategy={"type": "Recreate"})], rules=[])
    assert in_bundle_update(csv(deployments=[rolling]), new, old, [service(2)]) == []


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (with_spec(crd({CREATE_ONLY: "true"}), scope="Cluster"), "error immutable-field[changed]"),
        (crd(version="v2"), "error immutable-field[stored-version]"),
    ],
)
@pytest.mark.parametrize("is_v1beta1", [False, True])
def test_a_crd_keeps_its_scope_and_its_stored_version(new, expected, is_v1beta1):
    old = crd()
    if is_v1beta1:
        spec = {"group": "lamp.example.com", "names": old["spec"]["names"], "version": "v1"}
        old |= {"apiVersion": "apiextensions.k8s.io/v1beta1", "spec": spec}
    assert in_bundle_update(csv(), csv("1.1.0"), [old], [new]) == [f"{expected} lamps.lamp.example.com"]
    assert in_bundle_update(csv(), csv("1.1.0"), [old], [crd()]) == []


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"required": ["watts"]}, "warning incompatible-crd[breaking]"),
        ({"properties": {"watts": {"type": "string"}}}, "warning incompatible-crd[breaking]"),
        ({"properties": {"watts": {"type": "integer", "minimum": 1}}}, "note incompatible-crd[tightened]"),
    ],
)
def test_olm_holds_stored_objects_against_the_new_schema_even_of_an_alpha_version(more, expected):
    fields = {"properties": {"watts": {"type": "integer"}}}
    old, new = ([crd(fields=one, version="v1alpha1")] for one in (fields, fields | more))
    assert in_bundle_update(csv(), csv("1.1.0"), old, new) == [f"{expected} lamps.lamp.example.com"]
    assert "OLM may refuse" in findings("bundle", "--previous", "old")[0]["effect"]


def test_oc_fills_in_no_version_in_a_bundle():
    assert in_bundle(csv(deployments=[manager(app="0.0.1-snapshot")])) == []


def test_a_check_of_the_config_sees_the_deployments():
    check = {"name": "two", "kinds": ["Deployment"], "require": "has(self.spec.replicas)", "message": "How many?"}
    write(".", {".payload-lint.yaml": {"checks": [check]}})
    assert in_bundle(csv()) == ["warning two[None] manager"]


def test_a_renamed_crd_meets_the_old_one_that_olm_leaves():
    renamed = with_spec(crd(), names={"kind": "Lamp", "plural": "lampes"})
    renamed["metadata"]["name"] = "lampes.lamp.example.com"
    assert in_bundle_update(csv(), csv("1.1.0"), [crd()], [renamed]) == [
        "error claimed-twice[crd-name] lampes.lamp.example.com"
    ]


def as_bundle(paths):
    """The arguments of `write_bundle` for the objects in some files."""
    documents = [one.value for path in paths for one in decode(path.read_bytes()).documents if type(one.value) is dict]
    entries = [
        {"name": one["metadata"]["name"], "spec": one.get("spec")}
        for one in documents
        if one.get("kind") == "Deployment"
    ]
    return csv(deployments=entries), [one for one in documents if one.get("kind") not in ("Deployment", "Namespace")]


@pytest.mark.parametrize(
    "rule", [rule.name for rule in all_rules().values() if {"payload", "bundle"} <= {*rule.origins}]
)
def test_the_faults_of_a_rules_snapshots_are_told_without_the_cvo_when_they_are_in_a_bundle(
    rule, monkeypatch, tmp_path
):
    for code in all_rules()[rule].codes:
        monkeypatch.chdir(write(tmp_path / code, {"README": ""}))
        unpack_snapshot(rule, code)
        paths = sorted(Path().glob("*/*.yaml"))
        old = [path for path in paths if path.parts[0] in ("old", "previous")]
        write_bundle("before", *as_bundle(old))
        in_bundle(*as_bundle(path for path in paths if path not in old), "--previous", "before", "--select", rule)


def places(value):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield value, key
        yield from places(child)


@pytest.mark.parametrize("seed", range(4))
def test_no_value_anywhere_crashes_a_run(seed):
    chance = random.Random(seed)
    mounting = manager(pod={"volumes": [{"name": "a"}]}, container={"volumeMounts": [{"name": "a", "mountPath": "/a"}]})
    notes = {"olm.skipRange": "<1.0.0", "alm-examples": '[{"apiVersion": "lamp.example.com/v1", "kind": "Lamp"}]'}
    for _ in range(10):
        documents = deepcopy([csv("1.0.0", [mounting], notes, **WEBHOOK), crd(), service(1)])
        for holder, key in chance.sample(list(places(documents))[1:], 3):
            holder[key] = chance.choice([None, 7, "", "a", [], [7], {}, {"a": {}}])
        write_bundle("bundle", documents[0], [one for one in documents[1:] if isinstance(one, dict)])
        write_bundle("old", csv("0.9.0"), [crd()])
        for arguments in (["bundle", "--previous", "old"], ["old", "--since", "bundle"], ["diff", "old", "bundle"]):
            outcome = cli(*arguments)
            assert outcome.code in (0, 1), outcome.err


def test_a_selector_of_expressions_alone_was_created_and_cannot_change():
    old = manager(selector={"matchExpressions": [{"key": "app", "operator": "Exists"}]})
    assert in_bundle_update(csv(deployments=[old]), csv("1.1.0")) == ["error immutable-field[changed] manager"]


def test_a_v1beta1_crd_keeps_the_scope_and_the_versions_that_it_names():
    cluster_wide = with_spec(crd(), scope="Cluster")
    old = cluster_wide | {"apiVersion": "apiextensions.k8s.io/v1beta1"}
    assert in_bundle_update(csv(), csv("1.1.0"), [old], [cluster_wide]) == []


def test_objects_that_only_look_unloadable():
    unnamed = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"generateName": "a"}}
    others = [plain("AllowList", "a", "a.example.com/v1"), plain("Shelf", "a", "a.example.com/v1", items=[1])]
    assert in_bundle(csv(), [unnamed, *others]) == []


def test_letter_case_counts_in_a_kind_that_olm_has_no_type_for():
    budget = plain("PodDisruptionBudget", "a", "policy/v1", spec={"MaxUnavailable": 1})
    assert "warning unknown-field[dropped] a" in in_bundle(csv(), [budget])


def test_a_cluster_service_version_of_any_group_is_unpacked():
    assert in_bundle(csv(deployments=[manager(replicas="two")]) | {"apiVersion": "a.example.com/v1"}) == [
        "error invalid-field[type] manager"
    ]
