# The fields that name another object, beyond those of pods and of role bindings. The format is that of releases.yaml.
#
# `names` are the kinds that have the field, and `at` is its path, in which * is each item of a list. `to` is the kind
# that it names, as Kind or Kind.group. `in` is the path of the namespace, from the field's parent or after a / from the
# top. With no value there, a namespaced kind is looked for beside the object. `judged` is one of:
#   always     the object must be on every cluster that gets the reference
#   absent     it must be on some cluster
#   near-miss  operators make such objects at run time, so only a name that is nearly a known one counts
#
# A reference to a Service has the paths of its `port`, written as `in` is. That is a port's number or name, or with
# `by_endpoint`, its name or the number that it leads to on the pod.

references:
- {names: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration], at: webhooks.*.clientConfig.service.name, to: Service, in: namespace, port: [port], default_port: 443, judged: always, why: The API server calls it.}
- {names: [CustomResourceDefinition], at: spec.conversion.webhook.clientConfig.service.name, to: Service, in: namespace, port: [port], default_port: 443, judged: always, why: The API server calls it.}
- {names: [APIService], at: spec.service.name, to: Service, in: namespace, port: [port], default_port: 443, judged: always, why: The API server forwards to it.}
- {names: [ValidatingAdmissionPolicyBinding], at: spec.policyName, to: ValidatingAdmissionPolicy.admissionregistration.k8s.io, judged: always, why: Otherwise nothing is enforced.}
- {names: [FlowSchema], at: spec.priorityLevelConfiguration.name, to: PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io, judged: always, why: The API server ignores a schema that has no level.}
- {names: [FlowSchema], at: spec.rules.*.subjects.*.serviceAccount.name, to: ServiceAccount, in: namespace, judged: near-miss, why: Its requests get the level.}
- {names: [FlowSchema], at: spec.rules.*.subjects.*.serviceAccount.namespace, to: Namespace, judged: near-miss, why: That of the account.}
- {names: [CredentialsRequest], at: spec.secretRef.namespace, to: Namespace, judged: absent, why: The credentials are written there.}
- {names: [CredentialsRequest], at: spec.serviceAccountNames.*, to: ServiceAccount, in: /spec.secretRef.namespace, judged: near-miss, why: The cloud's role trusts these accounts.}
- {names: [ServiceMonitor, PodMonitor], at: spec.namespaceSelector.matchNames.*, to: Namespace, judged: near-miss, why: Prometheus looks for targets there.}
- {names: [ServiceMonitor], at: spec.endpoints.*.tlsConfig.ca.configMap.name, to: ConfigMap, judged: near-miss, why: The monitor is rejected without it.}
- {names: [ServiceMonitor], at: spec.endpoints.*.tlsConfig.cert.secret.name, to: Secret, judged: near-miss, why: The monitor is rejected without it.}
- {names: [ServiceMonitor], at: spec.endpoints.*.tlsConfig.keySecret.name, to: Secret, judged: near-miss, why: The monitor is rejected without it.}
- {names: [NetworkPolicy], at: spec.ingress.*.from.*.namespaceSelector.matchLabels.kubernetes\.io/metadata\.name, to: Namespace, judged: near-miss, why: The traffic comes from there.}
- {names: [NetworkPolicy], at: spec.egress.*.to.*.namespaceSelector.matchLabels.kubernetes\.io/metadata\.name, to: Namespace, judged: near-miss, why: The traffic goes there.}
- {names: [OperatorGroup], at: spec.targetNamespaces.*, to: Namespace, judged: near-miss, why: Its operators watch these.}
- {names: [ConsoleQuickStart], at: spec.nextQuickStart.*, to: ConsoleQuickStart.console.openshift.io, judged: near-miss, why: The console links to it.}
- {names: [ConsolePlugin], at: spec.backend.service.name, to: Service, in: namespace, port: [port], judged: near-miss, why: The console loads the plug-in from it.}
- {names: [ConsolePlugin], at: spec.service.name, to: Service, in: namespace, port: [port], judged: near-miss, why: The same in v1alpha1.}
- {names: [ConsolePlugin], at: spec.proxy.*.endpoint.service.name, to: Service, in: namespace, port: [port], judged: near-miss, why: The console forwards to it.}
- {names: [Route], at: spec.to.name, to: Service, port: [/spec.port.targetPort], by_endpoint: true, judged: near-miss, why: The router forwards to it.}
- {names: [Route], at: spec.alternateBackends.*.name, to: Service, port: [/spec.port.targetPort], by_endpoint: true, judged: near-miss, why: The router forwards to it too.}
- {names: [Ingress], at: spec.rules.*.http.paths.*.backend.service.name, to: Service, port: [port.name, port.number], judged: near-miss, why: A Route is made for it.}
- {names: [Ingress], at: spec.defaultBackend.service.name, to: Service, port: [port.name, port.number], judged: near-miss, why: It takes the other requests.}
- {names: [ServiceAccount], at: imagePullSecrets.*.name, to: Secret, judged: near-miss, why: Its pods pull with it.}
- {names: [StatefulSet], at: spec.serviceName, to: Service, judged: near-miss, why: It gives the pods their names.}
- {names: [Deployment, DaemonSet, StatefulSet, Job], at: spec.template.spec.imagePullSecrets.*.name, to: Secret, judged: near-miss, why: The kubelet pulls with it.}
- {names: [Deployment, DaemonSet, StatefulSet, Job], at: spec.template.spec.volumes.*.persistentVolumeClaim.claimName, to: PersistentVolumeClaim.core, judged: near-miss, why: The pod is not scheduled without it.}
- {names: [Deployment, DaemonSet, StatefulSet, Job], at: spec.template.spec.runtimeClassName, to: RuntimeClass.node.k8s.io, judged: absent, why: Admission refuses the pod without it.}
- {names: [PersistentVolumeClaim], at: spec.storageClassName, to: StorageClass.storage.k8s.io, judged: near-miss, why: It provisions the volume.}
- {names: [ClusterOperator], at: status.relatedObjects.*.namespace, to: Namespace, judged: near-miss, why: must-gather looks there.}

singletons:  # kinds of which their operators read only the object that is named `cluster`
- names: [APIServer, Authentication, Build, Console, DNS, FeatureGate, Image, Infrastructure, Ingress, Network, Node, OAuth,
          OperatorHub, Project, Proxy, Scheduler]
  group: config.openshift.io
  why: The cluster's settings.
- names: [Authentication, CloudCredential, Config, Console, CSISnapshotController, Etcd, InsightsOperator, KubeAPIServer,
          KubeControllerManager, KubeScheduler, KubeStorageVersionMigrator, MachineConfiguration, Network, OLM,
          OpenShiftAPIServer, OpenShiftControllerManager, ServiceCA, Storage]
  group: operator.openshift.io
  why: The settings of an operator.
