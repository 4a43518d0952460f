"""What the rules about a missing Namespace or kind share."""

from payload_lint import Finding, Manifest, Payload, Related
from payload_lint.model.guesses import unexplained_needs
from payload_lint.model.needs.unmet import UnmetNeed
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import listed


def by_manifest(payload: Payload, cause: str) -> list[tuple[Manifest, list[UnmetNeed]]]:
    unmet_needs = sorted(
        (unmet for unmet in unexplained_needs(payload) if unmet.need.hard and unmet.cause == cause),
        key=lambda unmet: unmet.future_hosted,
    )
    return list(grouped(unmet_needs, lambda unmet: unmet.need.manifest).items())


def only_indexed(unmet_needs: list[UnmetNeed], component: str | None) -> bool:
    """Whether all evidence is from the release index: from its entries for one component, or with None, for any."""
    providers = [unmet.nearest.manifest if unmet.nearest else None for unmet in unmet_needs]
    return all(m and m.indexed and component in (None, m.file.component) for m in providers)


def unmet_finding(manifest: Manifest, unmet_needs: list[UnmetNeed], key: str, fault: str) -> Finding:
    lacking = listed("its namespace" if unmet.need.target.name else "its API" for unmet in unmet_needs)
    verb = "would be" if manifest.excluded_by_mistake else "is"
    providers = [unmet.nearest.manifest for unmet in unmet_needs if unmet.nearest and unmet.nearest.manifest]
    return Finding(
        manifest.annotation(key),
        f"{manifest.in_words} {verb} applied on clusters that lack {lacking}",
        severity="warning" if manifest.excluded_by_mistake else None,
        related=[Related(provider.annotation(key), f"{provider} {fault}") for provider in providers],
        witness=unmet_needs[0].witness,
        effect=refusal_effect(unmet_needs[0]),
    )


def refusal_effect(unmet: UnmetNeed) -> str:
    target = unmet.need.target
    error = f'namespaces "{target.name}" not found' if target.name else f'no matches for kind "{target.kind}"'
    if unmet.need.manifest.excluded_by_mistake:
        return f"once its annotations are mended, the install never finishes: {error}"
    return (
        f"{'once hosted clusters can turn it off, ' if unmet.future_hosted else ''}the install never finishes: {error}"
    )
