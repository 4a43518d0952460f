# What the API server makes of a built-in object when it stores it. The format is that of releases.yaml.
# tests/integration/test_stored_form.py holds these against a real server.

# `at` is a Go type, and a field that it lacks in some release is skipped. `when` is what other fields must be.
# The CVO fills in the same defaults before it compares a kind that it has a type for, except under `cvo_misses`.
defaults:
- {at: core.PodTemplateSpec, values: {metadata: {}}, why: Go writes out an empty struct.}
- at: core.PodSpec
  values: {dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, securityContext: {},
           terminationGracePeriodSeconds: 30}
  why: Defaults of a pod.
- at: core.Container
  values: {imagePullPolicy: IfNotPresent, resources: {}, terminationMessagePath: /dev/termination-log,
           terminationMessagePolicy: File}
  why: Defaults of a container whose image is pinned by digest, as oc leaves those of a release.
- {at: core.ContainerPort, values: {protocol: TCP}, why: Default of a port.}
- at: core.Probe
  values: {timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
  why: Defaults of a probe.
- {at: core.HTTPGetAction, values: {scheme: HTTP}, why: Default of a probe or hook.}
- {at: core.HTTPGetAction, values: {path: /}, cvo_misses: httpGet, why: The CVO fills in only the scheme.}
- {at: core.ObjectFieldSelector, values: {apiVersion: v1}, cvo_misses: volumes, why: The CVO fills it in only in variables.}
- {at: core.ResourceFieldSelector, values: {divisor: "0"}, why: Go writes out an empty quantity.}
- {at: core.ConfigMapVolumeSource, values: {defaultMode: 420}, why: Default of a volume.}
- {at: core.SecretVolumeSource, values: {defaultMode: 420}, why: Default of a volume.}
- {at: core.DownwardAPIVolumeSource, values: {defaultMode: 420}, why: Default of a volume.}
- {at: core.ProjectedVolumeSource, values: {defaultMode: 420}, why: Default of a volume.}
- {at: core.HostPathVolumeSource, values: {type: ""}, why: Default of a volume.}
- {at: core.ServiceAccountTokenProjection, values: {expirationSeconds: 3600}, why: Default of a token.}
- {at: core.Secret, values: {type: Opaque}, why: Default of a Secret.}
- {at: core.ServiceSpec, values: {type: ClusterIP, sessionAffinity: None}, why: Defaults of a Service.}
- at: core.ServiceSpec
  when: {type: [ClusterIP, NodePort, LoadBalancer]}
  values: {internalTrafficPolicy: Cluster, ipFamilyPolicy: SingleStack}
  why: Defaults of a Service that has pods.
- at: core.ServiceSpec
  when: {type: [NodePort, LoadBalancer]}
  values: {externalTrafficPolicy: Cluster}
  why: Default of a Service that is reached from outside.
- {at: core.ServicePort, values: {protocol: TCP}, why: Default of a port.}
- at: apps.DeploymentSpec
  values: {replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600, strategy: {}}
  why: Defaults of a Deployment.
- {at: apps.DeploymentStrategy, values: {type: RollingUpdate}, why: Default of a Deployment.}
- {at: apps.DeploymentStrategy, when: {type: [RollingUpdate]}, values: {rollingUpdate: {}}, why: It holds further defaults.}
- {at: apps.RollingUpdateDeployment, values: {maxSurge: 25%, maxUnavailable: 25%}, why: Defaults of a rollout.}
- {at: apps.DaemonSetSpec, values: {revisionHistoryLimit: 10, updateStrategy: {}}, why: Defaults of a DaemonSet.}
- {at: apps.DaemonSetUpdateStrategy, values: {type: RollingUpdate}, why: Default of a DaemonSet.}
- {at: apps.DaemonSetUpdateStrategy, when: {type: [RollingUpdate]}, values: {rollingUpdate: {}}, why: It holds further defaults.}
- {at: apps.RollingUpdateDaemonSet, values: {maxSurge: 0, maxUnavailable: 1}, why: Defaults of a rollout.}
- at: apps.StatefulSetSpec
  values: {replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: OrderedReady, serviceName: "",
           updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 0}}}
  why: Defaults of a StatefulSet.
- at: apps.StatefulSetSpec
  values: {persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}}
  since: "4.14"
  why: On by default from Kubernetes 1.27.
- at: batch.CronJobSpec
  values: {concurrencyPolicy: Allow, suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1}
  why: Defaults of a CronJob.
- {at: batch.JobTemplateSpec, values: {metadata: {}}, why: Go writes out an empty struct.}
- {at: rbac.RoleRef, values: {apiGroup: rbac.authorization.k8s.io}, why: Default of a binding.}
- at: rbac.Subject
  when: {kind: [User, Group]}
  values: {apiGroup: rbac.authorization.k8s.io}
  cvo_misses: subjects
  why: The CVO compares subjects as they are written.
