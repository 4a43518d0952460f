"""The rule `credentials-account`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule

CODES = {
    "absent": Code("It has no `serviceAccountNames`."),
}


@rule("credentials-account", "warning", codes=CODES)
def credentials_account(payload: Payload) -> Iterator[Finding]:
    """A CredentialsRequest that names no ServiceAccount.

    On clusters with short-lived credentials, ccoctl lets only the named accounts assume the cloud role. With none, no
    pod can, and on AWS ccoctl stops with an error.

    ```diff
     # manifests/03_credentials.yaml
     apiVersion: cloudcredential.openshift.io/v1
     kind: CredentialsRequest
     metadata: {name: lamp, namespace: openshift-cloud-credential-operator}
     spec:
       secretRef: {name: cloud, namespace: default}
    +  serviceAccountNames: [lamp-operator]
       providerSpec: {kind: AWSProviderSpec}
    ```
    """
    clouds = payload.release.names("conventions/short_lived_credentials")
    for request in payload.of_kind("CredentialsRequest"):
        at = request["spec"]["serviceAccountNames"]
        if request["spec"]["providerSpec"]["kind"].text in clouds and not at:
            yield Finding(
                at,
                f"{request} names no ServiceAccount",
                effect="on clusters with short-lived credentials, no pod will be able to use it",
                remedy="list the accounts of the pods that mount its Secret",
                cause=request.file.component,
            )
