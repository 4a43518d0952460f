"""What the rules about a missing Namespace or kind share."""

from collections.abc import Iterable, Iterator

from payload_lint import Finding, Identity, Manifest, Need, Payload, Related, grouped, listed
from payload_lint.model.guesses import needs_lost_by_others, unexplained_needs
from payload_lint.model.manifest.evidence import Blocks, Evidence
from payload_lint.model.manifest.hosted import omitted_when_hosted
from payload_lint.model.manifest.manifest import from_files
from payload_lint.model.needs.unmet import UnmetNeed

LACKING = {"namespace": "its namespace", "api": "its API"}


def by_manifest(payload: Payload, cause: str) -> list[tuple[Manifest, list[UnmetNeed]]]:
    """Each manifest with its hard needs that go unmet for one cause, those on today's clusters first."""
    unmet_needs = sorted(
        (unmet for unmet in unexplained_needs(payload) if unmet.need.hard and unmet.cause == cause),
        key=lambda unmet: unmet.future_hosted,
    )
    return list(grouped(unmet_needs, lambda unmet: unmet.need.manifest).items())


def narrowed_for_others(payload: Payload, cause: str) -> Iterator[Finding]:
    """What this component now ships to fewer clusters than get the other components' objects that need it."""
    unmet_needs = [unmet for unmet in needs_lost_by_others(payload) if unmet.cause == cause and not unmet.future_hosted]
    for target, for_target in grouped(unmet_needs, lambda unmet: unmet.need.target).items():
        providers = from_files(payload.providers.manifests(target))
        if not providers:
            continue
        first = for_target[0]
        user = first.need.manifest
        yield Finding(
            providers[0].metadata["annotations"],
            f"{providers[0]} does not ship to all clusters that get {user.in_words} from {user.file.component}",
            code=code_of(first),
            evidence="index",
            related=needing_places(unmet.need for unmet in for_target),
            witness=first.witness,
            effect=refusal_effect(first),
            remedy="ship it to these clusters too, until the other component no longer needs it there",
            fingerprint="others",
        )


def needing_places(needs: Iterable[Need]) -> list[Related]:
    return [Related(need.at, f"{need.manifest.in_words} needs it") for need in needs]


def only_indexed(unmet_needs: list[UnmetNeed], component: str | None) -> bool:
    """Whether all evidence is from the release index: from its entries for one component, or with None, for any."""
    for unmet in unmet_needs:
        provider = unmet.nearest and unmet.nearest.manifest
        if not provider or not provider.origin.is_index or component not in (None, provider.file.component):
            return False
    return True


def unmet_finding(
    manifest: Manifest, unmet_needs: list[UnmetNeed], key: str, fault: str, payload: Payload, stale: bool = False
) -> Finding:
    """A finding at the annotation `key`. It is `stale` if it rests on a part of the index that may have changed."""
    first = unmet_needs[0]
    lacking = listed(LACKING[code_of(unmet)] for unmet in unmet_needs)
    providers = [unmet.nearest.manifest for unmet in unmet_needs if unmet.nearest and unmet.nearest.manifest]
    return Finding(
        manifest.annotation(key),
        f"{manifest.in_words} will be applied on clusters that lack {lacking}",
        code=code_of(first),
        evidence=_evidence(manifest, unmet_needs, stale),
        related=[Related(one.annotation(key), f"{one} {_why_not(one, first, fault, payload)}") for one in providers],
        witness=first.witness,
        effect=refusal_effect(first),
        assumes="the operator that creates what is needed still does so only on some clusters",
        cause=f"{manifest.file.component} {first.need.target.group} {first.need.target.address}",
    )


def _evidence(manifest: Manifest, unmet_needs: list[UnmetNeed], stale: bool) -> Evidence:
    if manifest.excluded_by_mistake:
        return "excluded"
    if stale:
        return "index"
    # Under which profiles and features an operator makes something is in its code, and changes without notice.
    if all(unmet.cause != "capability" and unmet.nearest and not unmet.nearest.manifest for unmet in unmet_needs):
        return "guess"
    return "files"


def _why_not(provider: Manifest, unmet: UnmetNeed, fault: str, payload: Payload) -> str:
    if payload.release.is_hosted(unmet.witness.profile) and omitted_when_hosted(provider, payload.release):
        return "is in a file that HyperShift removes"
    return fault


def code_of(unmet: UnmetNeed) -> str:
    return "namespace" if unmet.need.target.name else "api"


def refusal_effect(unmet: UnmetNeed) -> str:
    target = unmet.need.target
    if target.name:
        effect = f'the CVO will retry for ever: namespaces "{target.name}" not found'
    else:
        effect = f'the CVO will retry for ever: no matches for kind "{target.kind}"'
    if unmet.future_hosted:
        return f"once hosted clusters can turn it off, {effect}"
    return effect


def blocked_without(target: Identity, payload: Payload) -> Blocks:
    """What it blocks if no cluster gets an object. Clusters that update keep it, if they already had it."""
    return "installs" if payload.cvo.existed_before(target) else "both"
