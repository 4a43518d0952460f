# What the API server checks on built-in kinds, beyond types. Kubernetes' OpenAPI definitions lack most of it, and
# their `required` lists name fields that Go or the server fills in, so make_tables.py uses these instead.
# An empty or zero value counts as absent. Every entry is tested on a real server by tests/integration/test_api_server.py
# where the corpus has an object that uses it.

patterns:
  label: &label {pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", maxLength: 63}
  subdomain: &subdomain {pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$", maxLength: 253}
  port: &port {minimum: 1, maximum: 65535}
  protocol: &protocol {enum: [TCP, UDP, SCTP]}
  count: &count {minimum: 0}
  mode: &mode {minimum: 0, maximum: 511}
  key: &key {pattern: "^[-._a-zA-Z0-9]+$", maxLength: 253}

definitions:
  meta.v1.LabelSelectorRequirement: {required: [key, operator], operator: {enum: [In, NotIn, Exists, DoesNotExist]}}
  core.v1.PodSpec:
    required: [containers]
    restartPolicy: {enum: [Always, OnFailure, Never]}
    dnsPolicy: {enum: [ClusterFirstWithHostNet, ClusterFirst, Default, None]}
    serviceAccountName: *subdomain
    priorityClassName: *subdomain
  core.v1.Container:
    required: [name, image]
    name: *label
    imagePullPolicy: {enum: [Always, Never, IfNotPresent]}
    terminationMessagePolicy: {enum: [File, FallbackToLogsOnError]}
  core.v1.ContainerPort:
    required: [containerPort]
    containerPort: *port
    hostPort: *port
    protocol: *protocol
    name: {pattern: "^[a-z0-9]+(-[a-z0-9]+)*$", maxLength: 15}
  core.v1.EnvVar: {required: [name]}
  core.v1.ObjectFieldSelector: {required: [fieldPath]}
  core.v1.ConfigMapKeySelector: {required: [key], key: *key}
  core.v1.SecretKeySelector: {required: [key], key: *key}
  core.v1.Volume: {required: [name], name: *label}
  core.v1.VolumeMount:
    required: [name, mountPath]
    mountPropagation: {enum: [None, HostToContainer, Bidirectional]}
  core.v1.KeyToPath: {required: [key, path], mode: *mode}
  core.v1.ConfigMapVolumeSource: {required: [name], defaultMode: *mode}
  core.v1.SecretVolumeSource: {required: [secretName], defaultMode: *mode}
  core.v1.ProjectedVolumeSource: {defaultMode: *mode}
  core.v1.ServiceAccountTokenProjection: {required: [path], expirationSeconds: {minimum: 600}}
  core.v1.HostPathVolumeSource:
    required: [path]
    type: {enum: [DirectoryOrCreate, Directory, FileOrCreate, File, Socket, CharDevice, BlockDevice]}
  core.v1.Probe:
    {initialDelaySeconds: *count, timeoutSeconds: *count, periodSeconds: *count, successThreshold: *count, failureThreshold: *count}
  core.v1.HTTPGetAction: {required: [port], scheme: {enum: [HTTP, HTTPS]}}
  core.v1.TCPSocketAction: {required: [port]}
  core.v1.Toleration:
    operator: {enum: [Exists, Equal, Lt, Gt]}
    effect: {enum: [NoSchedule, PreferNoSchedule, NoExecute]}
  core.v1.NodeSelectorRequirement: {required: [key, operator], operator: {enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}}
  core.v1.PodAffinityTerm: {required: [topologyKey]}
  core.v1.WeightedPodAffinityTerm: {required: [weight], weight: {minimum: 1, maximum: 100}}
  core.v1.SeccompProfile: {required: [type], type: {enum: [RuntimeDefault, Unconfined, Localhost]}}
  core.v1.SecurityContext: {runAsUser: *count, runAsGroup: *count}
  core.v1.PodSecurityContext: {runAsUser: *count, runAsGroup: *count, fsGroup: *count}
  core.v1.ServiceSpec:
    type: {enum: [ClusterIP, NodePort, LoadBalancer, ExternalName]}
    sessionAffinity: {enum: [None, ClientIP]}
    internalTrafficPolicy: {enum: [Cluster, Local]}
  core.v1.ServicePort: {required: [port], port: *port, name: *label, protocol: *protocol}
  apps.v1.Deployment: {required: [spec]}
  apps.v1.DeploymentSpec: {required: [selector, template], replicas: *count, minReadySeconds: *count, revisionHistoryLimit: *count}
  apps.v1.DeploymentStrategy: {type: {enum: [Recreate, RollingUpdate]}}
  apps.v1.DaemonSet: {required: [spec]}
  apps.v1.DaemonSetSpec: {required: [selector, template]}
  apps.v1.DaemonSetUpdateStrategy: {type: {enum: [OnDelete, RollingUpdate]}}
  core.v1.PodTemplateSpec: {required: [spec]}
  batch.v1.JobSpec: {required: [template], backoffLimit: *count}
  batch.v1.CronJobSpec: {required: [schedule, jobTemplate], concurrencyPolicy: {enum: [Allow, Forbid, Replace]}}
  rbac.v1.PolicyRule: {required: [verbs]}
  rbac.v1.RoleBinding: {required: [roleRef]}
  rbac.v1.ClusterRoleBinding: {required: [roleRef]}
  rbac.v1.RoleRef: {required: [kind, name], kind: {enum: [Role, ClusterRole]}, apiGroup: {enum: [rbac.authorization.k8s.io]}}
  rbac.v1.Subject: {required: [kind, name], kind: {enum: [ServiceAccount, User, Group]}}
  networking.v1.NetworkPolicySpec: {policyTypes: {items: {type: string, enum: [Ingress, Egress]}}}
  networking.v1.NetworkPolicyPort: {protocol: *protocol}
  networking.v1.IPBlock: {required: [cidr]}
  scheduling.v1.PriorityClass: {preemptionPolicy: {enum: [PreemptLowerPriority, Never]}}
  policy.v1.PodDisruptionBudgetSpec: {unhealthyPodEvictionPolicy: {enum: [IfHealthyBudget, AlwaysAllow]}}
  admissionregistration.v1.ValidatingWebhook: &webhook
    required: [name, clientConfig, sideEffects, admissionReviewVersions]
    sideEffects: {enum: [None, NoneOnDryRun]}
    failurePolicy: {enum: [Ignore, Fail]}
    matchPolicy: {enum: [Exact, Equivalent]}
    timeoutSeconds: {minimum: 1, maximum: 30}
  admissionregistration.v1.MutatingWebhook: *webhook
  admissionregistration.v1.ServiceReference: {required: [namespace, name], port: *port}
  admissionregistration.v1.RuleWithOperations:
    required: [operations, apiGroups, apiVersions, resources]
    operations: {items: {type: string, enum: [CREATE, UPDATE, DELETE, CONNECT, "*"]}}
    scope: {enum: [Cluster, Namespaced, "*"]}
  admissionregistration.v1.ValidatingAdmissionPolicyBindingSpec: {required: [policyName, validationActions]}
  admissionregistration.v1.Validation: {required: [expression]}
  flowcontrol.v1.FlowSchemaSpec: {required: [priorityLevelConfiguration], matchingPrecedence: {minimum: 1, maximum: 10000}}
  flowcontrol.v1.FlowDistinguisherMethod: {required: [type], type: {enum: [ByUser, ByNamespace]}}
  flowcontrol.v1.PolicyRulesWithSubjects: {required: [subjects]}
  flowcontrol.v1.ResourcePolicyRule: {required: [verbs, apiGroups, resources]}
  flowcontrol.v1.NonResourcePolicyRule: {required: [verbs, nonResourceURLs]}
  flowcontrol.v1.Subject: {required: [kind], kind: {enum: [ServiceAccount, User, Group]}}
  flowcontrol.v1.ServiceAccountSubject: {required: [namespace, name]}
  apiextensions.v1.CustomResourceDefinition: {required: [spec]}
  apiextensions.v1.CustomResourceDefinitionSpec:
    required: [group, names, scope, versions]
    scope: {enum: [Cluster, Namespaced]}
    group: *subdomain
  apiextensions.v1.CustomResourceDefinitionNames: {required: [plural, kind], plural: *label, singular: *label}
  apiextensions.v1.CustomResourceDefinitionVersion: {required: [name, schema], name: *label}
  apiextensions.v1.CustomResourceValidation: {required: [openAPIV3Schema]}
  apiextensions.v1.CustomResourceColumnDefinition:
    required: [name, type, jsonPath]
    type: {enum: [integer, number, string, boolean, date]}
  apiextensions.v1.ValidationRule: {required: [rule]}
