name: suspicious-value
level: warning
documentation: |
  A value that the API server takes, and that the program which reads it does not.

  Among them are a quantity with the wrong unit, a star or a comma within a name in a role, a Service that is tied to
  one address family, and a misspelt severity or topology key.

  ```diff
   # manifests/01_role.yaml
   apiVersion: rbac.authorization.k8s.io/v1
   kind: ClusterRole
   metadata: {name: lamp-reader}
   rules:
   - apiGroups: [""]
     resources: [secrets]
  -  resourceNames: [lamp-*]
  +  resourceNames: [lamp-settings]
     verbs: [get]
  ```
message: in {{ title }}, {{ path }} is "{{ text }}"
merge: true
cases:  # those for the payload alone are about fields that operators set to suit the cluster
- code: misspelt
  summary: It is nearly one of the few words that its reader knows.
  each: pod
  fields: [schedulerName]
  near: [default-scheduler]
  require: meant == ""
  effect: no scheduler will place the pod
  remedy: write "{{ meant }}"
- code: unworkable
  summary: It is well formed, and cannot work on some clusters or on any.
  each: pod
  fields: [schedulerName]
  require: '!(self in ["default", "kube-scheduler"])'
  effect: no scheduler will place the pod
  remedy: remove the field
- code: misspelt
  each: pod
  fields:
  - topologySpreadConstraints.*.topologyKey
  - affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution.*.topologyKey
  - affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.*.topologyKey
  - affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution.*.podAffinityTerm.topologyKey
  near: [kubernetes.io/hostname, topology.kubernetes.io/zone, topology.kubernetes.io/region]
  require: meant == ""
  effect: no node has that label, so the pods will stay pending or will not be spread
  remedy: write "{{ meant }}"
- code: unworkable
  origins: [payload]
  each: container
  fields: [imagePullPolicy]
  require: self != "Never"
  effect: a node that lacks the image will not start the pod, and every update brings a new image
  remedy: write IfNotPresent
- code: unworkable
  each: container
  fields: [resources.requests.memory, resources.limits.memory]
  require: '!text.matches("^[1-9][0-9]{0,4}m?$")'
  effect: with no unit that is bytes, and with m it is thousandths of a byte
  remedy: write the unit Mi
- code: unworkable
  each: container
  fields: [resources.requests.cpu]
  require: '!text.matches("^([2-9][0-9]|[1-9][0-9]{2,}|10)$")'
  effect: that is whole cores, which few nodes have to spare, so the pod will stay pending
  remedy: write the unit m
- code: unworkable
  each: container
  fields: [resources.requests.memory]
  require: '!text.matches("^([3-9][0-9]|[1-9][0-9]{2,})Gi?$")'
  effect: few nodes have that much to spare, so the pod will stay pending
  remedy: write the unit Mi

- code: unworkable
  origins: [payload]
  kinds: [Service]
  fields: [spec.clusterIP]
  require: '!text.matches("^[0-9a-f.:]+$")'
  effect: the API server will refuse it wherever the service network is another
  remedy: remove the field
- code: unworkable
  origins: [payload]
  kinds: [Service]
  fields: [spec.ipFamilies.*, spec.ipFamilyPolicy]
  require: '!(self in ["IPv4", "IPv6", "RequireDualStack"])'
  effect: the API server will refuse it on a cluster that lacks an address family
  remedy: remove the field, or set only ipFamilyPolicy to PreferDualStack

- code: unworkable
  kinds: [Role, ClusterRole]
  fields: [rules.*.verbs.*, rules.*.resources.*, rules.*.apiGroups.*]
  require: '!self.matches("[ ,]")'
  effect: it is read as one name, and grants nothing
  remedy: make each name an item of the list
- code: unworkable
  kinds: [Role, ClusterRole]
  fields: [rules.*.apiGroups.*, rules.*.resourceNames.*]
  require: self == "*" || !self.contains("*") || self.endsWith("/*")  # the signers of a domain are named so
  effect: a star within a name is no wildcard, so it grants nothing
  remedy: list each name
- code: unworkable
  kinds: [Role, ClusterRole]
  fields: [rules.*.resources.*]
  require: '!self.matches("^[a-z]+/(logs|statuses|scales|evictions|tokens|Status)$")'
  effect: no such subresource exists, so it grants nothing
  remedy: write the subresource in the singular and in lower case
- code: unworkable
  kinds: [ClusterRole]
  fields: [rules.*.nonResourceURLs.*]
  require: '!self.matches("^[a-z]")'
  effect: every path starts with a slash, so it grants nothing
  remedy: start it with a slash

- code: misspelt
  kinds: [Namespace]
  fields: [metadata.annotations.workload\.openshift\.io/allowed]
  near: [management]
  require: meant == ""
  effect: its pods will not be moved to the reserved CPUs
  remedy: write "{{ meant }}"
- code: misspelt
  kinds: [ConfigMap]
  fields: [metadata.labels.config\.openshift\.io/inject-trusted-cabundle]
  near: ["true"]
  require: meant == ""
  effect: the network operator will not fill it, and a pod that needs the bundle will not start
  remedy: write "true"
- code: unworkable
  kinds: [ConfigMap]
  fields: [metadata.labels.config\.openshift\.io/inject-trusted-cabundle]
  require: '!(text in ["yes", "1"])'
  effect: the network operator will not fill it, and a pod that needs the bundle will not start
  remedy: write "true"
- code: misspelt
  kinds: [ClusterOperator]
  fields: [status.versions.*.name]
  near: [operator]
  require: meant == ""
  effect: the CVO will wait for a version under that name, which operators do not report
  remedy: write "{{ meant }}"
- code: misspelt
  kinds: [CredentialsRequest]
  fields: [spec.providerSpec.statementEntries.*.effect]
  near: [Allow, Deny]
  require: meant == ""
  effect: the cloud will refuse the policy
  remedy: write "{{ meant }}"

- code: misspelt
  kinds: [PrometheusRule]
  fields: [spec.groups.*.rules.*.labels.severity]
  near: [critical, warning, info, none]
  require: meant == ""
  effect: no route of Alertmanager will match the alert by its severity
  remedy: write "{{ meant }}"
- code: misspelt
  kinds: [ServiceMonitor]
  fields: &tls-files
  - spec.endpoints.*.tlsConfig.caFile
  - spec.endpoints.*.tlsConfig.certFile
  - spec.endpoints.*.tlsConfig.keyFile
  near: &files-of-prometheus
  - /etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt
  - /etc/prometheus/secrets/metrics-client-certs/tls.crt
  - /etc/prometheus/secrets/metrics-client-certs/tls.key
  require: meant == ""
  effect: nothing will be scraped, since Prometheus has no such file
  remedy: write "{{ meant }}"
- code: unworkable
  kinds: [ServiceMonitor]
  fields: *tls-files
  near: *files-of-prometheus
  require: >-
    meant != ""
    || !self.matches("^/etc/prometheus/(configmaps/serving-certs-ca-bundle|secrets/metrics-client-certs)/")
    || self.matches("(-bundle/service-ca[.]crt|-certs/tls[.](crt|key))$")
  effect: nothing will be scraped, since Prometheus has no such file
  remedy: name service-ca.crt, tls.crt or tls.key
