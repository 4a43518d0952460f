# What OpenShift's tests and written conventions ask of manifests. The format is that of releases.yaml.

deprecated:  # `at` says where the name stands
- {at: node-label, names: [beta.kubernetes.io/os], instead: kubernetes.io/os, why: The API server warns of it.}
- {at: node-label, names: [beta.kubernetes.io/arch], instead: kubernetes.io/arch, why: The API server warns of it.}
- {at: node-label, names: [beta.kubernetes.io/instance-type], instead: node.kubernetes.io/instance-type, why: The API server warns of it.}
- {at: node-label, names: [failure-domain.beta.kubernetes.io/*], instead: the label under topology.kubernetes.io, why: The API server warns of it.}
- at: annotation
  names: [service.alpha.openshift.io/serving-cert-secret-name, service.alpha.openshift.io/inject-cabundle]
  instead: the annotation under service.beta.openshift.io
  why: The service CA reads the old name only for compatibility.
- at: annotation
  names: [seccomp.security.alpha.kubernetes.io/pod, container.seccomp.security.alpha.kubernetes.io/*]
  instead: securityContext.seccompProfile
  why: The API server warns of it.
- {at: annotation, names: [scheduler.alpha.kubernetes.io/critical-pod], instead: priorityClassName, why: It no longer does anything.}
- at: annotation
  names: [workload.openshift.io/management]
  instead: target.workload.openshift.io/management
  why: Workload partitioning reads only the new name.
- {at: pod-field, names: [serviceAccount], instead: serviceAccountName, why: The CVO does not merge the old field.}

proxy_containers:  # a part of the name, or of the image
- {names: [kube-rbac-proxy, oauth-proxy], why: Sidecars that guard another container's port.}
daemon_set_rollouts:
- {names: ["10%", "33%"], why: What OpenShift's test accepts as maxUnavailable.}
network_policies_expected:
- {names: ["openshift-*"], since: "4.20", why: Platform namespaces get policies from this release on.}
short_lived_credentials:  # the clouds on which ccoctl binds a role to the service accounts that a request names
- {names: [AWSProviderSpec], why: AWS has had short-lived credentials since before 4.9.}
- {names: [GCPProviderSpec], since: "4.10", why: Workload identity arrives on GCP.}
- {names: [AzureProviderSpec], since: "4.14", why: Workload identity arrives on Azure.}
