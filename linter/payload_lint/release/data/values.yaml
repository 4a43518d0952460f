# Values that the API server takes, and that whoever reads them does not. The format is that of releases.yaml.
#
# `names` are the kinds that have the field, or `pod` for any workload's pod spec and `container` for each of its
# containers. `at` are paths as in references.yaml. A value is suspect if it is `near` one of some words without being
# any, or if all of it matches the regular expression `wrong`. `why` is what then happens, and `fix` what to do. An entry
# for the `payload` only is about a field that operators set to suit the cluster.

values:
- names: [pod]
  at: [schedulerName]
  near: [default-scheduler]
  wrong: default|kube-scheduler
  why: No scheduler will place the pod.
  fix: remove the field
- names: [pod]
  at: [topologySpreadConstraints.*.topologyKey, affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution.*.topologyKey,
       affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.*.topologyKey,
       affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution.*.podAffinityTerm.topologyKey]
  near: [kubernetes.io/hostname, topology.kubernetes.io/zone, topology.kubernetes.io/region]
  why: No node has that label, so the pods will stay pending or will not be spread.
- names: [container]
  at: [imagePullPolicy]
  wrong: Never
  why: A node that lacks the image will not start the pod, and every update brings a new image.
  fix: write IfNotPresent
  payload: true
- names: [container]
  at: [resources.requests.memory, resources.limits.memory]
  wrong: '[1-9][0-9]{0,4}m?'
  why: With no unit that is bytes, and with m it is thousandths of a byte.
  fix: write the unit Mi
- names: [container]
  at: [resources.requests.cpu]
  wrong: '[2-9][0-9]|[1-9][0-9]{2,}|10'
  why: That is whole cores, which few nodes have to spare, so the pod will stay pending.
  fix: write the unit m
- names: [container]
  at: [resources.requests.memory]
  wrong: ([3-9][0-9]|[1-9][0-9]{2,})Gi?
  why: Few nodes have that much to spare, so the pod will stay pending.
  fix: write the unit Mi

- names: [Service]
  at: [spec.clusterIP]
  wrong: '[0-9a-f.:]+'
  why: The API server will refuse it wherever the service network is another.
  fix: remove the field
  payload: true
- names: [Service]
  at: [spec.ipFamilies.*, spec.ipFamilyPolicy]
  wrong: IPv4|IPv6|RequireDualStack
  why: The API server will refuse it on a cluster that lacks an address family.
  fix: remove the field, or set only ipFamilyPolicy to PreferDualStack
  payload: true

- names: [Role, ClusterRole]
  at: [rules.*.verbs.*, rules.*.resources.*, rules.*.apiGroups.*]
  wrong: '.*[ ,].*'
  why: It is read as one name, and grants nothing.
  fix: make each name an item of the list
- names: [Role, ClusterRole]
  at: [rules.*.apiGroups.*, rules.*.resourceNames.*]
  wrong: '(?!.*/\*$)(.+\*.*|\*.+)'  # the signers of a domain are named as example.com/*
  why: A star within a name is no wildcard, so it grants nothing.
  fix: list each name
- names: [Role, ClusterRole]
  at: [rules.*.resources.*]
  wrong: '[a-z]+/(logs|statuses|scales|evictions|tokens|Status)'
  why: No such subresource exists, so it grants nothing.
  fix: write the subresource in the singular and in lower case
- names: [ClusterRole]
  at: [rules.*.nonResourceURLs.*]
  wrong: '[a-z].*'
  why: Every path starts with a slash, so it grants nothing.
  fix: start it with a slash

- names: [Namespace]
  at: [metadata.annotations.workload\.openshift\.io/allowed]
  near: [management]
  why: Its pods will not be moved to the reserved CPUs.
- names: [ConfigMap]
  at: [metadata.labels.config\.openshift\.io/inject-trusted-cabundle]
  near: ["true"]
  wrong: 'yes|1'
  why: The network operator will not fill it, and a pod that needs the bundle will not start.
  fix: write "true"
- names: [ClusterOperator]
  at: [status.versions.*.name]
  near: [operator]
  why: The CVO will wait for a version under that name, which operators do not report.
- names: [CredentialsRequest]
  at: [spec.providerSpec.statementEntries.*.effect]
  near: [Allow, Deny]
  why: The cloud will refuse the policy.

- names: [PrometheusRule]
  at: [spec.groups.*.rules.*.labels.severity]
  near: [critical, warning, info, none]
  why: No route of Alertmanager will match the alert by its severity.
- names: [ServiceMonitor]
  at: [spec.endpoints.*.tlsConfig.caFile, spec.endpoints.*.tlsConfig.certFile, spec.endpoints.*.tlsConfig.keyFile]
  near: [/etc/prometheus/configmaps/serving-certs-ca-bundle/service-ca.crt, /etc/prometheus/secrets/metrics-client-certs/tls.crt,
         /etc/prometheus/secrets/metrics-client-certs/tls.key]
  wrong: /etc/prometheus/(configmaps/serving-certs-ca-bundle/(?!service-ca\.crt$)|secrets/metrics-client-certs/(?!tls\.(crt|key)$)).*
  why: Nothing will be scraped, since Prometheus has no such file.
  fix: name service-ca.crt, tls.crt or tls.key
