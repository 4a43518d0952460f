# A small operator with three mistakes, for trying payload-lint. It is part of the optional Console capability.
apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
    capability.openshift.io/name: Console
