name: default-service-account
level: note
default: false
documentation: |
  A pod or a binding that uses a namespace's `default` ServiceAccount.

  Every pod that names no account gets that one, and with it whatever rights it has been given.

  ```diff
   # manifests/02_pod.yaml
   apiVersion: v1
   kind: Pod
   metadata: {name: lamp, namespace: default}
   spec:
  +  serviceAccountName: lamp
     containers:
     - name: operator
       image: example.com/lamp
  ```
cases:
- code: pod
  summary: A pod runs as the default account.
  each: pod
  require: '!(self.?serviceAccountName.or(self.?serviceAccount).orValue("") in ["", "default"])'
  at: serviceAccountName
  message: "{{ title }} runs as the default ServiceAccount"
  effect: it will share its rights with every pod there that names no account
  remedy: give it an account of its own
- code: binding
  summary: A binding gives the default account rights.
  kinds: [RoleBinding, ClusterRoleBinding]
  fields: [subjects.*]
  require: self.?kind.orValue("") != "ServiceAccount" || self.?name.orValue("") != "default"
  message: >-
    {{ title }} gives rights to the default ServiceAccount of
    {{ self.?namespace.or(object.metadata.?namespace).orValue("its namespace") }}
  effect: every pod there that names no account will have those rights
  remedy: bind an account of the workload's own
