"""The rule `credentials-widened`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint import Code, Field, Finding, Manifest, Payload, Related, quoted, rule
from payload_lint.model.cvo import PreviousRelease
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.update.successions import deployed_variants, successions

EFFECT = "where credentials cannot be minted, the update will stick or the operator will fail"
CODES = {
    "patch": Code("It asks for more within one minor release."),
    "new-request": Code("It is added within one minor release."),
}


@rule("credentials-widened", "warning", requires="previous", codes=CODES)
def credentials_widened(payload: Payload) -> Iterator[Finding]:
    """A CredentialsRequest that asks for more cloud permissions in a patch release.

    Many clusters cannot grant them: their administrators make credentials by hand, or have removed the root credential.
    The cloud-credential operator holds back only minor updates for that, so a patch update starts and then sticks.
    It is checked only against what is known to be of the same minor release, as for a backport.

    Operands are not checked, since ccoctl reads only the payload's requests.

    ```diff
     # previous/release-metadata
     {"kind": "cincinnati-metadata-v0", "version": "4.20.1"}
     # previous/0000_50_lamp_03_credentials.yaml
     apiVersion: cloudcredential.openshift.io/v1
     kind: CredentialsRequest
     metadata: {name: lamp, namespace: openshift-cloud-credential-operator}
     spec:
       providerSpec: {kind: GCPProviderSpec, permissions: [compute.zones.get]}
     # manifests/03_credentials.yaml
     apiVersion: cloudcredential.openshift.io/v1
     kind: CredentialsRequest
     metadata: {name: lamp, namespace: openshift-cloud-credential-operator}
     spec:
    -  providerSpec: {kind: GCPProviderSpec, permissions: [compute.zones.get, compute.zones.list]}
    +  providerSpec: {kind: GCPProviderSpec, permissions: [compute.zones.get]}
    ```
    """
    requests = payload.of_kind("CredentialsRequest")
    for old, new, witness, start in successions(payload, requests):
        more = _gained(new, [old], payload)
        if start.same_minor and more:
            yield Finding(
                more[0],
                f"{new} gains {quoted({at.text for at in more})} in a patch release",
                code="patch",
                related=[Related(old["spec"]["providerSpec"], "as the previous release has it")],
                witness=witness,
                start=start.name,
                effect=EFFECT,
                remedy="wait for the next minor release, or make the operator work without the permission",
                fingerprint="permissions",
            )
    for start in payload.cvo.starts:
        if start.same_minor:
            yield from _new_requests(requests, start, payload)


def _new_requests(requests: list[Manifest], start: PreviousRelease[Payload], payload: Payload) -> Iterator[Finding]:
    """A request that fills the same Secret as an old request, and asks for no more, is only renamed."""
    olds = start.payload.of_kind("CredentialsRequest")
    for new in requests:
        if deployed_variants(start, new, payload) or may_be_unread(start.payload, new.identity):
            continue
        former = [old for old in olds if _purpose(old) == _purpose(new)]
        witness = payload.find_cluster(new)
        if witness and (not former or _gained(new, former, payload)):
            yield Finding(
                new.title,
                f"{new} is new in a patch release",
                code="new-request",
                witness=witness,
                start=start.name,
                effect=EFFECT,
                remedy="wait for the next minor release, or make the operator work without its Secret",
            )


def _purpose(request: Manifest) -> tuple[str, str, str]:
    """The cloud that a request is for, and the Secret that it fills."""
    spec = request["spec"]
    return spec["providerSpec"]["kind"].text, spec["secretRef"]["namespace"].text, spec["secretRef"]["name"].text


def _gained(new: Manifest, olds: list[Manifest], payload: Payload) -> list[Field]:
    old_permissions = [at.text for old in olds for at in _permissions(old, payload)]
    return [at for at in _permissions(new, payload) if not any(fnmatchcase(at.text, text) for text in old_permissions)]


def _permissions(request: Manifest, payload: Payload) -> Iterator[Field]:
    asking = payload.release.names("update/cloud_permissions")
    for at in request["spec"]["providerSpec"].strings():
        if next(step for step in reversed(at.path) if type(step) is str) in asking:
            yield at
