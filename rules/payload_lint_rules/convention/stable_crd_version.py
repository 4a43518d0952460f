"""The rule `stable-crd-version`."""

import re
from collections.abc import Iterator

from payload_lint import CRD, Code, Condition, Finding, Payload, rule
from payload_lint.model.conditions.condition import DEFAULT

CODES = {
    "unstable": Code(
        "Clusters with the default feature set are served an alpha or beta version.",
        in_openshift_ci=True,
        effect="the version will have to be supported for the life of the major release",
    ),
}


@rule("stable-crd-version", "note", default=False, codes=CODES, origins=("payload", "operand"))
def stable_crd_version(payload: Payload) -> Iterator[Finding]:
    """A CRD of OpenShift's that serves an alpha or beta version by default.

    Whatever the default feature set serves is supported for the life of the major release. OpenShift's tests accept
    only stable versions in groups that end in `.openshift.io`, apart from a few old ones.

    ```diff
     # manifests/01_crd.yaml
     apiVersion: apiextensions.k8s.io/v1
     kind: CustomResourceDefinition
     metadata:
       name: lamps.lamp.openshift.io
    +  annotations: {release.openshift.io/feature-set: TechPreviewNoUpgrade}
     spec:
       group: lamp.openshift.io
       versions: [{name: v1alpha1, served: true, storage: true}]
    ```
    """
    by_default = Condition(feature_sets=frozenset([DEFAULT]))
    for crd in (crd for crd in payload.of_kind(CRD) if crd["spec"]["group"].text.endswith(".openshift.io")):
        if not payload.solver.find_cluster([crd.condition, by_default]):
            continue
        for version in crd["spec"]["versions"]:
            name = version["name"].known_text
            if name and version["served"].is_set and not re.fullmatch("v[0-9]+", name):
                remedy = "promote it, or ship it in preview feature sets only"
                yield Finding(version["name"], f"{crd} serves {name} by default", remedy=remedy, fingerprint=name)
