"""The branches of the rules that their cases under testdata/ do not reach. Each runs every default rule."""

import pytest

from helpers import (
    BOTH,
    CAPABILITY,
    CREATE_ONLY,
    FEATURE_GATE,
    FEATURE_SET,
    GONE,
    IMAGE,
    INCLUDE,
    NS,
    STANDALONE,
    binding,
    brief,
    cluster_operator,
    crd,
    deployment,
    findings,
    namespace,
    obj,
    write,
    write_payload,
)

NO_PROFILE = {INCLUDE + STANDALONE: None}
PREVIEW = {FEATURE_SET: "TechPreviewNoUpgrade"}
CONSOLE = {CAPABILITY: "Console"}
STATUS = cluster_operator(version="4.20.0")
AS_LAMP = {"serviceAccountName": "lamp"}
AS_DEFAULT = {"serviceAccountName": "default"}
MASTER = "node-role.kubernetes.io/master"
ON_MASTERS = {"nodeSelector": {MASTER: ""}, "tolerations": [{"key": MASTER, "operator": "Exists"}]}
GATE_TABLE = obj(
    "FeatureGate", "cluster", {INCLUDE + STANDALONE: "false-except-for-the-config-operator"},
    status={"featureGates": [{"enabled": [{"name": "Dimming"}], "disabled": [{"name": "Colours"}]}]},
)  # fmt: skip


def account(notes=None, name="lamp", **more):
    return obj("ServiceAccount", name, notes, **more)


def lamp(notes=None, **more):
    return obj("Lamp", "desk", notes, **more)


def role(*rules, notes=None, name="lamp"):
    return obj("ClusterRole", name, notes, rules=[{"apiGroups": g, "resources": r, "verbs": ["get"]} for g, r in rules])


def mounting(source):
    return deployment(pod={"volumes": [{"name": "v", **source}]})


