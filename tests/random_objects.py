"""Seeded objects of built-in kinds, with fields that the API server may default, drop or spell otherwise."""

import copy

from helpers import IMAGE, deployment, obj
from sparse import POD, SPARSE

PORTS = [{"port": 1}]
SCALED = {"scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "lamp"}, "maxReplicas": 3}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1024Mi"}}}
AMOUNTS = {"requests": {"cpu": 0.5, "memory": "50Mi"}, "limits": {"cpu": 1, "memory": "1024Mi"}}
PORT = {"ports": [{"containerPort": 1}]}
# Objects to which the server adds more than plain defaults.
OBJECTS = [
    *(body for body in SPARSE if "Webhook" not in body["kind"]),
    obj("Namespace", "lamp"),
    obj("Namespace", "lamp", labels={"app": "lamp"}),
    obj("ServiceAccount", "lamp"),
    obj("ClusterRole", "lamp", namespace="stray"),
    obj("Role", "lamp", rules=[{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]),
    obj("RoleBinding", "lamp", roleRef={"kind": "Role", "name": "lamp"}, subjects=[{"kind": "User", "name": "lamp"}]),
    obj("ConfigMap", "lamp", labels={"app": "lamp", "tier": "old"}, data={"a": "b", "c": ""}),
    obj("Service", "lamp", spec={"ports": PORTS, "selector": {"app": "lamp"}}),
    obj("Service", "lamp", spec={"ports": PORTS, "type": "LoadBalancer", "sessionAffinity": "ClientIP"}),
    obj("Service", "lamp", spec={"type": "ExternalName", "externalName": "lamp.example.com"}),
    obj("Pod", "lamp", **POD),
    obj("PersistentVolumeClaim", "lamp", spec=CLAIM),
    obj("LimitRange", "lamp", spec={"limits": [{"type": "Container", "max": {"cpu": "2000m"}}]}),
    obj("ResourceQuota", "lamp", spec={"hard": {"pods": "1000"}}),
    obj("HorizontalPodAutoscaler", "lamp", api="autoscaling/v2", spec=SCALED),
    deployment(container={"image": f"{IMAGE}:latest", "resources": AMOUNTS}, labels={"app": "lamp"}),
    deployment(container={"imagePullPolicy": "Never", "securityContext": {"capabilities": {"drop": ["ALL"]}}}),
    deployment(container=PORT, pod={"hostNetwork": True, "tolerations": [{"operator": "Exists"}]}),
    deployment(container=PORT, pod={"hostNetwork": True}) | {"kind": "DaemonSet"},
    deployment(spec={"volumeClaimTemplates": [{"metadata": {"name": "a"}, "spec": CLAIM}]}) | {"kind": "StatefulSet"},
]
VALUES = {
    "string": ["", "lamp", "1000m"],
    "boolean": [True, False],
    "integer": [0, 1],
    "array": [[], ["lamp"], [{}], [{"name": "lamp"}]],
    "object": [{}, {"lamp": "1"}],
}
# A volume of the type `image` is dropped whole while its feature gate is off, which we do not allow for.
LEFT_ALONE = ("apiVersion", "kind", "metadata", "status", "name", "namespace", "deletionTimestamp", "image")


def structs(value, schema):
    """Each mapping of an object that is a Go struct, with its fields."""
    if isinstance(value, list):
        for item in value:
            yield from structs(item, schema.get("items", {}))
    elif isinstance(value, dict) and "properties" in schema:
        yield value, schema["properties"]
        for key, item in value.items():
            yield from structs(item, schema["properties"].get(key, {}))


def varied(body, schema, rng):
    """A copy in which one field is set, emptied or taken out. The server may well refuse it."""
    body = copy.deepcopy(body)
    fields = [(struct, *field) for struct, fields in structs(body, schema) for field in fields.items()]
    struct, name, field = rng.choice([one for one in fields if one[1] not in LEFT_ALONE])
    if name == "annotations":
        struct[name] = struct.get(name, {}) | {"lamp": str(rng.randrange(9))}
    elif name in struct and rng.random() < 0.4:
        del struct[name]
    else:
        kind = field.get("type") if isinstance(field.get("type"), str) else rng.choice(["string", "integer"])
        struct[name] = copy.deepcopy(rng.choice([*field.get("enum", ()), *VALUES[kind], None]))
    return body
