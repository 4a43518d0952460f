"""What a tombstone leaves without something that it needs."""

from collections.abc import Container

from payload_lint import Cluster, Finding, Identity, Manifest, Need, Payload, Related, evidence_from

STUCK = "the CVO will retry for ever"


def stranded_by(
    tombstone: Manifest, targets: list[Identity], payload: Payload, except_for: Container[Manifest] = ()
) -> Finding | None:
    """A finding, for the caller to complete, if a cluster that gets the tombstone has an unmet need for a target."""
    stranded: list[tuple[Need, Cluster]] = []
    for target in targets:
        offered = payload.providers.conditions(target)
        for need in payload.needed_by.get(target, []):
            witness = payload.solver.find_cluster([tombstone.condition, need.manifest.condition], offered)
            if witness and not need.key and need.manifest not in except_for:
                stranded.append((need, witness))
    if not stranded:
        return None
    return Finding(
        tombstone.title,
        f"{tombstone} is deleted while {stranded[0][0].manifest.in_words} still needs it",
        evidence=evidence_from(
            tombstone, min((need.manifest for need, _ in stranded), key=lambda m: m.excluded_by_mistake)
        ),
        related=[Related(need.at, f"{need.manifest.in_words} needs it") for need, _ in stranded],
        witness=stranded[0][1],
    )
