"""The rule `deprecated-name`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint import WORKLOADS, Code, Field, Finding, Manifest, Payload, grouped, rule
from payload_lint.model.schema.kinds import maturity

CODES = {
    "api-version": Code(
        "The release has a later version of the kind, or its CRD marks this one.",
        effect="a later release will stop serving it",
    ),
    "node-label": Code(
        "A pod selects nodes by a deprecated label.", effect="the nodes of a later release may lack the label"
    ),
    "annotation": Code(
        "An object or a pod has a deprecated annotation.", effect="a later release will stop reading it"
    ),
    "pod-field": Code("A pod has a deprecated field.", effect="the API server will answer with a warning"),
}


@rule("deprecated-name", "note", default=False, codes=CODES, origins=("payload", "operand"))
def deprecated_name(payload: Payload) -> Iterator[Finding]:
    """An API version, a label, an annotation or a field that has a successor.

    The API server answers each use with a warning, which OpenShift's tests count, and a later release removes the name.

    ```diff
     # manifests/02_pod.yaml
     apiVersion: v1
     kind: Pod
     metadata: {name: lamp, namespace: default}
     spec:
    -  nodeSelector: {beta.kubernetes.io/os: linux}
    +  nodeSelector: {kubernetes.io/os: linux}
       containers:
       - name: operator
         image: example.com/lamp
    ```
    """
    entries = grouped(payload.release.entries("conventions/deprecated"), lambda entry: entry["at"])
    for manifest in payload.live:
        if successor := _later_version(manifest, payload):
            message = f"{manifest} uses the deprecated {manifest.api_version}"
            yield Finding(manifest["apiVersion"], message, code="api-version", remedy=f"use {successor}")
        for code, name, at in _names(manifest):
            for entry in entries[code]:
                if any(fnmatchcase(name, pattern) for pattern in entry["names"]):
                    message = f"{manifest} uses the deprecated {name}"
                    yield Finding(at, message, code=code, remedy=f"use {entry['instead']}", fingerprint=name)


def _later_version(manifest: Manifest, payload: Payload) -> str | None:
    kind = payload.kinds.of(manifest)
    if (
        not kind
        or manifest.version not in kind.versions
        or payload.release.has_removed(manifest.api_version, manifest.kind)
    ):
        return None  # unserved-api reports it
    latest = max(kind.versions, key=maturity)
    marked = any(
        v["deprecated"] for crd in kind.crds for v in crd["spec"]["versions"] if v["name"].text == manifest.version
    )
    exact = payload.kinds.table.version == payload.release.kubernetes
    superseded = exact and not kind.crds and not manifest.version[1:].isdigit()
    return f"{manifest.group}/{latest}" if latest != manifest.version and (marked or superseded) else None


def _names(manifest: Manifest) -> Iterator[tuple[str, str, Field]]:
    yield from (("annotation", key, at) for key, at in manifest.metadata["annotations"].items())
    if manifest.is_a(*WORKLOADS):
        pod = manifest.pod
        if manifest.kind != "Pod":
            yield from (("annotation", key, at) for key, at in manifest.template["metadata"]["annotations"].items())
        yield from (("pod-field", key, at) for key, at in pod.items())
        yield from (("node-label", key, at) for key, at in pod["nodeSelector"].items())
        yield from (
            ("node-label", at.text, at) for at in pod["affinity"].strings() if at.path[-1] in ("key", "topologyKey")
        )
