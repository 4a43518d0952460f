"""Objects that leave as much as they can to the API server."""

from helpers import IMAGE, NS, deployment, obj

PINNED = f"{IMAGE}@sha256:{'0' * 64}"
POD = {"spec": {"restartPolicy": "Never", "containers": [{"name": "lamp", "image": PINNED}]}}
HOOK = {
    "name": "lamp.example.com",
    "admissionReviewVersions": ["v1"],
    "sideEffects": "None",
    "clientConfig": {"service": {"name": "lamp", "namespace": NS}},
    "rules": [{"operations": ["CREATE"], "apiGroups": [""], "apiVersions": ["v1"], "resources": ["pods"]}],
}
FIELD = {"fieldRef": {"fieldPath": "metadata.name"}}
VOLUMES = [
    {"name": "plain"},
    {"name": "host", "hostPath": {"path": "/var"}},
    {"name": "down", "downwardAPI": {"items": [{"path": "name", **FIELD}]}},
    {"name": "token", "projected": {"sources": [{"serviceAccountToken": {"path": "token"}}]}},
]
CONTAINER = {
    "image": PINNED,
    "stdin": False,
    "args": [],
    "ports": [{"name": "web", "containerPort": 1, "hostPort": 0}],
    "livenessProbe": {"httpGet": {"port": 1}, "initialDelaySeconds": 0},
    "env": [{"name": "A", "value": ""}, {"name": "B", "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu"}}}],
}
LIMITED = {"type": "Limited", "limited": {"limitResponse": {"type": "Queue", "queuing": {}}}}
SET = deployment(container={"image": PINNED}) | {"kind": "StatefulSet"}
# Kinds and fields that the payload has few or none of, each with as much left out as the server allows.
SPARSE = [
    deployment(pod={"volumes": VOLUMES, "serviceAccount": "lamp", "hostPID": False}, container=CONTAINER),
    deployment(container={"image": PINNED}) | {"kind": "DaemonSet"},
    SET,
    obj("Job", "lamp", spec={"template": POD}),
    obj("CronJob", "lamp", spec={"schedule": "@daily", "jobTemplate": {"spec": {"template": POD}}}),
    obj("Job", "lamps", spec={"template": POD, "parallelism": 2, "completions": 4}),
    obj("Secret", "plain", stringData={"a": "b"}),
    obj("Secret", "fixed", data={"a": "Yg==", "c": "ZA=="}, immutable=True),
    obj("ConfigMap", "fixed", data={"a": "b"}, binaryData={"c": "ZA=="}, immutable=True),
    obj("Service", "headless", spec={"clusterIP": "None", "ports": [{"port": 1}]}),
    obj("NetworkPolicy", "lamp", spec={"ingress": [], "egress": [{"ports": [{"port": 1}]}]}),
    obj("PodDisruptionBudget", "lamp", api="policy/v1", spec={"maxUnavailable": 0, "selector": {}}),
    obj("PriorityClass", "lamp", api="scheduling.k8s.io/v1", namespace="", value=1, globalDefault=False),
    obj("StorageClass", "lamp", api="storage.k8s.io/v1", namespace="", provisioner="lamp", parameters={"a": "b"}),
    obj("CSIDriver", "lamp", api="storage.k8s.io/v1", namespace="", spec={"attachRequired": False}),
    obj("RuntimeClass", "lamp", api="node.k8s.io/v1", namespace="", handler="lamp"),
    obj("IngressClass", "lamp", api="networking.k8s.io/v1", namespace="", spec={"controller": "example.com/lamp"}),
    obj("PriorityLevelConfiguration", "lamp", api="flowcontrol.apiserver.k8s.io/v1", namespace="", spec=LIMITED),
    obj("MutatingWebhookConfiguration", "lamp", webhooks=[HOOK]),
    obj("ValidatingWebhookConfiguration", "lamp", webhooks=[HOOK]),
]  # fmt: skip
