"""The rule `credentials-widened`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from payload_lint import Code, Field, Finding, Manifest, Payload, Related, rule
from payload_lint.model.update.successions import successions
from payload_lint.util.wording import quoted

CODES = {
    "patch": Code("It asks for more within one minor release."),
}


@rule("credentials-widened", "warning", requires="previous", codes=CODES)
def credentials_widened(payload: Payload) -> Iterator[Finding]:
    """A CredentialsRequest that asks for more cloud permissions in a patch release.

    Many clusters cannot grant them: their administrators make credentials by hand, or have removed the root credential.
    The cloud-credential operator holds back only minor updates for that, so a patch update starts and then sticks.
    It is checked only if `--previous` is known to be of the same minor release.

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
    if not (payload.previous and payload.previous.same_minor):
        return
    for old, new, witness in successions(payload, payload.of_kind("CredentialsRequest")):
        had = [at.text for at in _permissions(old, payload)]
        if more := [at for at in _permissions(new, payload) if not any(fnmatchcase(at.text, text) for text in had)]:
            yield Finding(
                more[0],
                f"{new} gains {quoted({at.text for at in more})} in a patch release",
                related=[Related(old["spec"]["providerSpec"], "in the previous release")],
                witness=witness,
                effect="where credentials cannot be minted, the update will stick or the operator will fail",
                remedy="wait for the next minor release, or make the operator work without the permission",
                fingerprint="permissions",
            )


def _permissions(request: Manifest, payload: Payload) -> Iterator[Field]:
    asking = payload.release.names("update/cloud_permissions")
    for at in request["spec"]["providerSpec"].strings():
        if next(step for step in reversed(at.path) if type(step) is str) in asking:
            yield at
