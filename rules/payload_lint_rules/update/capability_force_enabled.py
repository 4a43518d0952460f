"""The rule `capability-force-enabled`."""

from collections.abc import Iterator

from payload_lint import Code, Condition, Finding, Payload, Related, keys, rule
from payload_lint.model.update.successions import solver_before, successions
from payload_lint.util.wording import quoted

CODES = {
    "gained": Code("The object shipped without the capability."),
}


@rule("capability-force-enabled", "warning", requires="previous", codes=CODES)
def capability_force_enabled(payload: Payload) -> Iterator[Finding]:
    """An existing object that gains a capability which clusters could already turn off.

    On update the CVO sees that the cluster has the object, and turns the capability on for good, with everything else
    that it gates. A tombstone does the same. A capability that is new in this release is meant to work that way.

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
    optional = _optional_before(payload)
    for old, new, cluster in successions(payload, payload.checked):
        gained = (new.condition.capabilities - old.condition.capabilities) & optional
        setting = Condition(new.condition.profiles, frozenset([cluster.feature_set]))
        without = [Condition(capabilities=gained)]
        if gained and (witness := solver_before(payload).find_cluster([old.condition, setting], without)):
            yield Finding(
                new.annotation(keys.CAPABILITY),
                f"{new} gains the capability {quoted(gained - witness.capabilities)}",
                related=[Related(old.metadata["annotations"], "shipped without it")],
                witness=witness,
                effect="updating will turn the capability on, for good, on clusters that had opted out",
                remedy="give the object a new name, and the old name a tombstone without the capability",
            )


def _optional_before(payload: Payload) -> set[str]:
    """The capabilities of the previous release; and if we cannot tell which that is, those its manifests use."""
    if not payload.previous:
        return set()
    before, same_minor = payload.previous
    release = payload.release.previous if same_minor is None else before.release
    return {*(release.capabilities if release else ()), *(c for m in before.live for c in m.condition.capabilities)}
