"""Annotations and manifests that several test files share."""

import json

from helpers import (
    CAPABILITY,
    FEATURE_SET,
    INCLUDE,
    NS,
    STANDALONE,
    cluster_operator,
    deployment,
    namespace,
    obj,
    write,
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


ACCOUNTS = {f"1{n}.yaml": obj("ServiceAccount", f"account-{n}") for n in range(4)}
OPERATOR = {"00.yaml": namespace(), **ACCOUNTS}
BROKEN = [namespace(CONSOLE), account()]
UNGATED_SECRETS = {"00.yaml": namespace(CONSOLE), "10.yaml": [obj("Secret", "one"), obj("Secret", "two")]}
ENTRY = {"group": "", "kind": "ConfigMap", "namespace": NS, "name": "settings", "unmanaged": True}


def overriding(*entries):
    """The flags for a file of overrides, each of which changes some fields of ENTRY; None takes a field out."""
    listed = [{key: value for key, value in (ENTRY | entry).items() if value is not None} for entry in entries]
    return "--overrides", write(".", {"overrides.json": json.dumps(listed)}) / "overrides.json"


def rule_group(*rules, **more):
    groups = [{"name": "lamp", "rules": list(rules)}]
    return obj("PrometheusRule", "alerts", spec={"groups": groups}, **{"namespace": "openshift-monitoring"} | more)
