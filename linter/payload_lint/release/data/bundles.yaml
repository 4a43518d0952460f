# What OLM does with a bundle. The format is that of releases.yaml.

typed_kinds:  # OLM picks these by their kind alone, and decodes each into the Go type of `api_version`
- {names: [ClusterServiceVersion], api_version: operators.coreos.com/v1alpha1, why: Its catalog operator has a step for it.}
- {names: [ConfigMap, Secret, Service, ServiceAccount], api_version: v1, why: Its catalog operator has a step for each.}
- names: [ClusterRole, ClusterRoleBinding, Role, RoleBinding]
  api_version: rbac.authorization.k8s.io/v1
  why: Its catalog operator has a step for each.

cluster_scoped:  # custom kinds that a bundle may hold, and that get no namespace
- names: [ConsoleCLIDownload, ConsoleLink, ConsolePlugin, ConsoleQuickStart, ConsoleYAMLSample]
  why: The console's CRDs are cluster-scoped.

certificate_volumes:  # OLM mounts these into every container of a Deployment that serves a webhook or an API service
- name: apiservice-cert
  at: /apiserver.local.config/certificates
  names: [apiserver.crt, apiserver.key]
  why: An aggregated API server looks for its certificate there.
- name: webhook-cert
  at: /tmp/k8s-webhook-server/serving-certs
  names: [tls.crt, tls.key]
  why: The webhook server of controller-runtime looks for its certificate there.

made_by_others:  # kinds that a bundle's object may refer to, though no file has them
- {names: [ConfigMap, Secret], why: 'The user supplies them, or the operator writes them.'}
- {names: [ClusterRole, PriorityClass], why: 'Operators make them at run time, the platform''s own among them.'}

platform_kinds:  # the entries of the release index that a bundle is checked against
- names: [CustomResourceDefinition, ClusterRole, ClusterRoleBinding, PriorityClass]
  why: A bundle goes into a namespace of its own, so only cluster-scoped objects bear on it.
