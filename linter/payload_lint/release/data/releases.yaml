# What differs between OpenShift releases, as of the tip of each release branch.
# An entry holds from `since` to `until`, both inclusive; a missing bound is open. Each entry says why it is here.

releases:  # oldest first, each with its Kubernetes version
  "4.9": "1.22"
  "4.10": "1.23"
  "4.11": "1.24"
  "4.12": "1.25"
  "4.13": "1.26"
  "4.14": "1.27"
  "4.15": "1.28"
  "4.16": "1.29"
  "4.17": "1.30"
  "4.18": "1.31"
  "4.19": "1.32"
  "4.20": "1.33"
  "4.21": "1.34"
  "4.22": "1.35"
  "5.0": "1.36"

behaviours:
- {names: [comments-separate], since: "4.10", why: 'The decoder cuts at "--- # text", and refuses other text there.'}
- {names: [catalog-follows-namespace], since: "4.16", why: 'Before, the pod of a CatalogSource is legacy by default, even in a restricted namespace.'}
- {names: [crd-rules], since: "4.12", why: 'From Kubernetes 1.25, the server compiles and runs the CEL rules of a CRD.'}
- {names: [crd-ratcheting], since: "4.17", why: 'From Kubernetes 1.30, a stored value that no longer fits its CRD is forgiven while it is unchanged.'}
- {names: [name-required], since: "4.10", why: The loader refuses a document with no name.}
- {names: [unique-in-file], since: "4.10", why: The loader refuses one identity twice in a file.}
- {names: [architecture-must-be-multi], since: "4.12", until: "4.20", why: The loader takes no other value in release-metadata.}
- {names: [null-annotation-is-empty], since: "4.20", why: 'Before, a null hides all annotations like any non-string.'}
- {names: [template-error-skips-file], since: "4.22", why: 'Before, a broken template of the CVO rejects the payload.'}
- {names: [template-has-images], since: "5.0", why: The CVO's templates can look up pull specs in .Images.}
- {names: [version-always-replaced], since: "4.19", why: 'Before, oc fills in versions only beside an image-references file.'}
- {names: [capability-annotation], since: "4.11", why: Capabilities arrive.}
- {names: [feature-set-annotation], since: "4.12", why: It replaces the first meaning of feature-gate.}
- {names: [gate-means-tech-preview], since: "4.10", until: "4.11", why: feature-gate takes only TechPreviewNoUpgrade.}
- {names: [gate-expressions], since: "4.22", why: 'feature-gate lists gates, and may not stand beside feature-set.'}
- {names: [major-version-annotation], since: "4.22", why: One source tree feeds two major versions.}
- {names: [bootstrap-required-annotation], since: "4.16", why: The bootstrap renderer of openshift/api creates such CRDs early.}
- {names: [inject-tls-annotation], since: "4.22", why: The CVO writes the TLS profile into annotated ConfigMaps.}
- {names: [global-catalogs-can-be-excluded], since: "4.12", why: An OperatorGroup annotation hides the global catalogs.}
- {names: [overrides-may-ignore-group], until: "4.9", why: Builds before 2021-11-23 do not compare groups (Bugzilla 2022509).}
- {names: [overrides-unique], since: "4.15", why: The API keys the list on the four identity fields.}
- {names: [overrides-block-patch-updates], until: "4.21", why: Later CVOs block only minor and major updates.}
- {names: [injected-ca-bundle-kept], since: "4.13", why: The merge of CRDs and validating webhooks spares the injected field.}
- {names: [aggregated-rules-kept], since: "4.15", why: The merge skips the rules of an aggregated ClusterRole.}
- {names: [pod-security-admission], since: "4.10", why: The plug-in is on from Kubernetes 1.23.}
- {names: [required-scc-annotation], since: "4.14", why: SCC admission starts to read openshift.io/required-scc.}

profiles:
- {names: [self-managed-high-availability], why: Every standalone cluster; the CVO's default.}
- {names: [ibm-cloud-managed], hosted: true, why: IBM's service and every HyperShift cluster.}
unused_profiles:
- {names: [single-node-developer], why: Widely annotated; only an experimental installer setting selects it.}
- {names: [single-node-production-edge], until: "4.9", why: A leftover.}
- {names: [hypershift], since: "4.16", hosted: true, why: 'Widely annotated, but HyperShift selects ibm-cloud-managed.'}
exclusion_values:
- {names: ["false", false-except-for-the-config-operator], why: Profile values that keep a manifest out on purpose.}
exclude_identifiers:
- {names: [internal-openshift-hosted], why: The only identifier that a CVO was ever started with.}

feature_sets:  # in order of preference for a witness; only those with `updates` can move to the next minor release
- {names: [Default], updates: true, why: In every release.}
- {names: [TechPreviewNoUpgrade], why: In every release.}
- {names: [DevPreviewNoUpgrade], since: "4.16", why: Added to the FeatureGate API.}
- {names: [OKD], updates: true, since: "4.22", why: Added to the FeatureGate API.}
- {names: [CustomNoUpgrade], why: The administrator picks the gates.}
- {names: [IPv6DualStackNoUpgrade], until: "4.11", why: Dropped from the FeatureGate API.}
unused_feature_sets:
- {names: [LatencySensitive], until: "4.15", why: The config operator resets it to Default.}

feature_gates: []  # a payload lists its own; the config may declare more

capabilities:  # `baseline` is the first numbered baseline set that has them
- {names: [baremetal, marketplace, openshift-samples], since: "4.11", baseline: "4.11", why: Made optional.}
- {names: [Console, Insights, Storage, CSISnapshot], since: "4.12", baseline: "4.12", why: Made optional.}
- {names: [NodeTuning], since: "4.13", baseline: "4.13", why: Made optional.}
- {names: [MachineAPI], since: "4.14", baseline: "4.11", why: 'Made optional, and added to the older baselines.'}
- {names: [Build, DeploymentConfig, ImageRegistry], since: "4.14", baseline: "4.14", why: Made optional.}
- {names: [OperatorLifecycleManager, CloudCredential], since: "4.15", baseline: "4.15", why: Made optional.}
- {names: [Ingress, CloudControllerManager], since: "4.16", baseline: "4.16", why: Made optional.}
- {names: [OperatorLifecycleManagerV1], since: "4.18", baseline: "4.18", why: New and optional.}
- {names: [ClusterAPI], since: "5.0", gates: [ClusterAPIMachineManagement], why: Known only with its gate.}
- names: [CompatibilityRequirements]
  since: "5.0"
  gates: [CRDCompatibilityRequirementOperator, ClusterAPIMachineManagement]
  why: Known only with one of these gates.
baselines:
- {names: ["4.11", "4.12", "4.13", "4.14", "4.15", "4.16", "4.17", "4.18"], why: Later releases add no numbered set.}
capability_implications:
- {capability: baremetal, implies: MachineAPI, since: "4.14", until: "4.16", why: A rule of the ClusterVersion API.}
- {capability: marketplace, implies: OperatorLifecycleManager, since: "4.15", why: The API and the installer insist.}
- {capability: ClusterAPI, implies: CompatibilityRequirements, since: "5.0", why: A rule of the ClusterVersion API.}
- {capability: Console, implies: Ingress, hosted: true, since: "4.16", why: A rule of the HyperShift API.}
standalone_always_on:
- {names: [Ingress], since: "4.16", why: A flag of the CVO and the installer both force it.}
platform_capabilities:  # what the installer demands on the platforms that are `only` named, or on all `unless` named
- {capability: baremetal, only: [baremetal], since: "4.11", why: Its operator provisions the hosts.}
- {capability: CloudCredential, unless: [none, baremetal], since: "4.15", why: A cloud's operators need credentials.}
- {capability: CloudControllerManager, unless: [none, baremetal, external], since: "4.16", why: It initialises a cloud's nodes.}
hosted_optional:  # on a hosted cluster, every other capability is on
- {names: [ImageRegistry], since: "4.18", why: The HyperShift API can disable it.}
- names: [openshift-samples, Insights, Console, NodeTuning, Ingress, baremetal]
  since: "4.20"
  why: The HyperShift API can disable them.
hosted_never:
- {names: [ClusterAPI, CompatibilityRequirements], since: "5.0", why: HyperShift never enables them.}

typed_kinds:  # decoded into Go types and merged field by field; any other kind takes the generic path
- names:
  - v1/ConfigMap
  - v1/Namespace
  - v1/Service
  - v1/ServiceAccount
  - apps/v1/DaemonSet
  - apps/v1/Deployment
  - batch/v1/Job
  - apiextensions.k8s.io/v1/CustomResourceDefinition
  - rbac.authorization.k8s.io/v1/ClusterRole
  - rbac.authorization.k8s.io/v1/ClusterRoleBinding
  - rbac.authorization.k8s.io/v1/Role
  - rbac.authorization.k8s.io/v1/RoleBinding
  - config.openshift.io/v1/ClusterOperator
  - image.openshift.io/v1/ImageStream
  - security.openshift.io/v1/SecurityContextConstraints
  why: The CVO has a builder for each.
- names: [admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration, operators.coreos.com/v1/OperatorGroup]
  since: "4.13"
  why: The CVO gains builders for them.
- {names: [batch/v1/CronJob], since: "4.14", why: The CVO gains a builder for it.}

removed_apis:  # `since` is the first release without them; "*" is every kind of the version
- names: [apps/v1beta1/*, apps/v1beta2/*, extensions/v1beta1/*]
  why: Gone by Kubernetes 1.22.
- names:
  - admissionregistration.k8s.io/v1beta1/MutatingWebhookConfiguration
  - admissionregistration.k8s.io/v1beta1/ValidatingWebhookConfiguration
  - apiextensions.k8s.io/v1beta1/*
  - apiregistration.k8s.io/v1beta1/*
  - certificates.k8s.io/v1beta1/CertificateSigningRequest
  - coordination.k8s.io/v1beta1/Lease
  - networking.k8s.io/v1beta1/Ingress
  - networking.k8s.io/v1beta1/IngressClass
  - rbac.authorization.k8s.io/v1beta1/*
  - scheduling.k8s.io/v1beta1/PriorityClass
  - storage.k8s.io/v1beta1/CSIDriver
  - storage.k8s.io/v1beta1/CSINode
  - storage.k8s.io/v1beta1/StorageClass
  - storage.k8s.io/v1beta1/VolumeAttachment
  why: Removed in Kubernetes 1.22.
- names: [batch/v1beta1/CronJob, discovery.k8s.io/v1beta1/EndpointSlice, events.k8s.io/v1beta1/Event,
          node.k8s.io/v1beta1/RuntimeClass, policy/v1beta1/PodDisruptionBudget, policy/v1beta1/PodSecurityPolicy,
          autoscaling/v2beta1/*]
  since: "4.12"
  why: Removed in Kubernetes 1.25.
- {names: [flowcontrol.apiserver.k8s.io/v1beta1/*, autoscaling/v2beta2/*], since: "4.13", why: Removed in Kubernetes 1.26.}
- {names: [storage.k8s.io/v1beta1/CSIStorageCapacity], since: "4.14", why: Removed in Kubernetes 1.27.}
- {names: [flowcontrol.apiserver.k8s.io/v1beta2/*], since: "4.16", why: Removed in Kubernetes 1.29.}
- {names: [flowcontrol.apiserver.k8s.io/v1beta3/*], since: "4.19", why: Removed in Kubernetes 1.32.}
- names:
  - admissionregistration.k8s.io/v1beta1/ValidatingAdmissionPolicy
  - admissionregistration.k8s.io/v1beta1/ValidatingAdmissionPolicyBinding
  since: "4.20"
  why: OpenShift stops serving them ahead of Kubernetes.

# ---- What a cluster has that no payload manifest creates ----

# An entry of the next sections may need a `capability`, a `standalone` or `hosted` cluster, one of some `feature_sets`, or a `gate`.
# One that exists `only` in some setting that no annotation can select provides nothing.
outside_objects:  # a name or namespace may hold "*"
- kind: PriorityLevelConfiguration
  group: flowcontrol.apiserver.k8s.io
  names: [exempt, catch-all, system, node-high, leader-election, workload-high, workload-low, global-default]
  why: The API server makes them.
- {kind: Namespace, names: [default, kube-system, kube-public, kube-node-lease, openshift, openshift-node], why: Built in.}
- kind: Namespace
  names: [openshift-kube-apiserver, openshift-kube-controller-manager, openshift-kube-scheduler, openshift-etcd,
          openshift-infra, openshift-cluster-version]
  why: Created at bootstrap, or by HyperShift.
- kind: Namespace
  names: [openshift-kube-apiserver-operator, openshift-kube-controller-manager-operator, openshift-machine-config-operator]
  standalone: true
  why: Created at bootstrap, which hosted clusters do not go through.
- kind: Namespace
  names: [openshift-apiserver, openshift-authentication, openshift-controller-manager, openshift-service-ca, openshift-dns,
          openshift-multus, openshift-network-diagnostics, openshift-host-network]
  why: Created by an operator for its operand, or by HyperShift.
- {kind: Namespace, names: [openshift-oauth-apiserver], standalone: true, why: HyperShift runs that server elsewhere.}
- {kind: Namespace, names: [openshift-ingress, openshift-ingress-canary], capability: Ingress, why: Created for the router.}
- {kind: Namespace, names: [openshift-manila-csi-driver], only: on OpenStack with Manila, why: Created for that driver.}
- {kind: Namespace, names: [openshift-sdn], only: with the network type OpenShiftSDN, why: Created for that plug-in.}
- {kind: Namespace, names: [openshift-ovn-kubernetes], only: with the network type OVNKubernetes, why: Created for that plug-in.}
- {kind: Namespace, names: [openshift-kube-storage-version-migrator], until: "4.21", why: Created by its operator.}
- kind: Namespace
  names: [openshift-kube-storage-version-migrator]
  standalone: true
  since: "4.22"
  why: HyperShift deletes its operator.
- {kind: Namespace, names: [openshift-cloud-controller-manager], hosted: true, since: "4.16", why: Created by HyperShift.}
- {kind: Namespace, names: [openshift-route-controller-manager], since: "4.12", why: Created by an operator for its operand.}
- kind: ClusterRole
  group: rbac.authorization.k8s.io
  names: [cluster-admin, admin, edit, view, cluster-reader, basic-user, self-provisioner, "system:*"]
  why: Bootstrap policy of the API servers.
- kind: Role
  group: rbac.authorization.k8s.io
  namespace: kube-system
  names: [extension-apiserver-authentication-reader, "system:*"]
  why: Bootstrap policy of the API server.
- kind: Role
  group: rbac.authorization.k8s.io
  namespace: openshift-monitoring
  names: [monitoring-alertmanager-edit]
  why: Created by the monitoring operator.
- {kind: ServiceAccount, namespace: "*", names: [default], why: Created in every namespace.}
- {kind: ServiceAccount, namespace: openshift-monitoring, names: [prometheus-k8s], why: Created by the monitoring operator.}
- {kind: ServiceAccount, namespace: openshift-console, names: [console], why: Created by the console operator.}
- kind: ServiceAccount
  namespace: openshift-cluster-storage-operator
  names: [csi-snapshot-controller]
  why: Created by the snapshot controller's operator.
- {kind: PriorityClass, group: scheduling.k8s.io, names: [system-cluster-critical, system-node-critical], why: Built in.}
- {kind: ConfigMap, namespace: "*", names: [kube-root-ca.crt, openshift-service-ca.crt], why: Published to every namespace.}
- {kind: ConfigMap, namespace: kube-system, names: [cluster-config-v1, root-ca], why: Created by the installer.}
- {kind: Secret, namespace: openshift-config, names: [pull-secret], why: Created by the installer.}
- kind: Service
  namespace: openshift-monitoring
  names: [prometheus-operator-admission-webhook]
  since: "4.11"
  why: Created by the monitoring operator.
- {kind: Service, namespace: default, names: [kubernetes], why: Built in.}
- {kind: DNS, group: config.openshift.io, names: [cluster], why: Created by the installer.}
- {kind: Infrastructure, group: config.openshift.io, names: [cluster], why: Created by the installer.}
- {kind: Ingress, group: config.openshift.io, names: [cluster], why: Created by the installer.}
- {kind: Network, group: config.openshift.io, names: [cluster], why: Created by the installer.}
- {kind: Proxy, group: config.openshift.io, names: [cluster], why: Created by the installer.}
- {kind: Scheduler, group: config.openshift.io, names: [cluster], why: Created by the installer.}
- kind: CatalogSource
  group: operators.coreos.com
  namespace: openshift-marketplace
  names: [redhat-operators, certified-operators, community-operators]
  capability: marketplace
  why: The marketplace operator's default catalogs.
- kind: CatalogSource
  group: operators.coreos.com
  namespace: openshift-marketplace
  names: [redhat-marketplace]
  capability: marketplace
  until: "4.21"
  why: A default catalog until 4.22 dropped it.

backported_cel_libraries:  # offered to new rules before upstream Kubernetes did so
- {names: [IP and CIDR], since: "4.14", why: OpenShift's own CRDs have used it since then.}

operand_namespaces:  # named for an operator, which also runs its operands there
- {names: [openshift-cluster-storage-operator], why: The snapshot controller and the problem detector run there.}
- {names: [openshift-machine-config-operator], why: 'The controller, server and daemons run there.'}
- {names: [openshift-cluster-node-tuning-operator], why: The TuneD daemons run there.}
- {names: [openshift-cloud-credential-operator], why: The pod identity webhook runs there.}
- {names: [openshift-network-operator], why: The MTU prober and the iptables alerter run there.}

outside_apis:  # groups served with no CRD in the payload; where a payload does hold the CRD, its annotations count
- {names: [build.openshift.io], capability: Build, why: 'Aggregated, and switched off with its capability.'}
- {names: [apps.openshift.io], capability: DeploymentConfig, why: 'Aggregated, and switched off with its capability.'}
- {names: [packages.operators.coreos.com], capability: OperatorLifecycleManager, why: Aggregated from OLM's package server.}
- names: [authorization.openshift.io, image.openshift.io, project.openshift.io, quota.openshift.io, route.openshift.io,
          security.openshift.io, template.openshift.io, oauth.openshift.io, user.openshift.io, metrics.k8s.io]
  why: Aggregated.
- names: [k8s.cni.cncf.io, whereabouts.cni.cncf.io, cloud.network.openshift.io, migration.k8s.io]
  why: An operator installs the CRDs.
- {names: [k8s.ovn.org, policy.networking.k8s.io], only: with the network type OVNKubernetes, why: That plug-in brings the CRDs.}
- {names: [frrk8s.metallb.io], only: after an administrator has turned on FRR, why: The network operator then installs the CRDs.}
- {names: [snapshot.storage.k8s.io], capability: CSISnapshot, why: The snapshot controller's operator installs the CRDs.}
- {names: [olm.operatorframework.io], capability: OperatorLifecycleManagerV1, why: Its operator installs the CRDs.}
- names: [cluster.x-k8s.io]
  feature_sets: [TechPreviewNoUpgrade, DevPreviewNoUpgrade, CustomNoUpgrade]
  until: "4.21"
  why: Its operator, which installs the CRDs, is a preview.
- {names: [cluster.x-k8s.io], gate: ClusterAPIMachineManagement, since: "4.22", why: Its operator is behind the gate.}
- {names: [gateway.networking.k8s.io], gate: GatewayAPI, until: "4.18", why: The ingress operator installs the CRDs behind the gate.}
- {names: [gateway.networking.k8s.io], since: "4.19", why: The gate is on everywhere.}

bootstrap_kinds:  # served on every cluster before the CVO starts, whatever their CRDs say
- {names: [config.openshift.io/ClusterOperator, config.openshift.io/ClusterVersion], why: The CVO itself runs on them.}
- names: [security.openshift.io/SecurityContextConstraints, authorization.openshift.io/RoleBindingRestriction,
          quota.openshift.io/ClusterResourceQuota]
  why: Admission needs them, so bootstrap creates their CRDs.

cluster_scoped:  # kinds with no CRD to tell their scope; the other built-in kinds are namespaced
- names: [Namespace, Node, PersistentVolume, ComponentStatus, CustomResourceDefinition, APIService, ClusterRole,
          ClusterRoleBinding, PriorityClass, StorageClass, CSIDriver, CSINode, VolumeAttachment, VolumeAttributesClass,
          IngressClass, IPAddress, ServiceCIDR, ClusterCIDR, RuntimeClass, FlowSchema, PriorityLevelConfiguration,
          MutatingWebhookConfiguration, ValidatingWebhookConfiguration, ValidatingAdmissionPolicy,
          ValidatingAdmissionPolicyBinding, MutatingAdmissionPolicy, MutatingAdmissionPolicyBinding,
          CertificateSigningRequest, ClusterTrustBundle, DeviceClass, DeviceTaintRule, ResourceClass, ResourceSlice,
          ResourcePoolStatusRequest, StorageVersion, StorageVersionMigration, PodSecurityPolicy, TokenReview,
          SelfSubjectReview, SubjectAccessReview, SelfSubjectAccessReview, SelfSubjectRulesReview]
  why: Kubernetes' OpenAPI definitions do not carry the scope.
aggregated_kinds:
- namespaced: true
  names: [image.openshift.io/ImageStream, image.openshift.io/ImageStreamTag, route.openshift.io/Route,
          template.openshift.io/Template, build.openshift.io/Build, build.openshift.io/BuildConfig,
          apps.openshift.io/DeploymentConfig]
  why: Served by OpenShift's API servers.
- namespaced: false
  names: [oauth.openshift.io/OAuthClient, user.openshift.io/Group, user.openshift.io/User, project.openshift.io/Project,
          image.openshift.io/Image]
  why: Served by OpenShift's API servers.
virtual_resources:  # RBAC names them, and no kind that we know stands behind them
- {group: "", names: [users, groups], why: Impersonation.}
- {group: authentication.k8s.io, names: [userextras, uids, users, groups], why: Impersonation.}
- {group: certificates.k8s.io, names: [signers], why: Approving and signing certificates.}
- {group: olm.operatorframework.io, names: [clustercatalogs, clusterextensions], why: Its operator installs the CRDs.}
- group: snapshot.storage.k8s.io
  names: [volumesnapshots, volumesnapshotcontents, volumesnapshotclasses]
  why: Its operator installs the CRDs.
- {group: image.openshift.io, names: [registry], why: The image registry guards its metrics with it.}
- {group: policy, names: [podsecuritypolicies], why: Old roles still name it; that is harmless.}

reader_roles:  # the labels by which a role is aggregated into one that must be read-only
- names: [rbac.authorization.k8s.io/aggregate-to-cluster-reader, rbac.authorization.k8s.io/aggregate-to-view]
  why: Those roles are given to people who may look and not touch.

# ---- Whether an operator comes up ----

hosted_cluster_operators:  # on a hosted cluster, something other than the payload's Deployment reports these
- names: [kube-apiserver, kube-controller-manager, kube-scheduler, openshift-apiserver, openshift-controller-manager,
          operator-lifecycle-manager-packageserver]
  why: HyperShift's config operator writes their status.
- names: [csi-snapshot-controller, dns, image-registry, ingress, network, node-tuning, storage]
  why: HyperShift removes their Deployments from the payload, and runs the operators in its control plane.
- names: [marketplace, operator-lifecycle-manager, operator-lifecycle-manager-catalog]
  why: HyperShift removes these ClusterOperators from the payload.
- {names: [kube-storage-version-migrator], since: "4.22", why: HyperShift deletes its Deployment and migrates storage itself.}
version_variables:
- {names: [RELEASE_VERSION, OPERATOR_IMAGE_VERSION], why: The variables from which operators read their own version.}

built_in_roles:  # the most that a role grants which no manifest defines; a field that is left out stands for everything
- {names: [view, cluster-reader], verbs: [get, list, watch], why: They are read-only.}
- {names: ["system:auth-delegator"], resources: [tokenreviews, subjectaccessreviews], why: It lets a server check its callers.}
- {names: [extension-apiserver-authentication-reader], resources: [configmaps], why: It reads one ConfigMap.}
- {names: [monitoring-alertmanager-edit], apiGroups: [monitoring.coreos.com], why: It manages silences.}
- {names: ["system:openshift:scc:*"], resources: [securitycontextconstraints], why: Each lets its subjects use one SCC.}

scc_exempt_namespaces:
- {names: [default, kube-system, kube-public, openshift, openshift-node, openshift-infra], why: SCC admission skips them by name.}
scc_exempt_run_levels:
- {names: ["0", "1"], why: SCC admission skips a namespace whose openshift.io/run-level label has one of these values.}
restricted_by_default_gates:
- names: [OpenShiftPodSecurityAdmission]
  since: "4.12"
  why: With it on, a namespace with no enforce label is restricted. The label is synced only outside openshift-*.

api_server:  # where a pod's traffic to the API server ends up, after the Service's address is translated
- port: 6443
  names: [openshift-kube-apiserver, default, openshift-host-network]
  why: The API server listens on the host network, which policies name by one of these namespaces.
global_catalogs:
- names: [openshift-marketplace]
  why: OLM is started with this as its global namespace, whose catalogs every Subscription may use.
prometheus:
- names: [prometheus-k8s]
  namespace: openshift-monitoring
  labels: {app.kubernetes.io/name: prometheus, app.kubernetes.io/component: prometheus, app.kubernetes.io/instance: k8s}
  why: The account and the pod labels of the platform's Prometheus.
scrape_classes:
- {names: [tls-client-certificate-auth], since: "4.16", why: "The one class of the platform's Prometheus; it sets a CA and no server name."}
component_versions:  # what may follow 0.0.1-snapshot-
- {names: [kubernetes, machine-os], why: The images of the kubelet and of the operating system declare them.}
prometheus_granted_namespaces:
- names: [default, kube-system, openshift-monitoring, openshift-user-workload-monitoring]
  why: The monitoring operator gives Prometheus its Role there.

# ---- Scheduling and monitoring ----

node_labels:  # what the nodes of every standalone cluster have between them; with no `values`, the value varies
- names: [node-role.kubernetes.io/master, node-role.kubernetes.io/control-plane, node-role.kubernetes.io/worker]
  values: [""]
  why: The kubelet sets its node's roles, with empty values.
- {names: [kubernetes.io/os, beta.kubernetes.io/os], values: [linux], why: Windows nodes are only ever added later.}
- {names: [kubernetes.io/arch, beta.kubernetes.io/arch], values: [amd64, arm64, ppc64le, s390x], why: The architectures.}
- {names: [kubernetes.io/hostname, node.openshift.io/os_id], why: The kubelet sets them.}
young_node_labels:  # what the nodes of a long-lived cluster may lack, and the label to use in its place
- names: [node-role.kubernetes.io/control-plane]
  instead: node-role.kubernetes.io/master
  until: "4.20"
  why: Only nodes born on 4.12 or later had it, until late patches of 4.19 and before began to add it to older ones.

control_plane_roles:
- {names: [node-role.kubernetes.io/master, node-role.kubernetes.io/control-plane], why: Labels of control-plane nodes.}
control_plane_taints:
- {names: [node-role.kubernetes.io/master], why: The one NoSchedule taint that control-plane nodes carry.}
platform_priority_classes:
- {names: ["system-*", openshift-user-critical], why: What OpenShift's tests accept on a platform pod.}
resource_convention_exempt:
- {names: [openshift-marketplace], why: OpenShift's tests of requests and limits skip this namespace.}
dead_node_taints:
- {names: [node.kubernetes.io/not-ready, node.kubernetes.io/unreachable], why: They evict pods from a node that halts.}
eviction_convention_exempt:
- {names: [openshift-network-operator, openshift-dns-operator], why: OpenShift's test of tolerations skips these operators.}
