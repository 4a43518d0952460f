"""The rule `misplaced-metadata`."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from payload_lint import WORKLOADS, Code, Field, Finding, Fix, Manifest, Move, Payload, Release, keys, near_miss, rule
from payload_lint.model.manifest.answers import NO
from payload_lint.model.staleness import KEEP_IF_NEW

Home = Literal["annotation", "label", "pod annotation", "pod label"]

ANNOTATIONS = (
    keys.CAPABILITY, keys.FEATURE_SET, keys.FEATURE_GATE, keys.MAJOR_VERSION, keys.DELETE, keys.CREATE_ONLY,
    keys.BOOTSTRAP_REQUIRED, keys.VERIFICATION, keys.INJECT_PROXY, keys.INJECT_TLS, *keys.INJECT_SERVICE_CA,
    *keys.SERVING_CERT, keys.NODE_SELECTOR, "workload.openshift.io/allowed",
)  # fmt: skip
LABELS = (
    keys.INJECT_TRUSTED_CA, keys.CLUSTER_MONITORING, keys.RUN_LEVEL,
    *(f"pod-security.kubernetes.io/{mode}" for mode in ("enforce", "audit", "warn")),
    *(f"rbac.authorization.k8s.io/aggregate-to-{role}" for role in ("admin", "edit", "view", "cluster-reader")),
)  # fmt: skip
_FOR_THE_CVO = (keys.CVO_PREFIX, keys.INCLUDE, keys.EXCLUDE, keys.CAPABILITY)
POD_ANNOTATIONS = (keys.REQUIRED_SCC, keys.WORKLOAD_PARTITION)
_PLACES = {
    "annotation": "an annotation of the object",
    "label": "a label of the object",
    "pod annotation": "an annotation of the pod template",
    "pod label": "a label of the pod template",
}
CODES = {
    "misspelt": Code("The key is nearly a known one."),
    "misplaced": Code("It is a label where an annotation is read, or the like."),
    "unknown-key": Code(
        "The CVO knows no such `release.openshift.io` key.",
        effect="the annotation does nothing",
        rests_on_data=True,
        remedy_if_new=KEEP_IF_NEW,
    ),
    "unknown-exclude": Code(
        "No cluster has the exclude identifier.",
        effect="it excludes the manifest from no cluster",
        rests_on_data=True,
        remedy_if_new=KEEP_IF_NEW,
    ),
}


@rule("misplaced-metadata", "warning", codes=CODES, origins=("payload", "operand"))
def misplaced_metadata(payload: Payload) -> Iterator[Finding]:
    """A well-known key that is misspelt, or stands where nothing reads it.

    The CVO reads only the object's own annotations, by exact name. A label in place of an annotation, the reverse, a
    key on the pod template, or a typo in a long name has no effect and draws no complaint.

    ```diff
     # manifests/01_trust.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
       name: lamp-trust
       namespace: default
    -  annotations:
    +  labels:
         config.openshift.io/inject-trusted-cabundle: "true"
    ```

    Fix safety: unsafe. The key takes effect once it is moved or respelt.
    """
    homes = _homes(payload.release)
    meant_by = cache(lambda key: _meant(key, homes))
    for manifest in payload.checked:
        blocks = _blocks(manifest)
        for where, block in blocks.items():
            for key, _ in block.items():
                meant = meant_by(key)
                if manifest.origin.is_operand and (meant or key).startswith(_FOR_THE_CVO):
                    continue
                if meant is None:
                    if where == "annotation":
                        yield from _unknown(block, key, manifest)
                elif manifest.origin.is_operand and key == f"{meant}-":
                    continue  # library-go takes that key off the object
                elif homes[meant] in blocks and blocks[homes[meant]].has(meant) is NO:
                    yield _astray(block[key], where, blocks[homes[meant]][meant], homes[meant], manifest)


def _unknown(annotations: Field, key: str, manifest: Manifest) -> Iterator[Finding]:
    if key.startswith(keys.EXCLUDE):
        message = f"no cluster has the exclude identifier that {manifest} names"
        remedy = "to leave it out of a profile, do not include it there"
        yield Finding(annotations[key], message, code="unknown-exclude", remedy=remedy)
    elif key.startswith(keys.CVO_PREFIX):
        message = f'"{key}" on {manifest} means nothing to the CVO'
        yield Finding(
            annotations[key], message, code="unknown-key", cause=key, remedy="correct the key, or remove the annotation"
        )


def _astray(at: Field, where: str, target: Field, home: str, manifest: Manifest) -> Finding:
    key = at.path[-1]
    if where == home:
        code, fault = "misspelt", "misspelt"
    else:
        code, fault = "misplaced", f"{_PLACES[where]}, and is read only as {_PLACES[home]}"
    return Finding(
        at,
        f'"{key}" on {manifest} has no effect: it is {fault}',
        code=code,
        effect="the object will be treated as if the key were absent",
        remedy=f'write "{target.path[-1]}" in {target.parent}',
        fix=Fix([Move(at, target.path)], "the key will take effect"),
        cause=f"{manifest.file.component} {key}",
    )


def _blocks(manifest: Manifest) -> dict[str, Field]:
    blocks = {"annotation": manifest.metadata["annotations"], "label": manifest.metadata["labels"]}
    if manifest.is_a(*WORKLOADS) and manifest.kind != "Pod":
        pod = manifest.template["metadata"]
        blocks |= {"pod annotation": pod["annotations"], "pod label": pod["labels"]}
    return blocks


def _homes(release: Release) -> dict[str, Home]:
    inclusions = [keys.INCLUDE + profile for profile in release.profiles + release.names("unused_profiles")]
    exclusions = [keys.EXCLUDE + identifier for identifier in release.names("exclude_identifiers")]
    homes: dict[str, Home] = dict.fromkeys([*ANNOTATIONS, *inclusions, *exclusions], "annotation")
    homes.update(dict.fromkeys(LABELS, "label"))
    homes.update(dict.fromkeys(POD_ANNOTATIONS, "pod annotation"))
    homes.update(dict.fromkeys(release.names("platform/pod_labels"), "pod label"))
    return homes


def _meant(key: str, homes: dict[str, Home]) -> str | None:
    """The known key with this spelling or nearly so, or with this name under another OpenShift prefix."""
    if key in homes:
        return key
    prefix, _, name = key.rpartition("/")
    namesakes = (known for known in homes if "-" in name and "openshift" in prefix and known.endswith(f"/{name}"))
    guess = near_miss(key, homes) or next(namesakes, None)
    if guess and {key[:2], guess[:2]} == {"in", "ex"}:
        return None  # "include" and "exclude" are two letters apart
    return guess
