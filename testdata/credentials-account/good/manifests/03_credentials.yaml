apiVersion: cloudcredential.openshift.io/v1
kind: CredentialsRequest
metadata:
  name: lamp
  namespace: openshift-cloud-credential-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  secretRef: {name: cloud, namespace: default}
  serviceAccountNames: [lamp-operator]
  providerSpec: {kind: AWSProviderSpec}
