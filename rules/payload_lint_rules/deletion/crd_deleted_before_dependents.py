"""The rule `crd-deleted-before-dependents`."""

from collections.abc import Iterator

from payload_lint import CRD, Code, Finding, Payload, Related, rule
from payload_lint.model.needs.providers import defines
from payload_lint_rules.deletion.stranded_needs import mentions_of_resource, stranded_by

CODES = {
    "custom-resources": Code("Its custom resources, or their tombstones, still ship.", blocks="both"),
    "still-named": Code("A role or a webhook still names its resource.", "warning"),
}


@rule("crd-deleted-before-dependents", "error", codes=CODES, origins=("payload", "operand"))
def crd_deleted_before_dependents(payload: Payload) -> Iterator[Finding]:
    """A tombstone for a CRD whose custom resources, or their tombstones, still ship.

    Once the kind is gone the CVO cannot even look such an object up, so the order of the two does not help. Deleting
    the CRD deletes its objects too, so they need no tombstones. It is a warning if only an operand is of the kind, or
    if a running operator's role or a webhook still names the resource: such an operator may fail on the missing kind,
    as in Bugzilla 2037312.

    ```diff
     # manifests/09_removed.yaml
    -apiVersion: lamp.example.com/v1
    -kind: Lamp
    -metadata:
    -  name: desk
    -  annotations: {release.openshift.io/delete: "true"}
    ----
     apiVersion: apiextensions.k8s.io/v1
     kind: CustomResourceDefinition
     metadata:
       name: lamps.lamp.example.com
       annotations: {release.openshift.io/delete: "true"}
    ```
    """
    for crd in (tombstone for tombstone in payload.tombstones if tombstone.is_a(CRD)):
        targets = dict.fromkeys([*payload.needed_by, *(need.target for need in payload.needs_of_others)])
        kinds = [target for target in targets if not target.name and defines(crd, target)]
        finding = kinds and stranded_by(crd, kinds, payload, f'no matches for kind "{kinds[0].kind}"')
        mentions = mentions_of_resource(crd, payload.without_operands)
        if finding:
            remedy = "drop the custom resources' manifests, or delete the CRD a release later"
            yield finding._replace(code="custom-resources", remedy=remedy)
        elif mentions:
            yield Finding(
                crd.title,
                f"{crd} is deleted while {mentions[0].source} still names its resource",
                code="still-named",
                related=[Related(mention, "this rule names the CRD's resource") for mention in mentions],
                effect="an operator that still watches the kind can fail, and keep its finalizers",
                remedy="make sure that the operator no longer uses the kind, and drop the rule",
            )
