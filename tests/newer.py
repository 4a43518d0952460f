"""Inputs that say something about a release which is newer than the data."""

from helpers import BOTH, CAPABILITY, FEATURE_SET, obj

NEWER = "9.1"
LIGHTING = {CAPABILITY: "Lighting"}
PREVIEW = {FEATURE_SET: "TechPreviewNoUpgrade"}
VENDOR = "vendor/github.com/openshift/api/"
TYPES, FEATURES = VENDOR + "config/v1/types_cluster_version.go", VENDOR + "features/features.go"


def requirement(capability, required):
    enabled = "in self.spec.capabilities.additionalEnabledCapabilities"
    rule = f"'{capability}' {enabled} ? '{required}' {enabled} : true"
    return f"!has(self.spec.capabilities) || ({rule})"


def cluster_versions(capabilities, notes=None, rule=None):
    """A variant of the ClusterVersion CRD."""
    names = {"type": "array", "maxItems": 9, "items": {"type": "string", "enum": capabilities}}
    schema = names
    for field in ("additionalEnabledCapabilities", "capabilities", "spec"):
        schema = {"type": "object", "properties": {field: schema}, "required": [field]}
    if rule:
        schema["x-kubernetes-validations"] = [{"rule": rule}]
    spec = {
        "group": "config.openshift.io",
        "scope": "Cluster",
        "names": {"kind": "ClusterVersion", "plural": "clusterversions"},
        "versions": [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}],
    }
    return obj("CustomResourceDefinition", "clusterversions.config.openshift.io", BOTH | (notes or {}), spec=spec)


def go_capabilities(*names, markers=()):
    comments = "".join(f"// +openshift:validation:{marker}\n" for marker in markers)
    constants = "".join(f'\tThe{name} ClusterVersionCapability = "{name}"\n' for name in names)
    return f"package v1\n\n{comments}type ClusterVersionCapability string\n\nconst (\n{constants})\n"


def go_gates(**calls):
    declarations = (
        f'\tGate{name} = newFeatureGate("{name}").\n\t\tcontactPerson("someone").\n\t\t{call}\n\t\tmustRegister()\n'
        for name, call in calls.items()
    )
    return f"package features\n\nvar (\n{''.join(declarations)})\n"


def openapi(**more):
    """A cluster's document, with a new field of ServiceAccounts, a new kind, and a custom resource."""
    kind = "x-kubernetes-group-version-kind"
    beacon = {"group": "beacons.k8s.io", "version": "v1", "kind": "Beacon"}
    wick = {"$ref": "#/definitions/io.k8s.api.core.v1.Wick"}
    strings = {name: {"type": "string"} for name in ("apiVersion", "kind")}
    metadata = {"metadata": {"$ref": "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}}
    definitions = {
        "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta": {"type": "object", "properties": {}},
        "io.k8s.api.core.v1.Wick": {"type": "object", "properties": {"length": {"type": "integer"}}},
        "io.k8s.api.core.v1.ServiceAccount": {"type": "object", "properties": {"wick": wick}},
        "io.k8s.api.beacons.v1.Beacon": {"type": "object", "properties": strings | metadata, kind: [beacon]},
        "com.example.v1.Secretive": {"type": "object", kind: [{"group": "example.com", "version": "v1", "kind": "S"}]},
    }
    paths = {"/apis/beacons.k8s.io/v1/beacons": {"post": {kind: beacon}}}
    return {"swagger": "2.0", "definitions": definitions | more, "paths": paths}
