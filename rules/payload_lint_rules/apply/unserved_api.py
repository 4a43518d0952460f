"""The rule `unserved-api`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Related, rule
from payload_lint.model.guesses import may_be_newer
from payload_lint.model.schema.kinds import maturity, served_versions
from payload_lint.util.wording import did_you_mean, listed

VERSION = re.compile(r"v[0-9]+((alpha|beta)[0-9]+)?")
UNSERVED = "the CVO will fail on it for ever: UpdatePayloadResourceTypeMissing"
CODES = {
    "no-api-version": Code("It has no apiVersion.", blocks="both"),
    "core-without-version": Code("A core kind has none, which happens to work.", "warning"),
    "removed": Code("The release no longer serves the version.", blocks="both"),
    "crd-version": Code("Its CRD does not serve the version.", blocks="both"),
    "unknown": Code("No API serves the kind under that apiVersion.", blocks="both"),
    "removed-next": Code("The next release removes the version.", "note"),
}


@rule("unserved-api", "error", codes=CODES)
def unserved_api(payload: Payload) -> Iterator[Finding]:
    """An apiVersion that is malformed, removed, or not served for the kind.

    The CVO cannot resolve the kind, not even to delete the object. It is a warning for a core kind with no
    apiVersion, which happens to work, and a note if the next release removes the version.

    ```diff
     # manifests/01_budget.yaml
    -apiVersion: policy/v1beta1
    +apiVersion: policy/v1
     kind: PodDisruptionBudget
     metadata: {name: lamp, namespace: default}
     spec: {maxUnavailable: 1}
    ```
    """
    release = payload.release
    for manifest in payload.checked:
        at, kind = manifest["apiVersion"], payload.kinds.of(manifest)
        homes = [] if kind and manifest.version in kind.versions else _served_as(manifest, payload)
        remedy = f"write {listed(homes, 'or')}" if homes else ""
        if not manifest.api_version:
            yield Finding(
                at,
                f"{manifest} has no apiVersion",
                code="core-without-version" if kind else "no-api-version",
                effect="" if kind else UNSERVED,
                remedy=remedy,
            )
        elif release.has_removed(manifest.api_version, manifest.kind):
            yield Finding(
                at,
                f"release {release} no longer serves {manifest.kind} as {at.text}",
                code="removed",
                effect=UNSERVED,
                remedy=remedy,
            )
        elif kind and kind.crds:
            for crd in kind.crds:
                others = [other for other in kind.crds if manifest.version in served_versions(other)]
                if crd not in others and (witness := payload.find_cluster(manifest, crd, without=others)):
                    message = f'{manifest} has the version "{manifest.version}", which its CRD does not serve'
                    related = [
                        Related(crd["spec"]["versions"], f"serves {listed(sorted(served_versions(crd))) or 'none'}")
                    ]
                    yield Finding(
                        at,
                        message,
                        code="crd-version",
                        evidence="index" if crd.indexed else "files",
                        related=related,
                        witness=witness,
                        effect=UNSERVED,
                    )
                    break
        elif not _may_be_served(manifest, payload):
            yield _unknown(manifest, homes, payload)._replace(remedy=remedy)
        if (
            release.next
            and release.next.has_removed(at.text, manifest.kind)
            and not release.has_removed(at.text, manifest.kind)
        ):
            yield Finding(at, f"release {release.next} removes {at.text} of {manifest.kind}", code="removed-next")


def _unknown(manifest: Manifest, homes: list[str], payload: Payload) -> Finding:
    """A kind that resembles no other, or a later version of a known one, may just be newer than our tables."""
    at, siblings = manifest["apiVersion"], (api.kind for api in payload.kinds.known if api.group == manifest.group)
    hint, kind = "" if homes else did_you_mean(manifest.kind, siblings), payload.kinds.of(manifest)
    plausible = VERSION.fullmatch(manifest.version) and (
        maturity(manifest.version) > max(map(maturity, kind.versions), default=()) if kind else not (homes or hint)
    )
    may_be_new = plausible and may_be_newer(payload, manifest)
    message = f'no API serves {manifest.kind} as "{at.text}"{hint}'
    return Finding(at, message, code="unknown", evidence="guess" if may_be_new else "files", effect=UNSERVED)


def _may_be_served(manifest: Manifest, payload: Payload) -> bool:
    """For a kind with no CRD. One of an unknown group is left to missing-dependency."""
    kind = payload.kinds.of(manifest)
    if not kind and manifest.group not in payload.kinds.built_in_groups:
        return VERSION.fullmatch(manifest.version) is not None
    if kind and manifest.version in kind.versions:
        return True
    # A release that predates its Kubernetes table still has the versions that were removed between the two.
    release = payload.release.next if payload.kinds.table.version != payload.release.kubernetes else None
    while release and not release.has_removed(manifest.api_version, manifest.kind):
        release = release.next
    return release is not None


def _served_as(manifest: Manifest, payload: Payload) -> list[str]:
    """The apiVersions that do serve a kind of this name: the stable ones, if it has any."""
    known = [
        (api.group, version)
        for api, kind in payload.kinds.known.items()
        if api.kind == manifest.kind
        for version in kind.versions
    ]
    same_group = [pair for pair in known if pair[0] in (manifest.group, manifest.api_version)] or known
    stable = [pair for pair in same_group if pair[1][1:].isdigit()] or same_group
    return sorted({"/".join(filter(None, pair)) for pair in stable} - {manifest.api_version})
