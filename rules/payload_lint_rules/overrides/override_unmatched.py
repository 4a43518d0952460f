"""The rule `override-unmatched`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Identity, Payload, Related, SetValue, near_miss, quoted, rule
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.manifest.overrides import Override, deciding
from payload_lint.model.schema.kinds import names_kind

CODES = {
    "no-match": Code("It matches no manifest."),
    "incomplete": Code("It lacks a required field."),
    "shadowed": Code("An earlier entry decides for the same object."),
}


@rule("override-unmatched", "warning", requires="overrides", codes=CODES)
def override_unmatched(payload: Payload) -> Iterator[Finding]:
    """An override that matches nothing, or lacks a required field.

    Every field is compared exactly. The group has no version, and the core group is `""`. Only the first entry that
    matches counts. An entry that does nothing is not reported by the cluster, yet blocks updates all the same.

    ```diff
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp-reader}
     # overrides.yaml
    -- group: rbac.authorization.k8s.io/v1
    +- group: rbac.authorization.k8s.io
       kind: ClusterRole
       namespace: ""
       name: lamp-reader
       unmanaged: true
    ```

    Fix safety: unsafe. Once the override matches, the CVO stops managing the object.
    """
    overrides = payload.cvo.overrides or []
    blocked = "all updates" if payload.release.has("overrides-block-patch-updates") else "minor updates"
    idle = f"it changes nothing, and still blocks {blocked}"
    for override in overrides:
        at, wanted = override.at, override.identity
        match = next(filter(override.matches, payload.variants), None)
        twin = next(other for other in overrides if other.identity == wanted)
        first = (match and deciding(overrides, match)) or twin
        absent = [key for key in (*Identity._fields, "unmanaged") if at[key].value is None]
        if absent:
            message = f"the override for {wanted} lacks {quoted(absent)}"
            yield _with_repair(
                override, match or _meant(wanted, payload), "incomplete", message, "the API server refuses it", payload
            )
        elif first is not override and (override.unmanaged or first is twin):
            refused = first is twin and payload.release.has("overrides-unique")
            yield Finding(
                at,
                f"the override for {wanted} comes after another for the same object",
                code="shadowed",
                related=[Related(first.at, "this earlier override is the one that counts")],
                effect="the API server refuses the list" if refused else idle,
                remedy="keep one of the two",
                fingerprint=wanted.address,
            )
        elif override.unmanaged and not match and not may_be_unread(payload, wanted):
            message = f"the override for {wanted} matches no manifest"
            yield _with_repair(override, _meant(wanted, payload), "no-match", message, idle, payload)


def _with_repair(
    override: Override, meant: Identity | None, code: str, message: str, effect: str, payload: Payload
) -> Finding:
    """A finding that, if we can tell which object is meant, says how to match it."""
    at = override.at
    finding = Finding(
        at, message, code=code, effect=effect, remedy="correct or remove it", fingerprint=override.identity.address
    )
    if not meant:
        return finding
    changes = {key: value for key, value in meant._asdict().items() if at[key].value != value}
    if not changes:
        return finding
    return finding._replace(
        at=at[next(iter(changes))],
        related=[Related(payload.variants[meant][0].title, "this object may be the one that is meant")],
        remedy="write " + ", ".join(f'{key}: "{value}"' for key, value in changes.items()),
        fix=Fix([SetValue(at[key], value) for key, value in changes.items()], "the CVO will stop managing the object"),
    )


def _meant(wanted: Identity, payload: Payload) -> Identity | None:
    """The one object that an override comes closest to."""

    def distance(other: Identity) -> tuple[bool, ...]:
        group = wanted.group.partition("/")[0]
        return (other.name != wanted.name, other.namespace != wanted.namespace, other.group != group)

    kind = wanted.kind.lower()
    alike = [i for i in payload.variants if names_kind(kind, i.kind) or near_miss(kind, [i.kind])]
    ranked = sorted((i for i in alike if i.name == wanted.name or near_miss(wanted.name, [i.name])), key=distance)
    is_tie = len(ranked) > 1 and distance(ranked[0]) == distance(ranked[1])
    if ranked and not is_tie:
        return ranked[0]
    return None
