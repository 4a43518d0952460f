"""The rule `misplaced-metadata`."""

from collections.abc import Iterator
from functools import cache
from typing import Literal

from payload_lint import Code, Field, Finding, Fix, Manifest, Move, Payload, Release, keys, rule
from payload_lint.model.manifest.manifest import WORKLOADS
from payload_lint.util.wording import near_miss

Home = Literal["annotation", "label", "pod annotation"]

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
POD_ANNOTATIONS = (keys.REQUIRED_SCC, keys.WORKLOAD_PARTITION)
CODES = {
    "misspelt": Code("The key is nearly a known one."),
    "misplaced": Code("It is a label where an annotation is read, or the like."),
    "unknown-key": Code("The CVO knows no such `release.openshift.io` key."),
    "unknown-exclude": Code("No cluster has the exclude identifier."),
}


@rule("misplaced-metadata", "warning", codes=CODES)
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
    meant_by = cache(lambda key: key if key in homes else _meant(key, homes))
    for manifest in payload.checked:
        blocks = _blocks(manifest)
        for where, block in blocks.items():
            for key in block.mapping:
                if not (meant := meant_by(key)):
                    if where == "annotation" and key.startswith(keys.EXCLUDE):
                        message = f"no cluster has the exclude identifier that {manifest} names"
                        yield Finding(
                            block[key],
                            message,
                            code="unknown-exclude",
                            remedy="to leave it out of a profile, do not include it there",
                        )
                    elif where == "annotation" and key.startswith("release.openshift.io/"):
                        yield Finding(
                            block[key],
                            f'"{key}" on {manifest} means nothing to the CVO',
                            code="unknown-key",
                            cause=key,
                            remedy="remove it",
                        )
                    continue
                home = blocks.get(homes[meant])
                if home is None or meant in home:
                    continue
                fault = (
                    "misspelt" if homes[meant] == where else "an annotation" if where == "annotation" else f"a {where}"
                )
                target = home[meant]
                yield Finding(
                    block[key],
                    f'"{key}" on {manifest} has no effect: it is {fault}',
                    code="misspelt" if homes[meant] == where else "misplaced",
                    remedy=f'write "{meant}" in {home}',
                    fix=Fix([Move(block[key], target.path)], "the key will take effect"),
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
    return homes


def _meant(key: str, homes: dict[str, Home]) -> str | None:
    """The known key with nearly this spelling, or with this name under another OpenShift prefix."""
    prefix, _, name = key.rpartition("/")
    namesakes = (known for known in homes if "-" in name and "openshift" in prefix and known.endswith(f"/{name}"))
    guess = near_miss(key, homes) or next(namesakes, None)
    opposite = guess and {key[:2], guess[:2]} == {"in", "ex"}  # "include" and "exclude" are two letters apart
    return None if opposite else guess
