"""The rule `namespace-security`."""

import re
from collections.abc import Iterator
from itertools import islice

from payload_lint import WORKLOADS, Code, Finding, Manifest, Payload, Release, keys, rule
from payload_lint.model.manifest.answers import NO
from payload_lint.model.workloads.pod_security import objections
from payload_lint.model.workloads.pods import is_settled

MODES = tuple(f"pod-security.kubernetes.io/{mode}" for mode in ("enforce", "audit", "warn"))
RECENT = 2  # a pin may be this many minor versions old, so that it holds through an update

CODES = {
    "run-level": Code(
        "It has a run level, which turns SCC admission off.", effect="no pod in it will pass through SCC admission"
    ),
    "no-level": Code(
        "It has no pod security level.",
        effect="its pods will be held to the cluster's default level, whatever that becomes",
    ),
    "old-version": Code(
        "Its pod security version is pinned to an old release.",
        effect="the checks that later versions add will not apply",
    ),
    "mixed-versions": Code(
        "Some modes are pinned to a version, and others are not.",
        effect="the warnings and the audit log may disagree with what is enforced",
    ),
    "not-restricted": Code(
        "A pod in it does not meet the restricted level, and has no plain reason.",
        effect="they have rights that they may not need",
        remedy="set the security context that the restricted level asks for",
    ),
}


@rule("namespace-security", "note", default=False, codes=CODES, origins=("payload", "operand"))
def namespace_security(payload: Payload) -> Iterator[Finding]:
    """A Namespace, or a pod, that is held to less than OpenShift asks.

    A run-level label exempts every pod in the namespace from SCC admission. Each namespace states its pod security
    level, and pods that need no more are written to meet `restricted`.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata:
       name: openshift-lamp
       labels:
    -    openshift.io/run-level: "1"
         pod-security.kubernetes.io/enforce: restricted
    ```
    """
    release = payload.release
    for namespace in payload.of_kind("Namespace"):
        if (at := namespace.metadata["labels"][keys.RUN_LEVEL]).known_text:
            remedy = 'set the label to ""; if it is only removed, clusters that update will keep it'
            yield Finding(at, f"{namespace} has the run level {at.text}", code="run-level", remedy=remedy)
        if release.has("pod-security-admission"):
            yield from _levels(namespace, release)
    for workload in payload.of_kind(*WORKLOADS) if release.has("pod-security-admission") else ():
        minor = _minor(release.kubernetes)
        if is_settled(workload, release) and not any(objections(workload.template, "baseline", minor)):
            for first in islice(objections(workload.template, "restricted", minor), 1):
                message = f"the pods of {workload} do not meet the restricted level as they are written"
                yield Finding(first.at, message, label=first.fault, code="not-restricted", fingerprint="restricted")


def _levels(namespace: Manifest, release: Release) -> Iterator[Finding]:
    labels = namespace.metadata["labels"]
    # misplaced-metadata reports a level that is among the annotations.
    if labels.has(keys.POD_SECURITY) is NO and keys.POD_SECURITY not in namespace.annotations:
        remedy = f"label it {keys.POD_SECURITY}: restricted, or the least that its pods need"
        yield Finding(
            labels[keys.POD_SECURITY], f"{namespace} has no pod security level", code="no-level", remedy=remedy
        )
    versions = [labels[f"{mode}-version"] for mode in MODES if mode in labels]
    pinned = [at for at in versions if re.fullmatch(r"v1\.[0-9]{1,3}", at.text)]
    if pinned and len(pinned) < len(versions):
        message = f"{namespace} pins the pod security version of some modes only"
        yield Finding(pinned[0], message, code="mixed-versions", remedy="give every mode the same version")
    if old := [at for at in pinned if _minor(at.text) < _minor(release.kubernetes) - RECENT]:
        message = f"{namespace} pins pod security to {old[0].text}, and the release has Kubernetes {release.kubernetes}"
        yield Finding(old[0], message, code="old-version", remedy="write latest", fingerprint="version")


def _minor(version: str) -> int:
    return int(version.partition(".")[2])
