name: networkpolicy-named-port
level: note
default: false
documentation: |
  A NetworkPolicy that gives a port by name.

  OVN-Kubernetes does not honour named ports, so the policy does not do what it says.

  ```diff
   # manifests/03_policy.yaml
   apiVersion: networking.k8s.io/v1
   kind: NetworkPolicy
   metadata: {name: lamp-metrics, namespace: default}
   spec:
     podSelector: {}
  -  ingress: [{ports: [{port: metrics}]}]
  +  ingress: [{ports: [{port: 8443}]}]
  ```
code: named
summary: The port is a name, not a number.
kinds: [NetworkPolicy]
fields: [spec.ingress.*.ports.*.port, spec.egress.*.ports.*.port]
require: type(self) != string || self == ""
message: '{{ title }} names the port "{{ self }}"'
effect: OVN-Kubernetes will not honour the port
remedy: give its number
fingerprint: "{{ self }}"
