"""The rule `subscription-source`."""

from collections.abc import Iterator
from itertools import combinations

from payload_lint import Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.manifest.manifest import identify

NO_GLOBAL = "olm.operatorframework.io/exclude-global-namespace-resolution"
EFFECT = "the CVO will report success, and OLM will never install the operator"
CODES = {
    "invisible-catalog": Code("The catalog is in a namespace that OLM does not search."),
    "missing-catalog": Code("Some cluster lacks the catalog.", rests_on_data=True),
    "no-operator-group": Code("The namespace has no OperatorGroup."),
    "two-operator-groups": Code("It has more than one."),
}


@rule("subscription-source", "error", codes=CODES)
def subscription_source(payload: Payload) -> Iterator[Finding]:
    """A Subscription whose CatalogSource is absent or out of sight, or whose namespace lacks its one OperatorGroup.

    OLM searches only catalogs in the Subscription's namespace and in `openshift-marketplace`, and needs exactly one
    OperatorGroup beside the Subscription. The CVO waits for none of this. Whether the catalog holds the package,
    which was the fault in Bugzilla 1678644, cannot be seen in manifests.

    Operands are not checked, since their operators choose the catalog and make the OperatorGroup.

    ```diff
     # manifests/01_subscription.yaml
     apiVersion: operators.coreos.com/v1alpha1
     kind: Subscription
     metadata:
       name: lamp
       namespace: openshift-operators
       annotations: {capability.openshift.io/name: marketplace}
     spec:
       name: lamp
       source: redhat-operators
    -  sourceNamespace: openshift-config
    +  sourceNamespace: openshift-marketplace
    ```
    """
    for subscription in payload.of_kind("Subscription"):
        groups = [m for m in payload.in_namespace[subscription.namespace] if m.is_a("OperatorGroup")]
        yield from _catalog(subscription, groups, payload)
        yield from _operator_group(subscription, groups, payload)


def _catalog(subscription: Manifest, groups: list[Manifest], payload: Payload) -> Iterator[Finding]:
    name, namespace = subscription["spec"]["source"], subscription["spec"]["sourceNamespace"]
    can_opt_out = payload.release.has("global-catalogs-can-be-excluded")
    global_namespaces = payload.release.names("global_catalogs")
    if can_opt_out and any(group.annotations.get(NO_GLOBAL) == "true" for group in groups):
        global_namespaces = ()
    if namespace.text not in (subscription.namespace, *global_namespaces):
        yield Finding(
            namespace,
            f'{subscription} cannot see catalogs in "{namespace.text}"',
            code="invisible-catalog",
            effect=EFFECT,
            remedy=" or in ".join(["use a catalog in its own namespace", *global_namespaces]),
        )
        return
    catalog = identify("CatalogSource", namespace.text, name.text)
    offered = payload.providers.conditions(catalog)
    witness = payload.solver.find_cluster([subscription.condition], offered)
    if witness and not may_be_unread(payload, catalog):
        lack = "some clusters lack" if offered else "nothing provides"
        yield Finding(
            name,
            f"{subscription} names {catalog.qualified}, which {lack}",
            code="missing-catalog",
            evidence="files" if offered or payload.is_full_payload else "index",
            witness=witness,
            effect=EFFECT,
            remedy="ship the CatalogSource to every cluster that gets the Subscription",
        )


def _operator_group(subscription: Manifest, groups: list[Manifest], payload: Payload) -> Iterator[Finding]:
    at = subscription.metadata["namespace"]
    some_group = identify("OperatorGroup", at.text, at.text)  # whatever its name, its file names the namespace
    witness = payload.find_cluster(subscription, without=groups)
    if witness and not may_be_unread(payload, some_group):
        message = f"the namespace of {subscription} has no OperatorGroup"
        yield Finding(
            at,
            message,
            code="no-operator-group",
            evidence="files" if groups or payload.is_full_payload else "index",
            witness=witness,
            effect=EFFECT,
            remedy="ship an OperatorGroup in the namespace",
        )
    for pair in combinations(groups, 2):
        witness = payload.find_cluster(subscription, *pair)
        if witness and pair[0].name != pair[1].name:
            related = [Related(group.title, f"{group} is in the namespace") for group in pair]
            yield Finding(
                at,
                f"the namespace of {subscription} has two OperatorGroups",
                code="two-operator-groups",
                related=related,
                witness=witness,
                effect=EFFECT,
                remedy="keep only one OperatorGroup in the namespace",
            )
            return
