name: webhook-scope
level: note
default: false
documentation: |
  A webhook for pods that does not leave out the namespaces of the control plane.

  The pods that bring a cluster up are in namespaces with a run level. They must not wait for a webhook whose own pods
  need the control plane.

  ```diff
   # manifests/05_webhook.yaml
   apiVersion: admissionregistration.k8s.io/v1
   kind: MutatingWebhookConfiguration
   metadata: {name: lamp}
   webhooks:
   - name: light.lamp.example.com
     rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  +  namespaceSelector:
  +    matchExpressions: [{key: openshift.io/run-level, operator: NotIn, values: ["0", "1"]}]
  ```
code: all-pods
summary: It has no selector and no condition.
kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
fields: [webhooks.*]
require: >-
  !self.?rules.orValue([]).exists(rule,
    rule.apiGroups.exists(group, group in ["", "*"]) && rule.resources.exists(name, name in ["pods", "*", "*/*"]))
  || size(self.?namespaceSelector.orValue({})) > 0
  || size(self.?objectSelector.orValue({})) > 0
  || size(self.?matchConditions.orValue([])) > 0
at: namespaceSelector
message: the webhook "{{ self.name }}" of {{ title }} is asked about every pod
effect: the pods of the control plane will wait for it while it is down
remedy: leave out the namespaces that have the label openshift.io/run-level
fingerprint: "{{ self.name }}"
