name: missing-create-only
level: warning
documentation: |
  A configuration singleton, named `cluster`, that is not create-only.

  Administrators edit such objects, and the CVO puts the manifest's whole `spec` back within minutes.

  Operands are not checked, since only the CVO reads the annotation.

  ```diff
   # manifests/01_config.yaml
   apiVersion: operator.openshift.io/v1
   kind: ServiceCA
   metadata:
     name: cluster
  +  annotations: {release.openshift.io/create-only: "true"}
   spec: {managementState: Managed}
  ```

  Fix safety: unsafe. Later changes to the manifest no longer reach existing clusters.
code: singleton
summary: The CVO reconciles its `spec`.
origins: [payload]
fields: [metadata.name]
facts: {typed: typed_kinds}
require: >-
  self != "cluster"
  || !object.apiVersion.contains(".openshift.io/")
  || object.apiVersion + "/" + object.kind in typed
  || !has(object.spec)
  || string(object.metadata.?annotations[?"release.openshift.io/create-only"].orValue("")).lowerAscii() == "true"
at: object.metadata.annotations.release\.openshift\.io/create-only
message: "{{ title }} is not create-only"
effect: the CVO will undo an administrator's changes to its spec
remedy: 'add release.openshift.io/create-only: "true"'
fix: {value: "true", risk: later changes to the manifest will no longer reach existing clusters}
