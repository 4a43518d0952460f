"""Annotations and manifests that several test files share."""

import json
import shutil

from helpers import (
    BOTH,
    CAPABILITY,
    FEATURE_SET,
    IMAGE,
    INCLUDE,
    NS,
    STANDALONE,
    cluster_operator,
    coded,
    crd,
    deployment,
    findings,
    in_component,
    in_payload,
    in_update,
    namespace,
    obj,
    with_operands,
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


ACCOUNTS = {f"1{n}.yaml": obj("ServiceAccount", f"account-{n}") for n in range(4)}
OPERATOR = {"00.yaml": namespace(), **ACCOUNTS}
BROKEN = [namespace(CONSOLE), account()]
UNGATED_SECRETS = {
    "00.yaml": namespace(CONSOLE),
    "10.yaml": [obj("Secret", name, type="Opaque") for name in ("one", "two")],
}
ENTRY = {"group": "", "kind": "ConfigMap", "namespace": NS, "name": "settings", "unmanaged": True}


def overriding(*entries):
    """The flags for a file of overrides, each of which changes some fields of ENTRY; None takes a field out."""
    listed = [{key: value for key, value in (ENTRY | entry).items() if value is not None} for entry in entries]
    return "--overrides", write(".", {"overrides.json": json.dumps(listed)}) / "overrides.json"


def rule_group(*rules, **more):
    groups = [{"name": "lamp", "rules": list(rules)}]
    return obj("PrometheusRule", "alerts", spec={"groups": groups}, **{"namespace": "openshift-monitoring"} | more)


WRITES_STATUS = {
    "apiGroups": ["config.openshift.io"],
    "resources": ["clusteroperators", "clusteroperators/status"],
    "verbs": ["get", "update"],
}


def cluster_binding(notes=None, role="lamp", name="lamp", subject=None):
    subjects = [subject or {"kind": "ServiceAccount", "name": "lamp", "namespace": NS}]
    return obj("ClusterRoleBinding", name, notes, roleRef={"kind": "ClusterRole", "name": role}, subjects=subjects)


def operator(notes=None, *, pod=None, container=None, scc=None, version="4.20.0", **more):
    """The Deployment that reports STATUS."""
    told = {"env": [{"name": "RELEASE_VERSION", "value": version}]}
    manifest = deployment(notes, pod=AS_LAMP | (pod or {}), container=told | (container or {}), **more)
    if scc:
        manifest["spec"]["template"]["metadata"]["annotations"] = {"openshift.io/required-scc": scc}
    return manifest


def working(*extra, **parts):
    """The manifests of an operator that comes up. A keyword replaces one part, or with None takes it out."""
    usual = {
        "namespace": namespace({"openshift.io/node-selector": ""}),
        "account": account(),
        "role": obj("ClusterRole", "lamp", rules=[WRITES_STATUS]),
        "binding": cluster_binding(),
        "extra": list(extra) or None,
        "operator": operator(),
        "status": STATUS,
        "last": None,
    }
    return [part for part in (usual | parts).values() if part]


def chained(*extra, flags=(), release="4.20", **parts):
    """The findings on a payload with that operator."""
    shutil.rmtree("p", ignore_errors=True)
    return coded(write_payload("p", working(*extra, **parts), release), *flags)


def policy(name, notes=None, types=("Egress",), selector=None, **rules):
    return obj("NetworkPolicy", name, notes, spec={"podSelector": selector or {}, "policyTypes": list(types), **rules})


def service(notes=None, name="metrics", target="web", **more):
    spec = {"selector": {"app": "lamp"}, "ports": [{"name": "https", "port": 443, "targetPort": target}]}
    return obj("Service", name, notes, labels={"app": "lamp"}, spec=spec | more)


def monitor(**endpoint):
    spec = {"selector": {"matchLabels": {"app": "lamp"}}, "endpoints": [{"port": "https", **endpoint}]}
    return obj("ServiceMonitor", "lamp", spec=spec)


WEB = {"ports": [{"name": "web", "containerPort": 8443}]}


def by_rule(rule, *manifests, release="4.20"):
    """The findings of one rule, opt-in branches included, on a payload of these manifests."""
    return in_payload(manifests, release, "--select", rule)


def alerting(expr, **more):
    return rule_group({"alert": "Dark", "expr": expr, **more})


def credentials(kind="AWSProviderSpec", accounts=("lamp",), **provider):
    spec = {"secretRef": {"name": "cloud", "namespace": NS}, "providerSpec": {"kind": kind, **provider}}
    return obj("CredentialsRequest", "lamp", spec=spec | ({"serviceAccountNames": list(accounts)} if accounts else {}))


def job(notes=None, kind="Job", image=IMAGE, **spec):
    template = {"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "dust", "image": image}]}}}
    body = template if kind == "Job" else {"schedule": "0 * * * *", "jobTemplate": {"spec": template}}
    return obj(kind, "dust", notes, spec=body | spec)


ADMISSION = "admissionregistration.k8s.io/v1"
INJECTED = {"service.beta.openshift.io/inject-cabundle": "true"}


def matching(resource="configmaps", **more):
    """A rule of a policy or a webhook."""
    return {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["*"], "resources": [resource]} | more


def admission_policy(expression="true", notes=None, constraints=None, **spec):
    constraints = {"resourceRules": [matching()]} | (constraints or {})
    spec = {"matchConstraints": constraints, "validations": [{"expression": expression}]} | spec
    return obj("ValidatingAdmissionPolicy", "guard", notes, api=ADMISSION, spec=spec)


def policy_binding(notes=None, **spec):
    spec = {"policyName": "guard", "validationActions": ["Deny"]} | spec
    return obj("ValidatingAdmissionPolicyBinding", "guard", notes, api=ADMISSION, spec=spec)


def webhook(notes=INJECTED, calls="metrics", client=None, **more):
    client = {"service": {"name": calls, "namespace": NS}} | (client or {})
    hook = {"name": "check.lamp.example.com", "clientConfig": client, "rules": [matching()]}
    hook |= {"sideEffects": "None", "admissionReviewVersions": ["v1"]} | more
    return obj("ValidatingWebhookConfiguration", "guard", notes, webhooks=[hook])


def ruled(*rules, notes=None, **schema):
    """A CRD whose spec has two integers and some CEL rules."""
    entries = [{"rule": rule} if isinstance(rule, str) else rule for rule in rules]
    fields = {"low": {"type": "integer"}, "high": {"type": "integer"}}
    return crd(notes, {"properties": fields, "x-kubernetes-validations": entries} | schema)


def broken(kind, name="lamp"):
    """The text of a file that does not load, and seems to hold an object."""
    return f"kind: {kind}\nmetadata: {{name: {name}, namespace: [\n"


def chained_alone(rule, *extra, **parts):
    return chained(*extra, flags=("--select", rule), **parts)


def in_component_alone(rule, *manifests, release="4.20"):
    return in_component(manifests, "--select", rule, "--release", release)


def with_operands_alone(rule, *operands, manifests=None):
    return with_operands(operands, "--select", rule, manifests=manifests)


def in_update_alone(rule, before, after, previous="4.19"):
    return [finding for finding in in_update(before, after, previous) if f" {rule}[" in finding]


def relabelled(workload, **labels):
    """A workload whose pods have other labels."""
    workload["spec"]["selector"]["matchLabels"] = workload["spec"]["template"]["metadata"]["labels"] = labels
    return workload


HOSTED_ONLY = NO_PROFILE | BOTH


def said(rule, key="message", where="p"):
    """One field of each finding of a rule, on the input that was last written."""
    flags = () if where == "p" else ("--release", "4.20")
    return [finding[key] for finding in findings(where, "--select", rule, *flags)]
