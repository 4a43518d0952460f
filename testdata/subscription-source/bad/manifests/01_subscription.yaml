apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: lamp
  namespace: openshift-operators
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    capability.openshift.io/name: marketplace
spec:
  name: lamp
  source: redhat-operators
  sourceNamespace: openshift-config