- {at: networking.NetworkPolicy, values: {spec: {}}, why: Go writes out an empty struct.}
- {at: policy.PodDisruptionBudget, values: {spec: {}}, why: Go writes out an empty struct.}
- {at: storage.CSIDriver, values: {spec: {}}, why: Go writes out an empty struct.}
- {at: networking.NetworkPolicySpec, values: {podSelector: {}}, why: Go writes out an empty struct.}
- {at: networking.NetworkPolicyPort, values: {protocol: TCP}, why: Default of a port.}
- {at: scheduling.PriorityClass, values: {preemptionPolicy: PreemptLowerPriority, value: 0}, why: Defaults of a PriorityClass.}
- {at: storage.StorageClass, values: {reclaimPolicy: Delete, volumeBindingMode: Immediate}, why: Defaults of a StorageClass.}
- at: storage.CSIDriverSpec
  values: {attachRequired: true, podInfoOnMount: false, requiresRepublish: false, storageCapacity: false,
           fsGroupPolicy: ReadWriteOnceWithFSType, volumeLifecycleModes: [Persistent]}
  why: Defaults of a CSIDriver.
- {at: storage.CSIDriverSpec, values: {seLinuxMount: false}, since: "4.14", why: On by default from Kubernetes 1.27.}
- at: admissionregistration.ValidatingWebhook
  values: &webhook {failurePolicy: Fail, matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}, timeoutSeconds: 10}
  why: Defaults of a webhook.
- {at: admissionregistration.MutatingWebhook, values: *webhook, why: Defaults of a webhook.}
- {at: admissionregistration.MutatingWebhook, values: {reinvocationPolicy: Never}, why: Default of a mutating webhook.}
- {at: admissionregistration.RuleWithOperations, values: {scope: "*"}, why: Default of a rule.}
- {at: admissionregistration.NamedRuleWithOperations, values: {scope: "*"}, why: Default of a rule.}
- {at: admissionregistration.ServiceReference, values: {port: 443}, cvo_misses: webhooks, why: The CVO does not fill it in.}
- {at: admissionregistration.ValidatingAdmissionPolicySpec, values: {failurePolicy: Fail}, why: Default of a policy.}
- at: admissionregistration.MatchResources
  values: {matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}}
  why: Defaults of a policy and its binding.
- {at: apiregistration.ServiceReference, values: {port: 443}, why: Default of an APIService.}
- {at: flowcontrol.FlowSchemaSpec, values: {matchingPrecedence: 1000}, why: Default of a FlowSchema.}
- at: flowcontrol.LimitedPriorityLevelConfiguration
  values: {assuredConcurrencyShares: 30, nominalConcurrencyShares: 30}
  why: Default of a priority level, under its old name and its new.
- {at: flowcontrol.LimitedPriorityLevelConfiguration, values: {lendablePercent: 0}, since: "4.13", why: New in Kubernetes 1.26.}
- {at: flowcontrol.QueuingConfiguration, values: {queues: 64, handSize: 8, queueLengthLimit: 50}, why: Defaults of queuing.}

zero_is_absent:  # any other false or 0 is a pointer in Go, and is kept
- names: [hostNetwork, hostPID, hostIPC, hostPort, stdin, stdinOnce, tty, readOnly, initialDelaySeconds, timeoutSeconds,
          periodSeconds, successThreshold, failureThreshold, paused, minReadySeconds, nodePort, targetPort,
          publishNotReadyAddresses, globalDefault, clusterScope, insecureSkipTLSVerify, matchingPrecedence]
  why: Go leaves out these fields when they are false or 0.
empty_is_kept:  # any other empty string is left out
- {names: [storageClassName, runtimeClassName, reclaimPolicy], why: They are pointers in Go.}

# What admission is certain to see. In these Go types, a field that the stored form lacks is surely absent, but for the
# `doubts` below. In any other type, only a value that the manifest writes out is known.
# tests/integration/test_policies.py holds both lists against a real server.
complete:
- names: [meta.ObjectMeta, meta.LabelSelector, meta.LabelSelectorRequirement, core.Namespace, core.ConfigMap, core.Secret,
          core.ServiceAccount, core.Service, core.ServiceSpec, core.ServicePort, core.LocalObjectReference,
          apps.Deployment, apps.DeploymentSpec, apps.DeploymentStrategy, apps.RollingUpdateDeployment, apps.DaemonSet,
          apps.DaemonSetSpec, apps.DaemonSetUpdateStrategy, apps.RollingUpdateDaemonSet, apps.StatefulSet,
          apps.StatefulSetSpec, batch.Job, batch.JobSpec, batch.CronJob, batch.CronJobSpec, batch.JobTemplateSpec,
          core.PodTemplateSpec, core.PodSpec, core.PodSecurityContext, core.Toleration, core.Affinity, core.Container,
          core.ContainerPort, core.EnvVar, core.EnvVarSource, core.EnvFromSource, core.ResourceRequirements, core.Probe,
          core.HTTPGetAction, core.SecurityContext, core.Capabilities, core.SeccompProfile, core.VolumeMount, core.Volume,
          core.ConfigMapVolumeSource, core.SecretVolumeSource, core.HostPathVolumeSource, core.EmptyDirVolumeSource,
          rbac.Role, rbac.ClusterRole, rbac.PolicyRule, rbac.RoleBinding, rbac.ClusterRoleBinding, rbac.RoleRef,
          rbac.Subject, networking.NetworkPolicy, networking.NetworkPolicySpec, networking.NetworkPolicyIngressRule,
          networking.NetworkPolicyEgressRule, networking.NetworkPolicyPeer, networking.NetworkPolicyPort,
          policy.PodDisruptionBudget, policy.PodDisruptionBudgetSpec, scheduling.PriorityClass, storage.StorageClass]
  why: The defaults above are all that these types have.