# Each is a release, the manifests that follow the Namespace, and the findings.
CASES = {
    "null hides annotations": (
        "4.19",
        [account() | {"metadata": {**account()["metadata"], "annotations": {INCLUDE + STANDALONE: "true", "a": None}}}],
        ["error annotation-not-string lamp"],
    ),
    "null is empty": (
        "4.20",
        [account() | {"metadata": {**account()["metadata"], "annotations": {INCLUDE + STANDALONE: "true", "a": None}}}],
        [],
    ),
    "parked on purpose": ("4.20", [account({INCLUDE + STANDALONE: "false"}, namespace="nowhere")], []),
    "a profile in another case": ("4.20", [account({INCLUDE + STANDALONE: "True"})], ["error missing-profile lamp"]),
    "one defect hides another": (
        "4.20",
        [account(NO_PROFILE, namespace="")],
        ["error namespace-scope lamp", "error missing-profile lamp"],
    ),
    "a dormant provider is one cause": (
        "4.20",
        [namespace(NO_PROFILE, "other"), account(BOTH, namespace="other")],
        ["error missing-profile other"],
    ),
    "capabilities before their time": ("4.10", [account(CONSOLE)], ["warning invalid-annotation lamp"]),
    "a gate that is ignored": (
        "4.15",
        [account({FEATURE_GATE: "TechPreviewNoUpgrade"})],
        ["warning invalid-annotation lamp"],
    ),
    "the old gate takes one value": ("4.11", [account({FEATURE_GATE: "Dimming"})], ["error invalid-annotation lamp"]),
    "a gate beside a set": ("4.22", [account({FEATURE_GATE: "Dimming"} | PREVIEW)], ["error invalid-annotation lamp"]),
    "a gate on and off": ("4.22", [account({FEATURE_GATE: "Dimming, -Dimming"})], ["error invalid-annotation lamp"]),
    "no table, no unknown gate": ("4.22", [account({FEATURE_GATE: "Anything"})], []),
    "an unknown gate": ("4.22", [GATE_TABLE, account({FEATURE_GATE: "Anything"})], ["error invalid-annotation lamp"]),
    "a major version on any kind": (
        "5.0",
        [account({"release.openshift.io/major-version": "5"})],
        ["error invalid-annotation lamp"],
    ),
    "a CRD of another major": (
        "5.0",
        [crd({"release.openshift.io/major-version": "4"}), lamp()],
        ["error missing-dependency desk"],
    ),
    "bootstrap with a capability": (
        "4.20",
        [crd(CONSOLE | {"release.openshift.io/bootstrap-required": "true"})],
        ["error invalid-annotation lamps.lamp.example.com"],
    ),
    "a slip in a key": (
        "4.20",
        [account({"release.openshift.io/create-onyl": "true"})],
        ["warning misplaced-metadata lamp"],
    ),
    "another prefix": (
        "4.20",
        [account({"config.openshift.io/feature-set": "Default"})],
        ["warning misplaced-metadata lamp"],
    ),
    "equal duplicates": ("4.20", [account(), account(BOTH, labels={"a": "b"})], ["warning duplicate-object lamp"]),
    "gates that cover": ("4.22", [crd({FEATURE_GATE: "A"}), crd({FEATURE_GATE: "-A"}), lamp()], []),
    "a custom gate can be off": (
        "4.22",
        [GATE_TABLE, crd({FEATURE_GATE: "Dimming"}), lamp()],
        ["error feature-set-mismatch desk"],
    ),
    "ingress is always on": ("4.20", [crd({CAPABILITY: "Ingress"}), lamp()], []),
    "but not when hosted": (
        "4.20",
        [crd(BOTH | {CAPABILITY: "Ingress"}), lamp(BOTH)],
        ["error missing-capability desk"],
    ),
    "nor yet, when hosted": (
        "4.17",
        [crd(BOTH | {CAPABILITY: "Ingress"}), lamp(BOTH)],
        ["warning missing-capability desk"],
    ),
    "a tombstone needs its kind": ("4.20", [crd(CONSOLE), lamp(GONE)], ["error missing-capability desk"]),
    "but not its namespace": ("4.20", [account(GONE, namespace="nowhere")], []),
    "one absent namespace is one finding": (
        "4.20",
        [account(name="a", namespace="x"), account(name="b", namespace="x")],
        ["error missing-dependency a"],
    ),
    "a broken file is one cause": (
        "4.20",
        ["kind: Namespace\nmetadata: {name: other\n", account(namespace="other")],
        ["error unloadable -"],
    ),
    "an injected key": (
        "4.20",
        [
            obj("ConfigMap", "ca", {"service.beta.openshift.io/inject-cabundle": "true"}),
            mounting({"configMap": {"name": "ca", "items": [{"key": "service-ca.crt", "path": "a"}]}}),
        ],
        [],
    ),
    "a subject's namespace": (
        "4.20",
        [binding(account="prometheus-k8s", account_namespace="openshift-monitor")],
        ["warning dangling-reference lamp"],
    ),
    "an operand's account": ("4.20", [binding(account="operand")], []),
    "bindings narrower than a workload": (
        "4.20",
        [account(BOTH), binding(), deployment(BOTH, pod=AS_LAMP)],
        ["warning dangling-reference lamp"],
    ),
    "an extra preview grant": (
        "4.20",
        [account(), binding(), binding(PREVIEW, name="more"), deployment(pod=AS_LAMP)],
        [],
    ),
    "a workload misses its pods": (
        "4.20",
        [deployment(spec={"selector": {"matchLabels": {"app": "other"}}})],
        ["error selector-mismatch lamp-operator"],
    ),
    "a port name": (
        "4.20",
        [
            deployment(),
            obj("Service", "s", spec={"selector": {"app": "lamp"}, "ports": [{"port": 1, "targetPort": "web"}]}),
        ],
        ["warning selector-mismatch s"],
    ),
    "a certificate shows the pod that was meant": (
        "4.20",
        [
            obj(
                "Service",
                "s",
                {"service.beta.openshift.io/serving-cert-secret-name": "tls"},
                spec={"selector": {"app": "other"}, "ports": [{"port": 1}]},
            ),
            mounting({"secret": {"secretName": "tls"}}),
        ],
        ["warning selector-mismatch s"],
    ),
    "a subject in the wrong namespace": (
        "4.20",
        [account(), binding(account_namespace="default")],
        ["warning dangling-reference lamp"],
    ),
    "a key that the CVO does not know": (
        "4.20",
        [account({"release.openshift.io/keep": "true"})],
        ["warning misplaced-metadata lamp"],
    ),
    "an image in one line of JSON": (
        "4.20",
        [obj("ConfigMap", "c", data={"a": '{"x": "quay.io/a/b:1", "y": 1}'})],
        ["warning image-not-in-references c"],
    ),
    "an operand's Service": (
        "4.20",
        [deployment(), obj("Service", "s", spec={"selector": {"app": "operand"}, "ports": [{"port": 1}]})],
        [],
    ),
    "an account after its workload": ("4.20", [deployment(pod=AS_LAMP), account(), STATUS], []),
    "an account after the status": (
        "4.20",
        [deployment(pod=AS_LAMP), STATUS, account()],
        ["error clusteroperator-order lamp"],
    ),
    "a binding after the status": (
        "4.20",
        [account(), deployment(pod=AS_LAMP), STATUS, binding()],
        ["error clusteroperator-order lamp"],
    ),
    "a deleted ClusterOperator": ("4.20", [cluster_operator(GONE, "4.20.0")], ["error delete-conflict lamp"]),
    "colliding tombstones": (
        "4.20",
        [obj("Role", "r", GONE), obj("Role", "r", GONE, api="authorization.openshift.io/v1")],
        ["error delete-conflict r"],
    ),
    "deleted in one profile only": ("4.20", [account(), account(GONE | NO_PROFILE | BOTH)], []),
    "a tombstone is decoded": ("4.20", [obj("ConfigMap", "c", GONE, data={"a": 1})], ["error cvo-panic c"]),
    "the generic path does not panic": (
        "4.20",
        [obj("Secret", "s", data={"a": "not base64"})],
        ["error invalid-field s"],
    ),
    "create-only spares the merge": (
        "4.20",
        [
            deployment(
                {CREATE_ONLY: "True"}, pod={"volumes": [{"name": "v", "projected": {"sources": [{"downwardAPI": {}}]}}]}
            )
        ],
        [],
    ),
    "an RE2 pattern": (
        "4.20",
        [crd(fields={"properties": {"a": {"type": "string", "pattern": r"^\pL+\z"}}}), lamp(spec={"a": "1"})],
        ["error invalid-field desk"],
    ),
    "a default meets required": (
        "4.20",
        [crd(fields={"required": ["a"], "properties": {"a": {"type": "string", "default": "x"}}}), lamp(spec={})],
        [],
    ),
    "a CRD's own pattern": (
        "4.20",
        [crd(fields={"properties": {"a": {"type": "string", "pattern": "(?!x)"}}})],
        ["error invalid-field lamps.lamp.example.com"],
    ),
    "a field of one variant": (
        "4.20",
        [
            crd({FEATURE_SET: "Default"}),
            crd(PREVIEW, {"properties": {"a": {"type": "string"}}}),
            lamp({FEATURE_SET: "Default,TechPreviewNoUpgrade"}, spec={"a": "x", "b": "x"}),
        ],
        ["warning unknown-field desk"],
    ),
    "a version that the CRD lacks": ("4.20", [crd(version="v2"), lamp()], ["error unserved-api desk"]),
    "a version's last release": (
        "4.11",
        [obj("PodDisruptionBudget", "b", api="policy/v1beta1")],
        ["note unserved-api b"],
    ),
    "a version older than our tables": ("4.9", [obj("PodDisruptionBudget", "b", api="policy/v1beta1")], []),
    "a version that is not yet there": (
        "4.15",
        [obj("FlowSchema", "f", namespace="", api="flowcontrol.apiserver.k8s.io/v1")],
        ["error unserved-api f"],
    ),
    "a core kind with no version": (
        "4.20",
        [{k: v for k, v in account().items() if k != "apiVersion"}],
        ["warning unserved-api lamp"],
    ),
    "a fight over a bundle": (
        "4.20",
        [obj("ConfigMap", "c", {"service.beta.openshift.io/inject-cabundle": "true"}, data={"a": "b"})],
        ["warning reconcile-fight c"],
    ),
    "no versions": (
        "4.20",
        [obj("ClusterOperator", "lamp")],
        ["error clusteroperator-status lamp", "note clusteroperator-status lamp"],
    ),
    "a product of groups": ("4.20", [role((["", "apps"], ["pods", "deployments"]))], []),
    "a resource of another group": ("4.20", [role(([""], ["deployments"]))], ["warning suspicious-rbac lamp"]),
    "a versioned group": ("4.20", [role((["apps/v1"], ["deployments"]))], ["warning suspicious-rbac lamp"]),
    "no masters when hosted": ("4.20", [deployment(BOTH, pod=ON_MASTERS)], ["warning unschedulable-pod lamp-operator"]),
    "a host port surges": (
        "4.20",
        [deployment(container={"ports": [{"containerPort": 1, "hostPort": 1}]})],
        ["warning unschedulable-pod lamp-operator"],
    ),
    "unless it is recreated": (
        "4.20",
        [
            deployment(
                container={"ports": [{"containerPort": 1, "hostPort": 1}]}, spec={"strategy": {"type": "Recreate"}}
            )
        ],
        [],
    ),
    "an image in the environment": (
        "4.20",
        [deployment(container={"env": [{"name": "A", "value": "quay.io/a/b:1"}, {"name": "B", "value": IMAGE}]})],
        ["warning image-not-in-references lamp-operator"],
    ),
    "an image in prose": (
        "4.20",
        [obj("ConfigMap", "c", data={"a": "run quay.io/a/b:1 first", "b": "https://quay.io/a"})],
        [],
    ),
    "a placeholder left over": ("4.20", [cluster_operator()], ["error image-not-in-references lamp"]),
}


