"""The rule `missing-dependency`."""

from collections.abc import Iterator
from functools import cache

from payload_lint import (
    CRD,
    Code,
    Finding,
    Identity,
    Manifest,
    Payload,
    Related,
    did_you_mean,
    evidence_from,
    grouped,
    rule,
)
from payload_lint.model.guesses import may_be_unread, needs_lost_by_others, unexplained_needs
from payload_lint.model.manifest.evidence import Evidence
from payload_lint.model.needs.unmet import UnmetNeed
from payload_lint.model.schema.kinds import defined_kind
from payload_lint_rules.deletion.stranded_needs import OPERAND_REFUSED, mentions_of_resource
from payload_lint_rules.needs.hard_needs import blocked_without, code_of, needing_places, refusal_effect

CODES = {
    "namespace": Code(
        "Nothing creates its Namespace.", blocks="both", assumes="no operator or installer creates the namespace"
    ),
    "api": Code("Nothing serves its kind.", blocks="both", assumes="no operator or installer creates the CRD"),
    "still-named": Code(
        "A role or a webhook names the resource of a CRD that the component has dropped.",
        "warning",
        assumes="the operator still watches the kind, and no other component ships the CRD",
    ),
}


@rule("missing-dependency", "error", codes=CODES, origins=("payload", "operand"))
def missing_dependency(payload: Payload) -> Iterator[Finding]:
    """An object whose Namespace or kind nothing provides.

    No manifest creates it, and it is not among the things that a cluster has anyway. A tombstone needs its kind too.
    In a component it is a warning, since the rest of the release may have changed since the index was made. It is an
    error if the change itself removes the Namespace or the CRD, as `--since` shows. Other components count too.
    If another component has taken the object over, list it under `moved` in the config. An operand is reported only
    for what its own component no longer ships.

    ```diff
    +# manifests/00_namespace.yaml
    +apiVersion: v1
    +kind: Namespace
    +metadata: {name: openshift-lamp}
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: openshift-lamp}
    ```
    """

    @cache
    def hint_for(target: Identity) -> str:
        if target.name:
            return payload.providers.hint(target)
        return did_you_mean(f"{target.kind}.{target.group}", (f"{api.kind}.{api.group}" for api in payload.kinds.known))

    cvo = payload.without_operands
    of_others = grouped(_absent(needs_lost_by_others(cvo)), lambda unmet: unmet.need.target)
    own = _absent([*unexplained_needs(cvo), *_lost_by_operands(payload)])
    for unmet in sorted(own, key=lambda unmet: unmet.need.manifest.excluded_by_mistake):
        manifest, target = unmet.need.manifest, unmet.need.target
        finding = Finding(
            unmet.need.at,
            f"{manifest} needs {target}, which {_whereabouts(target, hint_for(target), payload)}",
            code=code_of(unmet),
            evidence=_evidence(manifest, target, payload),
            blocks=blocked_without(target, payload),
            related=_shipped_before(target, payload),
            group=f"{target.group} {target.address}",
            witness=unmet.witness,
            effect=refusal_effect(unmet),
            remedy=_remedy(target, payload),
        )
        if manifest.origin.is_operand:
            finding = finding._replace(effect=OPERAND_REFUSED, blocks="nothing")
        yield finding
    for target, unmet_needs in of_others.items():
        yield _dropped_for_others(target, unmet_needs, payload)
    yield from _still_named(cvo, reported={*of_others, *(unmet.need.target for unmet in own)})


def _absent(unmet_needs: list[UnmetNeed]) -> list[UnmetNeed]:
    return [unmet for unmet in unmet_needs if unmet.need.hard and unmet.cause == "absent"]


def _lost_by_operands(payload: Payload) -> list[UnmetNeed]:
    """An operator may apply an operand only where its kind is served, so only what the component has dropped counts."""
    if not payload.component.past:
        return []
    of_operands = [unmet for unmet in unexplained_needs(payload) if unmet.need.manifest.origin.is_operand]
    return [unmet for unmet in of_operands if payload.past.manifests(unmet.need.target)]


def _dropped_for_others(target: Identity, unmet_needs: list[UnmetNeed], payload: Payload) -> Finding:
    first, old = unmet_needs[0], payload.past.manifests(target)[0]
    user = first.need.manifest
    return Finding(
        old.title,
        f"{old} no longer ships, though {user.in_words} from {user.file.component} needs it",
        code=code_of(first),
        evidence="index",
        blocks=blocked_without(target, payload),
        related=needing_places(unmet.need for unmet in unmet_needs),
        witness=first.witness,
        effect=refusal_effect(first),
        remedy=f"{_remedy(target, payload)}; if the other component no longer needs it, ignore this finding",
        fingerprint="others",
    )


def _still_named(payload: Payload, reported: set[Identity]) -> Iterator[Finding]:
    """A dropped CRD stops no manifest if nothing of its kind ships, but the operator may still watch the kind."""
    for kind, (crd, *_) in grouped(payload.component.past_of_kind(CRD), defined_kind).items():
        if kind in reported or payload.providers.of(kind) or payload.providers.tombstones(kind):
            continue
        mentions = mentions_of_resource(crd, payload)
        if mentions and not may_be_unread(payload, kind):
            yield Finding(
                mentions[0],
                f"{mentions[0].source} names the resource of {crd}, which this component no longer ships",
                code="still-named",
                evidence="guess",
                related=_shipped_before(kind, payload),
                effect="on a new cluster, an operator that still watches the kind can fail to start",
                remedy=f"if the kind is no longer used, drop it from the rule; if it is, {_remedy(kind, payload)}",
                fingerprint=crd.name,
            )


def _whereabouts(target: Identity, hint: str, payload: Payload) -> str:
    setting = payload.providers.setting_for(target)
    if setting:
        return f"exists only {setting}"
    if payload.past.manifests(target):
        return f"this component no longer ships{hint}"
    if payload.is_full_payload:
        return f"nothing provides{hint}"
    return f"nothing known provides{hint}"


def _shipped_before(target: Identity, payload: Payload) -> list[Related]:
    return [Related(old.title, f"{old} was in this file before") for old in payload.past.manifests(target)[:1]]


def _remedy(target: Identity, payload: Payload) -> str:
    elsewhere = "if the image gets it from elsewhere, add that to `paths`"
    moved = "if another component has taken it over, list it under `moved` in the config"
    if not payload.past.manifests(target):
        remedy = "ship what is missing, or correct its name"
        return remedy if payload.is_full_payload else f"{remedy}; {elsewhere}"
    return f"ship it again; {elsewhere}; {moved}"


def _evidence(manifest: Manifest, target: Identity, payload: Payload) -> Evidence:
    if payload.providers.setting_for(target) or manifest.origin.is_operand:
        return "guess"
    if not payload.is_full_payload:
        return "index"
    if payload.release.outdated and not payload.past.manifests(target):
        return "data"
    return evidence_from(manifest)
