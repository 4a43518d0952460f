# A small operator with no mistakes. The guides in docs/guides start from it.
apiVersion: v1
kind: Namespace
metadata:
  name: openshift-lamp
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
