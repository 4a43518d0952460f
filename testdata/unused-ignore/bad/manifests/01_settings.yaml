# payload-lint: ignore[duplicate-key]
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: default
  annotations:
    include.release.openshift.io/self-managed-high-availability: "true"