# `names` are fields of the type `at`, or of its part `under`. `how` is one of:
#   filled-in  it is known only if the manifest has it      extended   the mapping may gain keys
#   gated      it is known only if the manifest lacks it    rewritten  it is never known
doubts:
- at: meta.ObjectMeta
  how: rewritten
  names: [uid, resourceVersion, generation, creationTimestamp, deletionTimestamp, deletionGracePeriodSeconds,
          managedFields, ownerReferences, finalizers, selfLink]
  why: The server and the CVO set these.
- {at: core.Namespace, how: rewritten, names: [spec], why: The server adds a finalizer.}
- {at: core.ServiceAccount, how: rewritten, names: [secrets], why: The server keeps only their names.}
- {at: core.Pod, how: rewritten, names: [spec], why: Many admission plug-ins change a pod.}
- {at: core.Pod, under: [metadata], how: extended, names: [labels, annotations], why: Admission plug-ins add some.}
- {at: core.Container, how: filled-in, names: [imagePullPolicy], why: The default depends on the image's tag.}
- {at: core.ContainerPort, how: filled-in, names: [hostPort], why: Only some kinds get it on the host network.}
- at: core.ServiceSpec
  how: filled-in
  names: [clusterIP, clusterIPs, healthCheckNodePort, allocateLoadBalancerNodePorts, externalTrafficPolicy]
  why: The server allocates them, or their defaults depend on other fields.
- at: core.ServiceSpec
  how: rewritten
  names: [ipFamilies, ipFamilyPolicy, internalTrafficPolicy, sessionAffinityConfig]
  why: The server fits them to the cluster's networks, and to the Service's other fields.
- {at: core.ServicePort, how: filled-in, names: [nodePort], why: The server allocates it.}
- at: apps.DaemonSet
  under: [metadata, annotations]
  how: rewritten
  names: [deprecated.daemonset.template.generation]
  why: The server keeps a counter there.
- at: apps.StatefulSetSpec
  how: rewritten
  names: [updateStrategy, persistentVolumeClaimRetentionPolicy]
  why: Their own fields have defaults too.
- {at: batch.Job, under: [metadata], how: filled-in, names: [labels], why: A Job with no labels gets those of its pods.}
- {at: batch.Job, under: [metadata, annotations], how: rewritten, names: [batch.kubernetes.io/job-tracking], why: Older servers add it.}
- {at: batch.Job, under: [spec, template, metadata], how: extended, names: [labels], why: The server adds the Job's name and UID.}
- {at: batch.Job, under: [spec], how: rewritten, names: [selector], why: The server makes one from the UID.}
- at: batch.Job
  under: [spec]
  how: filled-in
  names: [manualSelector, backoffLimit, podReplacementPolicy]
  why: Their defaults depend on other fields, or on the version.
- {at: core.ReplicationController, under: [metadata], how: filled-in, names: [labels], why: It gets those of its pods if it has none.}
- {at: rbac.Role, how: filled-in, names: [rules], why: Go writes a null for no rules.}
- {at: rbac.ClusterRole, how: filled-in, names: [rules], why: Go writes a null for no rules.}
- {at: apiextensions.CustomResourceDefinitionVersion, how: rewritten, names: [schema], why: Go drops its empty values.}
- at: core.PodSpec
  how: gated
  names: [hostUsers, hostnameOverride, resourceClaims, resources, schedulingGroup, workloadRef]
  why: &gated The server drops them while their feature gates are off.
- {at: core.PodSecurityContext, how: gated, names: [seLinuxChangePolicy, supplementalGroupsPolicy], why: *gated}
- {at: core.Container, how: gated, names: [resizePolicy, restartPolicy, restartPolicyRules], why: *gated}
- {at: core.SecurityContext, how: gated, names: [procMount], why: *gated}
- {at: core.EnvVarSource, how: gated, names: [fileKeyRef], why: *gated}
- {at: core.VolumeMount, how: gated, names: [recursiveReadOnly], why: *gated}
- {at: core.ServiceSpec, how: gated, names: [trafficDistribution], why: *gated}
- {at: batch.JobSpec, how: gated, names: [managedBy, successPolicy], why: *gated}
- {at: core.VolumeProjection, how: gated, names: [clusterTrustBundle, podCertificate], why: *gated}
- {at: core.PersistentVolumeClaimSpec, how: gated, names: [dataSource, dataSourceRef, volumeAttributesClassName], why: *gated}
- {at: storage.CSIDriverSpec, how: gated, names: [nodeAllocatableUpdatePeriodSeconds], why: *gated}
