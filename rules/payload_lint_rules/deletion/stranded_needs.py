"""What is left without something that it needs, once that is deleted or dropped."""

from collections.abc import Container, Iterator

from payload_lint import (
    WEBHOOKS,
    WORKLOADS,
    Cluster,
    Field,
    Finding,
    Identity,
    Manifest,
    Need,
    Payload,
    evidence_from,
)
from payload_lint.model.manifest.evidence import WEAKEST_LAST
from payload_lint.model.needs.needs import role_of
from payload_lint_rules.needs.hard_needs import needing_places

OPERAND_REFUSED = "the operator will fail to apply it"


def stranded_by(
    tombstone: Manifest,
    targets: list[Identity],
    payload: Payload,
    refusal: str = "",
    except_for: Container[Manifest] = (),
) -> Finding | None:
    """A finding, for the caller to complete, if a cluster that gets the tombstone has an unmet need for a target.

    `refusal` is what the API server answers, if the needs are hard.
    """
    needs = [need for target in targets for need in payload.needed_by.get(target, [])]
    needs += [need for need in payload.needs_of_others if need.target in targets]
    stranded: list[tuple[Need, Cluster]] = []
    for need in sorted(needs, key=lambda need: WEAKEST_LAST.index(evidence_from(need.manifest))):
        around = payload if need.manifest.origin.is_operand else payload.without_operands
        offered = around.providers.conditions(need.target)
        witness = payload.solver.find_cluster([tombstone.condition, need.manifest.condition], offered)
        if witness and not need.key and need.manifest not in except_for:
            stranded.append((need, witness))
    if not stranded:
        return None
    first, witness = stranded[0]
    finding = Finding(
        tombstone.title,
        f"{tombstone} is deleted while {first.manifest.in_words} still needs it",
        evidence=evidence_from(tombstone, first.manifest),
        related=needing_places(need for need, _ in stranded),
        witness=witness,
        effect=f"the CVO will retry for ever: {refusal}",
    )
    if first.manifest.origin.is_operand:
        return finding._replace(effect=f"{OPERAND_REFUSED}: {refusal}", blocks="nothing")
    return finding


def mentions_of_resource(crd: Manifest, payload: Payload) -> list[Field]:
    """Where a webhook, or a role of one of the component's workloads, names the resource of a CRD that is gone."""
    plural, _, group = crd.name.partition(".")
    workloads = [m for m in payload.in_component.get(crd.file.component, []) if m.is_a(*WORKLOADS)]
    mentions = {}
    for user in payload.of_kind(*WEBHOOKS) + workloads:
        if payload.find_cluster(crd, user, without=payload.live_variants(crd.identity)):
            for entry in _rules_of(user, payload):
                if group in entry["apiGroups"].texts and plural in entry["resources"].texts:
                    mentions[entry.source, entry.path] = entry["resources"]
    return list(mentions.values())


def _rules_of(user: Manifest, payload: Payload) -> Iterator[Field]:
    for webhook in user["webhooks"]:
        yield from webhook["rules"]
    for role in filter(None, map(role_of, payload.bindings.get(user.service_account, []))):
        for variant in payload.live_variants(role):
            yield from variant["rules"]
