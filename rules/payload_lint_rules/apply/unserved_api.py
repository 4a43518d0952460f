"""The rule `unserved-api`."""

import re
from collections.abc import Iterator, Sequence

from payload_lint import Code, Finding, Manifest, Payload, Related, did_you_mean, listed, near_miss, rule
from payload_lint.model.manifest.answers import NO, is_among
from payload_lint.model.manifest.manifest import from_files
from payload_lint.model.schema.kinds import maturity, served_versions
from payload_lint.model.staleness import may_be_newer
from payload_lint_rules.apply.violations import IF_NEW

VERSION = r"v[0-9]+((alpha|beta)[0-9]+)?"
UNSERVED = "the CVO will fail on it for ever: UpdatePayloadResourceTypeMissing"
CORRECT = "correct the kind or the apiVersion"
CODES = {
    "no-api-version": Code("It has no apiVersion.", blocks="both", remedy="add an apiVersion"),
    "core-without-version": Code(
        "A core kind has none, which happens to work.",
        "warning",
        effect="it works only because the CVO takes an empty version for v1",
    ),
    "removed": Code("The release no longer serves the version.", blocks="both"),
    "crd-version": Code(
        "Its CRD does not serve the version.", blocks="both", remedy="use a version that the CRD serves"
    ),
    "unknown": Code("No API serves the kind under that apiVersion.", blocks="both", remedy=CORRECT),
    "removed-next": Code(
        "The next release removes the version.",
        "note",
        effect="the CVO of that release will fail to apply it",
        remedy="move to a version that the next release serves",
    ),
}


@rule("unserved-api", "error", codes=CODES, origins=("payload", "operand"))
def unserved_api(payload: Payload) -> Iterator[Finding]:
    """An apiVersion that is malformed, removed, or not served for the kind.

    The CVO cannot resolve the kind, not even to delete the object. It is a warning for a core kind with no
    apiVersion, which happens to work, and a note if the next release removes the version. In an operand it is a
    warning, and a kind that we do not know is reported only if it nearly names one that we do.

    ```diff
     # manifests/01_budget.yaml
    -apiVersion: policy/v1beta1
    +apiVersion: policy/v1
     kind: PodDisruptionBudget
     metadata: {name: lamp, namespace: default}
     spec: {maxUnavailable: 1}
    ```
    """
    release, later = payload.release, payload.release.next
    for manifest in payload.checked:
        at, kind = manifest["apiVersion"], payload.kinds.of(manifest)
        is_removed = release.has_removed(manifest.api_version, manifest.kind)
        if manifest.origin.is_operand:
            yield from _operand(manifest, payload)
        elif not manifest.api_version:
            yield _without_version(manifest, payload)
        elif is_removed:
            message = f"release {release} no longer serves {manifest.kind} as {at.text}"
            yield Finding(at, message, code="removed", effect=UNSERVED, remedy=_remedy(manifest, payload))
        elif kind and kind.crds:
            yield from _crd_version(manifest, kind.crds, payload)
        elif not _may_be_served(manifest, payload):
            yield _unknown(manifest, payload)
        if later and not is_removed and later.has_removed(manifest.api_version, manifest.kind):
            yield Finding(at, f"release {later} removes {at.text} of {manifest.kind}", code="removed-next")
    yield from _no_longer_served(payload)


def _no_longer_served(payload: Payload) -> Iterator[Finding]:
    """Other components' resources, in a version that this component's CRD served before."""
    for need in payload.needs_of_others:
        manifest, kind = need.manifest, payload.kinds.known.get(need.target)
        was_served = any(manifest.version in served_versions(old) for old in payload.past.manifests(need.target))
        if kind and was_served:
            for finding in _crd_version(manifest, from_files(kind.crds), payload):
                remedy = f"go on serving the version, until {manifest.file.component} no longer uses it"
                yield finding._replace(evidence="index", remedy=remedy, group=manifest.api_version)


