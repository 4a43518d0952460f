"""Manifests that the API server refuses for something that no schema shows, each with a part of what we say of it."""

from helpers import IMAGE, NS, crd, deployment, namespace, obj
from samples import policy, service

LEVEL = "pod-security.kubernetes.io/enforce"
PROBE = {"exec": {"command": ["true"]}}
SIDECAR = {"name": "init", "image": IMAGE}
HOOK = {"name": "lamp.example.com", "admissionReviewVersions": ["v1"], "sideEffects": "None"}
URL = {"clientConfig": {"url": "https://lamp.invalid"}}
ITEMS = {"type": "object", "properties": {"name": {"type": "string"}}}
PASTED = obj("ConfigMap", "pasted")
PASTED["metadata"]["resourceVersion"] = "4711"
OWNED = obj("ConfigMap", "owned")
OWNED["metadata"]["ownerReferences"] = [{"apiVersion": "v1", "kind": "Secret", "name": "owner"}]


def field(**schema):
    return crd(fields={"properties": {"colour": schema}})


def rolling(kind, key, **amounts):
    return deployment(spec={key: {"rollingUpdate": amounts}}) | {"kind": kind}


def mounted(**mount):
    return deployment(
        pod={"volumes": [{"name": "v"}]}, container={"volumeMounts": [{"name": "v", "mountPath": "/v", **mount}]}
    )


def budget(**spec):
    return obj("PodDisruptionBudget", "lamp", api="policy/v1", spec=spec)


def priority(name, value):
    return obj("PriorityClass", name, api="scheduling.k8s.io/v1", namespace="", value=value)


def hooks(*webhooks):
    return obj("ValidatingWebhookConfiguration", "lamp", webhooks=list(webhooks))


def converting(**conversion):
    manifest = crd()
    manifest["spec"]["conversion"] = conversion
    return manifest


REFUSED = {
    "may not be set on an object that is to be created": PASTED,
    "uid is required": OWNED,
    "larger than 256 KiB": obj("ConfigMap", "big", {"note": "x" * 300_000}),
    'did you mean "restricted"': namespace(name="a", labels={LEVEL: "restriced"}),
    'must be "latest"': namespace(name="b", labels={f"{LEVEL}-version": "1.30"}),
    "is in binaryData too": obj("ConfigMap", "twice", data={"a": "b"}, binaryData={"a": "Yg=="}),
    "required in a Secret of this type": obj("Secret", "tls", type="kubernetes.io/tls", data={"tls.crt": ""}),
    'may not start with "system-"': priority("system-lamp", 1),
    "must be at most 1000000000": priority("lamp", 2_000_000_000),
    "percentage of at most 100": budget(minAvailable="1"),
    "values is required with this operator": budget(selector={"matchExpressions": [{"key": "a", "operator": "In"}]}),
    "repeats the port 1": service(ports=[{"name": "a", "port": 1}, {"name": "b", "port": 1}]),
    "cannot be NodePort": service(type="NodePort", clusterIP="None"),
    "may not be set when the type is ClusterIP": service(ports=[{"port": 1, "nodePort": 30001}]),
    "externalName is required": service(type="ExternalName"),
    "must be an unquoted number, or a name": service(target="8443"),
    "needs a numbered port": policy("a", egress=[{"ports": [{"port": 9, "endPort": 1}]}]),
    "needs either selectors or an ipBlock": policy("b", egress=[{"to": [{}]}]),
    "with a prefix length": policy("c", egress=[{"to": [{"ipBlock": {"cidr": "192.0.2.1"}}]}]),
    "at least three parts": hooks(HOOK | URL | {"name": "lamp.io"}),
    'repeats "lamp.example.com"': hooks(HOOK | URL, HOOK | URL),
    'must start with "/"': hooks(HOOK | {"clientConfig": {"service": {"name": "a", "namespace": NS, "path": "check"}}}),
    "only with restartPolicy: Always": deployment(pod={"initContainers": [SIDECAR | {"readinessProbe": PROBE}]}),
    "needs a name server": deployment(pod={"dnsPolicy": "None"}),
    "beside hostUsers: false": deployment(pod={"hostUsers": False, "hostPID": True}),
    "cannot be true beside hostPID": deployment(pod={"shareProcessNamespace": True, "hostPID": True}),
    "repeats the host port 1": deployment(container={"ports": [{"containerPort": n, "hostPort": 1} for n in (1, 2)]}),
    "must equal containerPort": deployment(
        pod={"hostNetwork": True}, container={"ports": [{"containerPort": 1, "hostPort": 2}]}
    ),
    "successThreshold must be 1": deployment(container={"livenessProbe": PROBE | {"successThreshold": 2}}),
    "a field that a variable can take": deployment(
        container={"env": [{"name": "A", "valueFrom": {"fieldRef": {"fieldPath": "status.podIp"}}}]}
    ),
    "must be a relative path": mounted(subPath="/etc"),
    "only in a privileged container": mounted(mountPropagation="Bidirectional"),
    "not supported in a Deployment": deployment(pod={"activeDeadlineSeconds": 5}),
    "may not be 0 when maxSurge is 0": rolling("Deployment", "strategy", maxSurge=0, maxUnavailable="0%"),
    "must be a number or a percentage": rolling("Deployment", "strategy", maxSurge="1"),
    "needs maxUnavailable: 0": rolling("DaemonSet", "updateStrategy", maxSurge=1),
    "must have five fields": obj(
        "CronJob",
        "lamp",
        spec={
            "schedule": "0 0 * * * *",
            "jobTemplate": {"spec": {"template": {"spec": {"restartPolicy": "Never", "containers": [SIDECAR]}}}},
        },
    ),
    'default is "pink", not one of': field(type="string", enum=["amber"], default="pink"),
    "default must be an integer": field(type="integer", default="1"),
    "is a field that the schema lacks": field(**ITEMS, default={"nmae": "a"}),
    "uniqueItems may not be used": field(type="array", items={"type": "string"}, uniqueItems=True),
    "$ref may not be used": field(type="object", **{"$ref": "#/a"}),
    "may not stand beside properties": field(**ITEMS, additionalProperties=False),
    "must be true or absent": field(type="object", **{"x-kubernetes-preserve-unknown-fields": False}),
    "may not be set inside oneOf": field(type="string", oneOf=[{"description": "warm", "enum": ["amber"]}]),
    "on an array": field(type="string", **{"x-kubernetes-list-type": "set"}),
    "only if its objects are atomic": field(type="array", items=ITEMS, **{"x-kubernetes-list-type": "set"}),
    "list-map-keys is required": field(type="array", items=ITEMS, **{"x-kubernetes-list-type": "map"}),
    "needs x-kubernetes-list-type: map": field(type="array", items=ITEMS, **{"x-kubernetes-list-map-keys": ["name"]}),
    "required or has a default": field(
        type="array", items=ITEMS, **{"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
    ),
    "on an object": field(type="string", **{"x-kubernetes-map-type": "atomic"}),
    "exactly when it has a webhook": converting(strategy="Webhook"),
    "conversionReviewVersions is required": converting(strategy="Webhook", webhook=URL),
}
