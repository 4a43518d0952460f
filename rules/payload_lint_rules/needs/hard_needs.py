"""What the rules about a missing Namespace or kind share."""

from payload_lint import Finding, Gap, Manifest, Payload, Related, grouped, listed


def by_manifest(payload: Payload, cause: str) -> list[tuple[Manifest, list[Gap]]]:
    gaps = sorted((gap for gap in payload.gaps if gap.need.hard and gap.cause == cause), key=lambda gap: gap.someday)
    return list(grouped(gaps, lambda gap: gap.need.manifest).items())


def only_indexed(gaps: list[Gap], component: str | None) -> bool:
    """Whether all evidence is from the release index: from its entries for one component, or with None, for any."""
    providers = [gap.nearest.manifest if gap.nearest else None for gap in gaps]
    return all(m and m.indexed and component in (None, m.file.component) for m in providers)


def unmet_finding(manifest: Manifest, gaps: list[Gap], key: str, fault: str) -> Finding:
    lacking = listed("its namespace" if gap.need.target.name else "its API" for gap in gaps)
    verb = "would be" if manifest.dormant else "is"
    providers = [gap.nearest.manifest for gap in gaps if gap.nearest and gap.nearest.manifest]
    return Finding(
        manifest.annotation(key),
        f"{manifest.in_words} {verb} applied on clusters that lack {lacking}",
        severity="warning" if manifest.dormant else None,
        related=[Related(provider.annotation(key), f"{provider} {fault}") for provider in providers],
        witness=gaps[0].witness,
        effect=refusal_effect(gaps[0]),
    )


def refusal_effect(gap: Gap) -> str:
    target = gap.need.target
    error = f'namespaces "{target.name}" not found' if target.name else f'no matches for kind "{target.kind}"'
    if gap.need.manifest.dormant:
        return f"once its annotations are mended, the install never finishes: {error}"
    return f"{'once hosted clusters can turn it off, ' if gap.someday else ''}the install never finishes: {error}"