def _operand(manifest: Manifest, payload: Payload) -> Iterator[Finding]:
    """A Go type may decode it, whatever it is called. An operator may also bring APIs that we do not know."""
    if payload.release.has_removed(manifest.api_version, manifest.kind):
        message = f"release {payload.release} no longer serves {manifest.kind} as {manifest.api_version}"
        finding = Finding(manifest["apiVersion"], message, code="removed", cause=manifest.api_version)
    elif not manifest.api_version:
        finding = Finding(manifest["apiVersion"], f"{manifest} has no apiVersion", code="no-api-version")
    elif not _may_be_served(manifest, payload) or _has_misspelt_api(manifest, payload):
        if manifest.api_version == "v1" and any(".openshift.io/" in home for home in _served_as(manifest, payload)):
            return  # OpenShift's own kinds were once in the core group, and their Go types still decode that
        finding = _unknown(manifest, payload)
    else:
        return
    effect = "the operator will fail to apply it, unless its code converts it"
    if finding.evidence != "data":
        finding = finding._replace(evidence="guess", remedy=_remedy(manifest, payload))
    yield finding._replace(effect=effect)


def _has_misspelt_api(manifest: Manifest, payload: Payload) -> bool:
    """Whether an unknown kind is nearly a known one of its group, or its group nearly that of a known kind."""
    if payload.kinds.of(manifest):
        return False
    siblings = (api.kind for api in payload.kinds.known if api.group == manifest.group)
    homes = (api.group for api in payload.kinds.known if api.kind == manifest.kind)
    is_undotted = "." not in manifest.group  # a CRD's group has a dot
    return is_undotted or bool(near_miss(manifest.kind, siblings) or near_miss(manifest.group, homes))


def _without_version(manifest: Manifest, payload: Payload) -> Finding:
    finding = Finding(manifest["apiVersion"], f"{manifest} has no apiVersion", remedy=_remedy(manifest, payload))
    if payload.kinds.of(manifest):
        return finding._replace(code="core-without-version")
    return finding._replace(code="no-api-version", effect=UNSERVED)


def _crd_version(manifest: Manifest, crds: Sequence[Manifest], payload: Payload) -> Iterator[Finding]:
    serving = [crd for crd in crds if manifest.version in served_versions(crd)]
    for crd in crds:
        witness = payload.find_cluster(manifest, crd, without=serving)
        if witness:
            yield Finding(
                manifest["apiVersion"],
                f'{manifest} has the version "{manifest.version}", which its CRD does not serve',
                code="crd-version",
                evidence="index" if crd.origin.is_index else "files",
                related=[
                    Related(crd["spec"]["versions"], f"the CRD serves {listed(sorted(served_versions(crd))) or 'none'}")
                ],
                witness=witness,
                effect=UNSERVED,
            )
            return


def _unknown(manifest: Manifest, payload: Payload) -> Finding:
    """A kind that resembles no other, or a later version of a known one, may just be newer than our tables."""
    at, kind = manifest["apiVersion"], payload.kinds.of(manifest)
    homes = _served_as(manifest, payload)
    siblings = [api.kind for api in payload.kinds.known if api.group == manifest.group]
    message = f'no API serves {manifest.kind} as "{at.text}"'
    if not homes:
        message += did_you_mean(manifest.kind, siblings)
    if kind:
        is_plausible = maturity(manifest.version) > max(map(maturity, kind.versions), default=())
    else:
        is_plausible = not homes and not near_miss(manifest.kind, siblings)
    finding = Finding(at, message, code="unknown", effect=UNSERVED, remedy=_remedy(manifest, payload))
    if is_plausible and re.fullmatch(VERSION, manifest.version) and may_be_newer(payload, manifest):
        return finding._replace(evidence="data", remedy=f"{IF_NEW}; otherwise {finding.remedy or CORRECT}")
    return finding


def _remedy(manifest: Manifest, payload: Payload) -> str:
    homes = _served_as(manifest, payload)
    return f"write {listed(homes, 'or')}" if homes else ""


def _may_be_served(manifest: Manifest, payload: Payload) -> bool:
    """For a kind with no CRD. One of an unknown group is left to missing-dependency."""
    kind = payload.kinds.of(manifest)
    if not kind and manifest.group not in payload.kinds.built_in_groups:
        return re.fullmatch(VERSION, manifest.version) is not None
    if kind and is_among(manifest.version, kind.versions) is not NO:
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
