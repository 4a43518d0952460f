"""The rule `crd-deleted-before-dependents`."""

from collections.abc import Iterator

from payload_lint import CRD, WEBHOOKS, WORKLOADS, Code, Field, Finding, Manifest, Payload, Related, rule
from payload_lint.model.manifest.field import Document
from payload_lint.model.needs.needs import role_of
from payload_lint.model.needs.providers import defines
from payload_lint_rules.deletion.stranded_needs import STUCK, stranded_by

CODES = {
    "custom-resources": Code("Its custom resources, or their tombstones, still ship.", blocks="both"),
    "still-named": Code("A role or a webhook still names its resource.", "warning"),
}


@rule("crd-deleted-before-dependents", "error", codes=CODES)
def crd_deleted_before_dependents(payload: Payload) -> Iterator[Finding]:
    """A tombstone for a CRD whose custom resources, or their tombstones, still ship.

    Once the kind is gone the CVO cannot even look such an object up, so the order of the two does not help. Deleting
    the CRD deletes its objects; ship no more than that. It is a warning if a running operator's role, or a webhook,
    still names the resource: such an operator may fail on the missing kind, as in Bugzilla 2037312.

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
        kinds = [target for target in payload.needed_by if not target.name and defines(crd, target)]
        finding = stranded_by(crd, kinds, payload)
        mentions = list(dict.fromkeys(_mentions(crd, payload)))
        if finding:
            yield finding._replace(
                code="custom-resources",
                effect=f'{STUCK}: no matches for kind "{kinds[0].kind}"',
                remedy="drop the custom resources' manifests, or delete the CRD a release later",
            )
        elif mentions:
            yield Finding(
                crd.title,
                f"{crd} is deleted while {mentions[0][0]} still names its resource",
                code="still-named",
                related=[Related(source.at(*path), "names it") for source, path in mentions],
                effect="an operator that still watches the kind can fail, and keep its finalizers",
                remedy="make sure that the operator no longer uses the kind, and drop the rule",
            )


def _mentions(crd: Manifest, payload: Payload) -> Iterator[tuple[Document, tuple[str | int, ...]]]:
    """Where a webhook, or a role of one of the component's workloads, names a CRD's resource."""
    plural, _, group = crd.name.partition(".")
    workloads = [m for m in payload.in_component.get(crd.file.component, []) if m.is_a(*WORKLOADS)]
    for user in payload.of_kind(*WEBHOOKS) + workloads:
        if payload.find_cluster(crd, user, without=payload.live_variants(crd.identity)):
            for entry in _rules_of(user, payload):
                if group in entry["apiGroups"].texts and plural in entry["resources"].texts:
                    yield entry.source, entry["resources"].path


def _rules_of(user: Manifest, payload: Payload) -> Iterator[Field]:
    for webhook in user["webhooks"]:
        yield from webhook["rules"]
    for role in filter(None, map(role_of, payload.bindings.get(user.service_account, []))):
        for variant in payload.live_variants(role):
            yield from variant["rules"]
