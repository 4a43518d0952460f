name: credentials-account
level: warning
documentation: |
  A CredentialsRequest that names no ServiceAccount.

  On clusters with short-lived credentials, ccoctl lets only the named accounts assume the cloud role. With none, no
  pod can, and on AWS ccoctl stops with an error. Operands are not checked, since their operators add the accounts.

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
code: absent
summary: It has no `serviceAccountNames`.
origins: [payload]
kinds: [CredentialsRequest]
facts: {clouds: conventions/short_lived_credentials}
require: '!(self.?spec.?providerSpec.?kind.orValue("") in clouds) || size(self.spec.?serviceAccountNames.orValue([])) > 0'
at: spec.serviceAccountNames
message: "{{ title }} names no ServiceAccount"
effect: on clusters with short-lived credentials, no pod will be able to use it
remedy: list the accounts of the pods that mount its Secret
merge: true
