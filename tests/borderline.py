"""Manifests on either side of a check of the API server, each a small step from the other side."""

from helpers import NS, RBAC, binding, crd, deployment, namespace, obj
from refused import HOOK, ITEMS, LEVEL, URL, budget, converting, field, hooks, mounted, priority
from samples import admission_policy, cluster_binding, job, policy, service

LIST, KEYS, OPEN = "x-kubernetes-list-type", "x-kubernetes-list-map-keys", "x-kubernetes-preserve-unknown-fields"
EITHER, MAP = {"x-kubernetes-int-or-string": True}, "x-kubernetes-map-type"
TEXT = {"type": "string"}
TOKEN = "kubernetes.io/service-account-token"
GROUP = {"kind": "Group", "name": "system:Lamp Users", "apiGroup": RBAC}
ACCOUNT = {"kind": "ServiceAccount", "name": "lamp", "namespace": NS}


def keyed(items):
    return field(type="array", items=items, **{LIST: "map", KEYS: ["name"]})


def column(path):
    manifest = crd()
    manifest["spec"]["versions"][0]["additionalPrinterColumns"] = [{"name": "A", "type": "string", "jsonPath": path}]
    return manifest


def in_reserved_group(notes):
    manifest = crd(notes)
    manifest["metadata"]["name"], manifest["spec"]["group"] = "lamps.lamp.k8s.io", "lamp.k8s.io"
    return manifest


def term(operator, **more):
    return budget(selector={"matchExpressions": [{"key": "a", "operator": operator, **more}]})


def for_urls(**more):
    return obj("ClusterRole", "lamp", rules=[{"nonResourceURLs": ["/metrics"], "verbs": ["get"], **more}])


def two_ports(**second):
    return service(ports=[{"name": "a", "port": 1}, {"name": "b", "port": 1, **second}])


def host_ports(**second):
    return deployment(
        container={"ports": [{"containerPort": 1, "hostPort": 1}, {"containerPort": 2, "hostPort": 1, **second}]}
    )


def privileged(manifest):
    manifest["spec"]["template"]["spec"]["containers"][0]["securityContext"] = {"privileged": True}
    return manifest


def tolerating(effect):
    return deployment(pod={"tolerations": [{"operator": "Exists", "effect": effect, "tolerationSeconds": 1}]})


def contained(**container):
    return deployment(container=container)


def secured(**context):
    return contained(securityContext=context)


def asking(request, limit):
    return contained(resources={"requests": {"cpu": request}, "limits": {"cpu": limit} if limit else {}})


def daemons(kind="RollingUpdate", **amounts):
    strategy = {"type": kind, "rollingUpdate": amounts}
    return deployment(spec={"updateStrategy": strategy}) | {"kind": "DaemonSet"}


def flowing(**rule):
    rule = {"verbs": ["*"], "apiGroups": [""], "resources": ["pods"], "clusterScope": True} | rule
    rules = [{"subjects": [{"kind": "Group", "group": {"name": "a"}}], "resourceRules": [rule]}]
    spec = {"priorityLevelConfiguration": {"name": "global-default"}, "rules": rules}
    return obj("FlowSchema", "lamp", api="flowcontrol.apiserver.k8s.io/v1", namespace="", spec=spec)


def shortened_to(name):
    manifest = crd()
    manifest["spec"]["names"]["shortNames"] = [name]
    return manifest


def ranged(last):
    return policy("range", egress=[{"ports": [{"port": 80, "endPort": last}]}])


