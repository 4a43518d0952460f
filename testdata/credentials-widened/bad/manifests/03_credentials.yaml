apiVersion: cloudcredential.openshift.io/v1
kind: CredentialsRequest
metadata:
  name: lamp
  namespace: openshift-cloud-credential-operator
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
spec:
  providerSpec: {kind: GCPProviderSpec, permissions: [compute.zones.get, compute.zones.list]}