@pytest.mark.parametrize("name", CASES)
def test_payload(name):
    release, manifests, expected = CASES[name]
    assert sorted(brief(write_payload("p", [namespace(BOTH), *manifests], release))) == sorted(expected)


def alerts(expression):
    rules = [{"alert": "A", "expr": expression}]
    return obj(
        "PrometheusRule", "alerts", namespace="openshift-monitoring", spec={"groups": [{"name": "g", "rules": rules}]}
    )


@pytest.mark.parametrize(
    ("expression", "valid"),
    [
        ('up{job=~"a{b"}', True),
        ('up{job=~"(a"}', False),
        ("rate(up)", False),
        ("(" * 50_000 + "1" + ")" * 50_000, True),
        ("1+" * 1900 + "1", True),
        ("(" * 1900 + "1" + ")" * 1900, True),
    ],
    ids=lambda value: str(value)[:16],
)
def test_promql(expression, valid):
    assert brief(write("m", [alerts(expression)]), "--select", "invalid-promql") == (
        [] if valid else ["error invalid-promql alerts"]
    )


def test_a_job_is_a_barrier_on_install_too():
    job = obj(
        "Job",
        "j",
        namespace="default",
        spec={"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "c", "image": IMAGE}]}}},
    )
    files = {"0000_10_a_user.yaml": account(), "0000_30_c_namespace.yaml": namespace()}
    previous = write_payload("old", files)
    assert brief(write_payload("p", files), "--previous", previous) == []
    assert brief(write_payload("p", {"0000_20_b_job.yaml": job}), "--previous", previous) == [
        "error dependency-order lamp"
    ]


@pytest.mark.parametrize(
    ("notes", "expected"), [({}, []), (CONSOLE, ["warning dependency-order desk"]), (CONSOLE | PREVIEW, [])]
)
def test_a_later_level_that_was_already_there(notes, expected):
    files = {"0000_10_a_1.yaml": namespace(), "0000_10_a_2.yaml": lamp(notes), "0000_30_b_crd.yaml": crd(notes)}
    assert brief(write_payload("p", files), "--previous", write_payload("old", files, "4.19")) == expected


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
    assert brief(write("m", files), "--select", "monitoring") == ([] if granted else ["warning monitoring-not-wired m"])


def test_a_promoted_crd_is_new_to_clusters_that_update():
    def files(notes):
        return {"0000_10_a_1.yaml": namespace(), "0000_10_a_2.yaml": lamp(notes), "0000_30_b_crd.yaml": crd(notes)}

    previous = write_payload("old", files(PREVIEW), "4.19")
    assert brief(write_payload("p", files({})), "--previous", previous) == ["error dependency-order desk"]


def test_a_slip_that_splits_a_component():
    files = {
        name: account(name=f"a{n}", namespace="default")
        for n, name in enumerate(["0000_50_lamp_1.yaml", "0000_50_lamp_2.yaml", "0000_50_lamp-03_a.yaml"])
    }
    assert brief(write_payload("p", files)) == ["warning run-level-filename -"]


SELECTING = {"selector": {"matchLabels": {"app": "lamp"}, "matchExpressions": [{"key": "app", "operator": "Exists"}]}}
BOOTSTRAP = {"release.openshift.io/bootstrap-required": "true"}
# Each is the previous release, its manifests, those of 4.20, and the findings.
UPDATES = {
    "a bootstrap CRD is there on install": ("4.19", [crd()], [lamp(), crd(BOOTSTRAP)], []),
    "a selector": ("4.19", [deployment()], [deployment(spec=SELECTING)], ["error immutable-field lamp-operator"]),
    "a stored version": ("4.19", [crd(version="v1alpha1")], [crd()], ["error immutable-field lamps.lamp.example.com"]),
    "previews take no minor update": ("4.19", [crd(PREVIEW, version="v1alpha1"), account(PREVIEW)], [crd(PREVIEW)], []),
    "but do take patches": ("4.20", [account(PREVIEW)], [], ["warning missing-tombstone lamp"]),
    "a default written out": (
        "4.19",
        [obj("Secret", "s"), deployment()],
        [obj("Secret", "s", type="Opaque"), deployment(container={"imagePullPolicy": "IfNotPresent"})],
        [],
    ),
    "a field that is never updated": (
        "4.19",
        [deployment()],
        [deployment(pod={"hostPID": True})],
        ["warning change-not-applied lamp-operator"],
    ),
    "metadata alone": (
        "4.19",
        [crd(), lamp(spec={})],
        [crd(), lamp(spec={}, labels={"a": "b"})],
        ["warning change-not-applied desk"],
    ),
    "a new capability": ("4.17", [account()], [account({CAPABILITY: "OperatorLifecycleManagerV1"})], []),
    "a tombstone enables one too": (
        "4.19",
        [account()],
        [account(GONE | CONSOLE)],
        ["warning capability-force-enabled lamp"],
    ),
    "covered by its namespace": (
        "4.19",
        [namespace(name="old"), account(namespace="old")],
        [namespace(GONE, "old")],
        [],
    ),
    "a stray namespace is no rename": ("4.19", [obj("ClusterRole", "r", namespace=NS)], [obj("ClusterRole", "r")], []),
    "rights go before the pod": (
        "4.19",
        [account(), binding(), deployment(pod=AS_LAMP)],
        [account(), obj("RoleBinding", "lamp", GONE), deployment(pod=AS_DEFAULT)],
        ["warning delete-order lamp"],
    ),
    "rights go after the pod": (
        "4.19",
        [account(), binding(), deployment(pod=AS_LAMP)],
        [account(), deployment(pod=AS_DEFAULT), obj("RoleBinding", "lamp", GONE)],
        [],
    ),
}


@pytest.mark.parametrize("name", UPDATES)
def test_update(name):
    release, before, after, expected = UPDATES[name]
    previous = write_payload("old", [namespace(), *before], release)
    assert brief(write_payload("new", [namespace(), *after]), "--previous", previous) == expected


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("release-metadata", '{"kind": "cincinnati-metadata-v0", "version": "4.20"}', "semantic version"),
        ("release-metadata", '{"kind": "cincinnati-metadata-v0", "version": "4.20.1"}', "is named"),
        ("release-metadata", "kind: cincinnati-metadata-v0\n", "must be JSON"),
        ("image-references", "Kind: ImageStream\napiVersion: v1\nMetadata: {Name: 4.20.0}\n", "needs apiVersion"),
    ],
)
def test_release_files(name, content, words):
    (finding,) = findings(write_payload("p", {"0000_50_a_1.yaml": namespace(), name: content}))
    assert finding["rule"] == "unloadable" and words in finding["message"]