TAKEN = [
    column(".spec"),
    in_reserved_group({"api-approved.kubernetes.io": "unapproved, an example"}),
    converting(strategy="Webhook", webhook=URL | {"conversionReviewVersions": ["v1"]}),
    field(**EITHER),
    field(**EITHER, anyOf=[{"type": "integer"}, TEXT]),
    field(**{OPEN: True}),
    field(type="object", additionalProperties=TEXT),
    field(**ITEMS, additionalProperties=True),
    field(type="array", items=ITEMS | {MAP: "atomic"}, **{LIST: "set"}),
    keyed(ITEMS | {"required": ["name"]}),
    keyed({"type": "object", "properties": {"name": TEXT | {"default": "a"}}}),
    obj("ClusterRole", "system:Lamp Reader"),
    term("In", values=["b"]),
    term("Exists"),
    service(ports=[], clusterIP="None"),
    service(ports=[], type="ExternalName", externalName="lamp.example.com"),
    service(type="NodePort", ports=[{"port": 1, "nodePort": 30001}]),
    two_ports(protocol="UDP"),
    policy("a", egress=[{"ports": [{"port": 1, "endPort": 9}], "to": [{"ipBlock": {"cidr": "192.0.2.0/24"}}]}]),
    hooks(HOOK | {"clientConfig": {"service": {"name": "a", "namespace": NS, "path": "/check"}}}),
    obj("Secret", "tls", type="kubernetes.io/tls", stringData={"tls.crt": "", "tls.key": ""}),
    obj("Secret", "token", {"kubernetes.io/service-account.name": "lamp"}, type=TOKEN),
    budget(minAvailable=1),
    budget(minAvailable="100%"),
    priority("lamp", 1_000_000_000),
    namespace(name="a", labels={LEVEL: "baseline", f"{LEVEL}-version": "v1.30"}),
    for_urls(),
    cluster_binding(subject=GROUP),
    binding() | {"roleRef": {"kind": "Role", "name": "lamp"}, "subjects": [{"kind": "ServiceAccount", "name": "a"}]},
    deployment(pod={"dnsPolicy": "None", "dnsConfig": {"nameservers": ["192.0.2.1"]}}),
    deployment(pod={"shareProcessNamespace": True}),
    privileged(mounted(mountPropagation="Bidirectional")),
    tolerating("NoExecute"),
    deployment(container={"ports": [{"containerPort": 1, "hostPort": 2}]}),
    namespace(name="a" * 63),
    obj("ConfigMap", "a" * 253),
    obj("ConfigMap", "full", data={"a": "a" * (1 << 20)}),
    obj("ConfigMap", "levels", labels={LEVEL: "any"}),
    obj("ClusterRole", "Lamp:Reader"),
    service(target="a" * 15),
    ranged(80),
    flowing(verbs=["get", "list"]),
    flowing(clusterScope=False, namespaces=["*"]),
    shortened_to("lm"),
    hooks(HOOK | URL | {"admissionReviewVersions": ["v2", "v1beta1"]}),
    asking("1", "1000m"),
    asking("1", None),
    secured(privileged=True),
    secured(allowPrivilegeEscalation=False),
    secured(capabilities={"add": ["CAP_SYS_ADMIN"]}),
    contained(readinessProbe={"exec": {"command": ["true"]}, "successThreshold": 2}),
    contained(env=[{"name": "A", "valueFrom": {"secretKeyRef": {"name": "a", "key": "b"}}}]),
    deployment(pod={"hostPID": True}),
    deployment(pod={"hostNetwork": True}, container={"ports": [{"containerPort": 80, "hostPort": 80}]}),
    deployment(spec={"strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": 0}}}),
    deployment(spec={"minReadySeconds": 599}),
    daemons(maxUnavailable=1),
    daemons(maxUnavailable=1, maxSurge=0),
    daemons("OnDelete", maxSurge=1),
    field(type="array", items=TEXT, **{KEYS: []}),
    field(**EITHER, anyOf=[{"type": "integer"}, TEXT]),
]
NOT_TAKEN = [
    column("spec"),
    in_reserved_group({}),
    field(type="text", **EITHER),
    field(**ITEMS, additionalProperties=TEXT),
    field(type="object", **{MAP: "whole"}),
    field(type="array", items=TEXT, **{LIST: "bag"}),
    keyed({"type": "object", "required": ["name"], "properties": {"name": ITEMS}}),
    keyed({"type": "object", "required": ["name"]}),
    namespace(name="Lamp"),
    namespace(name="a" * 64),
    obj("ConfigMap", "Lamp"),
    obj("ConfigMap", "a" * 254),
    obj("ConfigMap", "lamp", {"colour-": ""}),
    obj("ClusterRole", "a/b"),
    obj("ClusterRole", "a%b"),
    term("Exists", values=["b"]),
    two_ports(protocol="TCP"),
    service(target="Web"),
    service(target="a" * 16),
    policy("a", egress=[{"ports": [{"port": "web", "endPort": 9}]}]),
    hooks(HOOK | URL | {"name": "Lamp.example.com"}),
    obj("Secret", "token", type=TOKEN),
    budget(minAvailable="101%"),
    for_urls(apiGroups=[""]),
    for_urls(resources=["pods"]),
    cluster_binding(subject=ACCOUNT | {"apiGroup": RBAC}),
    cluster_binding(subject=GROUP | {"apiGroup": "user.openshift.io"}),
    mounted(subPath="a/../b"),
    tolerating("NoSchedule"),
    host_ports(protocol="TCP"),
    job(kind="CronJob", schedule="1-2-3 * * * *"),
    obj("ConfigMap", "Capital"),
    obj("ConfigMap", "key", {"a b": "c"}),
    ranged(79),
    flowing(verbs=["*", "get"]),
    flowing(clusterScope=False),
    shortened_to("LM"),
    hooks(HOOK | URL | {"admissionReviewVersions": ["v2"]}),
    asking("1001m", "1"),
    deployment(spec={"minReadySeconds": 600}),
    daemons(maxUnavailable=0),
    for_urls(resourceNames=["a"]),
    field(description="It has no type."),
    field(**EITHER, anyOf=[{"type": "integer"}, {"type": "boolean"}]),
    admission_policy(variables=[{"name": "", "expression": "1"}]),
]
