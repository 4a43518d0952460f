"""The rule `capability-force-enabled`."""

from collections.abc import Iterator

from payload_lint import Code, Condition, Finding, Payload, Related, keys, quoted, rule
from payload_lint.model.cvo import PreviousRelease
from payload_lint.model.update.successions import successions
from payload_lint_rules.update.remedies import NEW_NAME, unless_it_loses_data

CODES = {
    "gained": Code("The object shipped without the capability."),
}


@rule("capability-force-enabled", "warning", requires="previous", codes=CODES, origins=("payload", "index"))
def capability_force_enabled(payload: Payload) -> Iterator[Finding]:
    """An existing object that gains a capability which clusters could already turn off.

    On update the CVO sees that the cluster has the object, and turns the capability on for good, with everything else
    that it gates. A tombstone does the same. A capability that is new in this release is meant to work that way.

    Operands are not checked, since only the CVO reads these annotations.

    ```diff
     # previous/01_dashboard.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: lamp-dashboard, namespace: default}
     # manifests/01_dashboard.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
    -  name: lamp-dashboard
    +  name: lamp-console-dashboard
       namespace: default
       annotations: {capability.openshift.io/name: Console}
    ```
    """
    gated = [manifest for manifest in payload.checked if manifest.condition.capabilities]
    for old, new, cluster, start in successions(payload, gated):
        added = new.condition.capabilities - old.condition.capabilities
        gained = added and added & _optional_in(start, payload)
        if not gained:
            continue
        setting = Condition(new.condition.profiles, frozenset([cluster.feature_set]))
        witness = start.payload.solver.find_cluster([old.condition, setting], [Condition(capabilities=gained)])
        if witness:
            yield Finding(
                new.annotation(keys.CAPABILITY),
                f"{new} gains the capability {quoted(gained - witness.capabilities)}",
                evidence="index" if old.origin.is_index else "files",
                related=[
                    Related(
                        old.metadata["annotations"], "the previous release shipped the object without the capability"
                    )
                ],
                witness=witness,
                start=start.name,
                effect="updating will turn the capability on, for good, on clusters that had opted out",
                remedy=unless_it_loses_data(f"{NEW_NAME} without the capability", old, "leave the capability off it"),
            )


def _optional_in(start: PreviousRelease[Payload], payload: Payload) -> set[str]:
    """The capabilities of a start's release, and those that its manifests use."""
    optional = {name for manifest in start.payload.live for name in manifest.condition.capabilities}
    release = payload.release.previous if start.same_minor is None else start.payload.release
    if release:
        optional.update(release.capabilities)
    return optional
