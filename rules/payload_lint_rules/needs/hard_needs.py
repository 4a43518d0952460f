"""What the rules about a missing Namespace or kind share."""

from payload_lint import Finding, Identity, Manifest, Payload, Related, evidence_from
from payload_lint.model.guesses import unexplained_needs
from payload_lint.model.manifest.evidence import Blocks, Evidence
from payload_lint.model.needs.providers import omitted_when_hosted
from payload_lint.model.needs.unmet import UnmetNeed
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import listed


def by_manifest(payload: Payload, cause: str) -> list[tuple[Manifest, list[UnmetNeed]]]:
    """Each manifest with its hard needs that go unmet for one cause, those on today's clusters first."""
    unmet_needs = sorted(
        (unmet for unmet in unexplained_needs(payload) if unmet.need.hard and unmet.cause == cause),
        key=lambda unmet: unmet.future_hosted,
    )
    return list(grouped(unmet_needs, lambda unmet: unmet.need.manifest).items())


def only_indexed(unmet_needs: list[UnmetNeed], component: str | None) -> bool:
    """Whether all evidence is from the release index: from its entries for one component, or with None, for any."""
    providers = [unmet.nearest.manifest if unmet.nearest else None for unmet in unmet_needs]
    return all(m and m.indexed and component in (None, m.file.component) for m in providers)


def unmet_finding(
    manifest: Manifest, unmet_needs: list[UnmetNeed], key: str, fault: str, payload: Payload, stale: bool = False
) -> Finding:
    """A finding at the annotation `key`. It is `stale` if it rests on a part of the index that may have changed."""
    lacking = listed("its namespace" if unmet.need.target.name else "its API" for unmet in unmet_needs)
    providers = [unmet.nearest.manifest for unmet in unmet_needs if unmet.nearest and unmet.nearest.manifest]
    return Finding(
        manifest.annotation(key),
        f"{manifest.in_words} will be applied on clusters that lack {lacking}",
        code=code_of(unmet_needs[0]),
        evidence=evidence_from(manifest) if manifest.excluded_by_mistake else _evidence(unmet_needs, stale),
        related=[
            Related(provider.annotation(key), f"{provider} {_why_not(provider, unmet_needs[0], fault, payload)}")
            for provider in providers
        ],
        witness=unmet_needs[0].witness,
        effect=refusal_effect(unmet_needs[0]),
        cause=f"{manifest.file.component} {unmet_needs[0].need.target}",
    )


def _evidence(unmet_needs: list[UnmetNeed], stale: bool) -> Evidence:
    """Under which profiles and features an operator makes something is in its code, and changes without notice."""
    made = all(unmet.cause != "capability" and unmet.nearest and not unmet.nearest.manifest for unmet in unmet_needs)
    return "index" if stale else "guess" if made else "files"


def _why_not(provider: Manifest, unmet: UnmetNeed, fault: str, payload: Payload) -> str:
    omitted = payload.release.is_hosted(unmet.witness.profile) and omitted_when_hosted(provider, payload.release)
    return "is in a file that HyperShift removes" if omitted else fault


def code_of(unmet: UnmetNeed) -> str:
    return "namespace" if unmet.need.target.name else "api"


def refusal_effect(unmet: UnmetNeed) -> str:
    target = unmet.need.target
    error = f'namespaces "{target.name}" not found' if target.name else f'no matches for kind "{target.kind}"'
    when = "once hosted clusters can turn it off, " if unmet.future_hosted else ""
    return f"{when}the install will never finish: {error}"


def blocked_without(target: Identity, payload: Payload) -> Blocks:
    """What it blocks if no cluster gets an object. Clusters that update keep it, if they already had it."""
    return "installs" if payload.existed_before(target) else "both"
