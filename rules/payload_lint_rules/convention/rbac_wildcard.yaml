name: rbac-wildcard
level: note
default: false
documentation: |
  A role that grants `*`, or an account that is bound to `cluster-admin`.

  A wildcard also grants what is added later, and verbs such as `escalate` and `impersonate`.

  ```diff
   # manifests/01_role.yaml
   apiVersion: rbac.authorization.k8s.io/v1
   kind: ClusterRole
   metadata: {name: lamp}
   rules:
   - apiGroups: [apps]
     resources: [deployments]
  -  verbs: ["*"]
  +  verbs: [get, list, watch, update]
  ```
kinds: [Role, ClusterRole]
fields: [rules.*]
remedy: list those that it needs
fingerprint: '{{ self.?resources.or(self.?nonResourceURLs).orValue([])[0] }}{{ "/" + self.apiGroups.min() }}'
cases:
- code: verbs
  summary: It grants every verb.
  require: '!("*" in self.?verbs.orValue([]))'
  at: verbs
  message: >-
    {{ title }} grants all verbs, in its rule for {{ self.?resources.or(self.?nonResourceURLs).orValue([]) }}{{
    size(self.apiGroups) > 0 ? " in " : "" }}{{ self.apiGroups.sort().map(group, strings.quote(group)) }}
  effect: it also grants verbs such as escalate and impersonate
- code: resources
  summary: It grants every resource of a group.
  require: '!("*" in self.?resources.orValue([]))'
  at: resources
  message: >-
    {{ title }} grants all resources, in its rule for {{ self.?resources.or(self.?nonResourceURLs).orValue([]) }}{{
    size(self.apiGroups) > 0 ? " in " : "" }}{{ self.apiGroups.sort().map(group, strings.quote(group)) }}
  effect: it also grants whatever is added later
- code: groups
  summary: It grants in every API group.
  require: '!("*" in self.?apiGroups.orValue([]))'
  at: apiGroups
  message: >-
    {{ title }} grants all groups, in its rule for {{ self.?resources.or(self.?nonResourceURLs).orValue([]) }}{{
    size(self.apiGroups) > 0 ? " in " : "" }}{{ self.apiGroups.sort().map(group, strings.quote(group)) }}
  effect: it also grants whatever is added later
- code: cluster-admin
  summary: A ServiceAccount is bound to `cluster-admin`.
  kinds: [RoleBinding, ClusterRoleBinding]
  fields: [roleRef.name]
  require: self != "cluster-admin" || !object.?subjects.orValue([]).exists(subject, subject.kind == "ServiceAccount")
  message: "{{ title }} makes a ServiceAccount cluster-admin"
  effect: whoever controls its pods controls the cluster
  remedy: give it a role of its own
  fingerprint: roleRef.name
