# What an update does to an object that is already there. The format is that of releases.yaml.

# The CVO's merge of the kinds that it has Go types for, from lib/resourcemerge. A field that is not listed stays as it is.
# `at` is a kind, or a `part` that other entries refer to. Every kind has its metadata merged. `how` is one of:
#   replace     it follows the manifest          if-set     it can be set, and not removed
#   add-keys    keys are set, and never removed  add-items  items are added, and never removed
#   merge       it is merged as a `part`, or taken whole if one side lacks it; with `keep`, the manifest cannot remove it
#   match       items are paired `by` a key, and replaced or merged as a `part`; with `keep`, dropped ones stay
merged:
- {at: metadata, how: add-keys, names: [labels, annotations], why: Other controllers add their own.}
- {at: ServiceAccount, how: replace, names: [automountServiceAccountToken], why: Controllers own the rest.}
- {at: ConfigMap, how: add-keys, names: [data], why: Other controllers add their own keys.}
- {at: ConfigMap, how: add-keys, names: [binaryData], since: "4.20", why: Added to the merge.}
- {at: Service, how: replace, names: [spec.type, spec.selector], why: The server allocates much of the rest.}
- {at: Service, how: match, by: name, names: [spec.ports], why: Ports are paired by name.}
- {at: Role, how: replace, names: [rules], why: They are replaced whole.}
- {at: ClusterRole, how: replace, names: [rules, aggregationRule], why: They are replaced whole.}
- {at: RoleBinding, how: replace, names: [subjects, roleRef], why: They are replaced whole.}
- {at: ClusterRoleBinding, how: replace, names: [subjects, roleRef], why: They are replaced whole.}
- {at: CustomResourceDefinition, how: replace, names: [spec], why: It is replaced whole.}
- {at: ValidatingWebhookConfiguration, how: replace, names: [webhooks], why: They are replaced whole.}
- {at: ClusterOperator, how: replace, names: [spec], why: It is empty.}
- at: OperatorGroup
  how: replace
  names: [spec.selector, spec.targetNamespaces, spec.staticProvidedAPIs, spec.upgradeStrategy]
  why: They follow the manifest.
- {at: OperatorGroup, how: if-set, names: [spec.serviceAccountName], why: An empty value is skipped.}
- {at: ImageStream, how: replace, names: [spec.lookupPolicy], why: It follows the manifest.}
- {at: ImageStream, how: match, by: name, part: tag, keep: true, names: [spec.tags], why: Dropped tags stay.}
- {at: tag, how: replace, names: [from, importPolicy], why: The rest of an existing tag stays.}

- at: SecurityContextConstraints
  how: replace
  names: &scc-scalars [priority, allowPrivilegedContainer, allowHostDirVolumePlugin, allowHostNetwork, allowHostPorts,
          allowHostPID, allowHostIPC, defaultAllowPrivilegeEscalation, allowPrivilegeEscalation, readOnlyRootFilesystem,
          seLinuxContext, runAsUser, fsGroup, supplementalGroups]
  until: "4.11"
  why: Single values follow the manifest.
- at: SecurityContextConstraints
  how: add-items
  names: &scc-lists [defaultAddCapabilities, requiredDropCapabilities, allowedCapabilities, volumes, allowedFlexVolumes,
          users, groups, seccompProfiles, allowedUnsafeSysctls, forbiddenSysctls]
  until: "4.11"
  why: Lists are united.
- {at: SecurityContextConstraints, how: add-items, names: [volumes], since: "4.12", until: "4.13", why: Nothing else is merged.}
- {at: SecurityContextConstraints, how: replace, names: *scc-scalars, since: "4.14", why: They follow the manifest.}
- {at: SecurityContextConstraints, how: replace, names: *scc-lists, since: "4.14", why: They follow the manifest.}

- {at: Deployment, how: replace, names: [spec.replicas, spec.selector], why: They follow the manifest.}
- {at: Deployment, how: replace, names: [spec.strategy], since: "4.10", why: Added to the merge.}
- {at: Deployment, how: replace, names: [spec.paused, spec.minReadySeconds], since: "4.15", why: Added to the merge.}
- at: Deployment
  how: if-set
  names: [spec.revisionHistoryLimit, spec.progressDeadlineSeconds]
  since: "4.15"
  why: Added to the merge, where the manifest has them.
- {at: Deployment, how: merge, part: template, names: [spec.template], why: It is merged by field.}
- {at: DaemonSet, how: replace, names: [spec.selector], why: It follows the manifest.}
- {at: DaemonSet, how: merge, part: template, names: [spec.template], why: It is merged by field.}
- {at: Job, how: merge, part: job, names: [spec], why: It is merged by field.}
- at: CronJob
  how: replace
  names: [spec.schedule, spec.timeZone, spec.concurrencyPolicy, spec.suspend, spec.startingDeadlineSeconds,
          spec.successfulJobsHistoryLimit, spec.failedJobsHistoryLimit]
  why: They follow the manifest.
- {at: CronJob, how: add-keys, names: [spec.jobTemplate.metadata.labels, spec.jobTemplate.metadata.annotations], why: As all metadata.}
- {at: CronJob, how: merge, part: job, names: [spec.jobTemplate.spec], why: It is merged as a Job is.}
- {at: job, how: merge, part: template, names: [template], why: It is merged by field.}
- at: job
  how: if-set
  names: &counts [parallelism, completions, activeDeadlineSeconds, backoffLimit, manualSelector]
  until: "4.10"
  why: A value that is left out is skipped.
- {at: job, how: replace, names: *counts, since: "4.11", why: A value that is left out is removed.}
- at: job
  how: replace
  names: [ttlSecondsAfterFinished, suspend, completionMode, podFailurePolicy]
  since: "4.14"
  why: Added to the merge.

- {at: template, how: add-keys, names: [metadata.labels, metadata.annotations], why: As all metadata.}
- {at: template, how: if-set, names: [metadata.name, metadata.namespace], why: As all metadata.}
- {at: template, how: merge, part: pod, names: [spec], why: It is merged by field.}
- {at: pod, how: match, by: name, part: container, names: [initContainers, containers], why: New ones are appended.}
- {at: pod, how: match, by: name, names: [volumes], why: New ones are appended.}
- {at: pod, how: replace, names: [hostNetwork, dnsPolicy, terminationGracePeriodSeconds], why: They follow the manifest.}
- {at: pod, how: if-set, names: [priority, shareProcessNamespace], until: "4.10", why: A value that is left out is skipped.}
- {at: pod, how: replace, names: [priority, shareProcessNamespace], since: "4.11", why: A value that is left out is removed.}
- {at: pod, how: replace, names: [hostUsers], since: "4.20", why: Added to the merge.}
- {at: pod, how: replace, names: [automountServiceAccountToken], since: "4.21", why: Added to the merge.}
- {at: pod, how: if-set, names: [restartPolicy, serviceAccountName, priorityClassName, affinity], why: An empty value is skipped.}
- {at: pod, how: add-keys, names: [nodeSelector], why: It is merged as labels are.}
- {at: pod, how: add-items, names: [tolerations], why: An edited one is added beside the old.}
- {at: container, how: if-set, names: [image, workingDir], why: An empty value is skipped.}
- at: container
  how: replace
  names: [command, args, env, envFrom, resources.limits, resources.requests]
  why: They follow the manifest.
- {at: container, how: match, by: name, names: [ports], why: 'Ports are paired by name, even where they have none.'}
- {at: container, how: match, by: mountPath, names: [volumeMounts], why: Mounts are paired by path.}
- {at: container, how: merge, part: probe, names: [livenessProbe, readinessProbe], why: They are merged by field.}
- at: probe
  how: replace
  names: [exec, httpGet, tcpSocket, grpc, initialDelaySeconds, timeoutSeconds, periodSeconds, successThreshold,
          failureThreshold]
  why: They follow the manifest.

# Up to 4.10, nothing can be taken out of a security context.
- {at: pod, how: merge, part: pod-security, keep: true, names: [securityContext], until: "4.10", why: It cannot be removed.}
- {at: pod, how: merge, part: pod-security, names: [securityContext], since: "4.11", why: It can be removed.}
- {at: container, how: merge, part: security, keep: true, names: [securityContext], until: "4.10", why: It cannot be removed.}
- {at: container, how: merge, part: security, names: [securityContext], since: "4.11", why: It can be removed.}
- {at: pod-security, how: if-set, names: &users [runAsUser, runAsGroup, runAsNonRoot, fsGroup], until: "4.10", why: They stay.}
- {at: pod-security, how: replace, names: *users, since: "4.11", why: They follow the manifest.}
- {at: pod-security, how: add-items, names: [supplementalGroups], why: Lists are united.}
- {at: pod-security, how: match, by: name, keep: true, names: [sysctls], why: Dropped ones stay.}
- at: security
  how: if-set
  names: &switches [privileged, runAsUser, runAsNonRoot, readOnlyRootFilesystem, allowPrivilegeEscalation]
  until: "4.10"
  why: A value that is left out is skipped.
- {at: security, how: replace, names: *switches, since: "4.11", why: They follow the manifest.}
- {at: security, how: merge, part: capabilities, keep: true, names: [capabilities], until: "4.10", why: It cannot be removed.}
- {at: security, how: merge, part: capabilities, names: [capabilities], since: "4.11", why: It can be removed as a whole.}
- {at: capabilities, how: add-items, names: [add, drop], why: Lists are united.}
- {at: security, how: replace, names: [seccompProfile], since: "4.11", why: Added to the merge.}
- {at: pod-security, how: replace, names: [seccompProfile], since: "4.11", why: Added to the merge.}
- {at: security, how: merge, part: selinux, keep: true, names: [seLinuxOptions], until: "4.10", why: It cannot be removed.}
- {at: pod-security, how: merge, part: selinux, keep: true, names: [seLinuxOptions], until: "4.10", why: It cannot be removed.}
- {at: security, how: merge, part: selinux, names: [seLinuxOptions], since: "4.11", why: It can be removed as a whole.}
- {at: pod-security, how: merge, part: selinux, names: [seLinuxOptions], since: "4.11", why: It can be removed as a whole.}
- {at: selinux, how: if-set, names: [user, role, type, level], why: An empty value is skipped.}

inert_annotations:  # one that lingers on an object does no harm
- {names: ["*release.openshift.io/*", capability.openshift.io/name], why: 'The CVO reads them from the manifest, not the cluster.'}
- names: ["*description", "*displayName", "*display-name", "api-approved.*", "api.openshift.io/*", "*/version",
          "openshift.io/owning-component", config.openshift.io/inject-proxy, config.openshift.io/inject-tls]
  why: They describe the object, or are read from the manifest.

read_keys:  # labels and annotations that the platform acts on, so that one which lingers has an effect
- {names: ["*openshift.io/*"], why: "OpenShift's controllers and admission plug-ins read these."}
- {names: ["*.kubernetes.io/enforce*", "*.k8s.io/*", "kubernetes.io/*", "*.alpha.kubernetes.io/*"], why: Kubernetes reads these.}

immutable:  # the API server refuses a change, if the stored object is as `when` says and not as `unless` says;
            # the items of a list that is `unordered` may change places
- {at: Deployment.apps, names: [spec.selector], why: Its ReplicaSets would be orphaned.}
- {at: DaemonSet.apps, names: [spec.selector], why: Its pods would be orphaned.}
- {at: ReplicaSet.apps, names: [spec.selector], why: Its pods would be orphaned.}
- at: StatefulSet.apps
  names: [spec.selector, spec.serviceName, spec.podManagementPolicy, spec.volumeClaimTemplates]
  why: Only its template, its counts and its strategies may change.
- {at: Job.batch, names: [spec.completionMode, spec.podFailurePolicy], why: A Job runs as it was created.}
- {at: Job.batch, names: [spec.template], unless: {spec.suspend: true}, why: A suspended Job may still be moved.}
- {at: Job.batch, names: [spec.completions], unless: {spec.completionMode: Indexed}, why: An indexed Job may be resized.}
- {at: RoleBinding.rbac.authorization.k8s.io, names: [roleRef.kind, roleRef.name], why: Its subjects would gain other rights.}
- {at: ClusterRoleBinding.rbac.authorization.k8s.io, names: [roleRef.kind, roleRef.name], why: Its subjects would gain other rights.}
- {at: CustomResourceDefinition.apiextensions.k8s.io, names: [spec.scope, spec.names.kind], why: Objects are stored by them.}
- {at: Secret.core, names: [type], why: It decides what keys are required.}
- {at: Secret.core, names: [data, immutable], when: {immutable: true}, why: The Secret asks for it.}
- {at: ConfigMap.core, names: [data, binaryData], when: {immutable: true}, why: The ConfigMap asks for it.}
- {at: PriorityClass.scheduling.k8s.io, names: [value, preemptionPolicy], why: Running pods have copied them.}
- at: StorageClass.storage.k8s.io
  names: [provisioner, parameters, reclaimPolicy, volumeBindingMode]
  why: Existing volumes were made by them.
- {at: CSIDriver.storage.k8s.io, names: [spec.attachRequired, spec.volumeLifecycleModes], why: Mounted volumes rely on them.}
- {at: CSIDriver.storage.k8s.io, names: [spec.podInfoOnMount, spec.fsGroupPolicy], until: "4.15", why: Mutable from Kubernetes 1.29.}
- {at: RuntimeClass.node.k8s.io, names: [handler], why: Running pods rely on it.}
- {at: IngressClass.networking.k8s.io, names: [spec.controller], why: Existing ingresses rely on it.}
- {at: ResourceQuota.core, names: [spec.scopes], unordered: true, why: Its usage was counted by them.}

api_server_update:  # manifests before this one's ClusterOperator meet the previous release's API server
- {names: [kube-apiserver], level: "20", why: Its operator replaces the API server at this run level.}

cel_functions:  # `since` is the first release whose API server has them
- {names: [hasValue, orValue, optMap, optFlatMap, optional.of, optional.none, quantity, isQuantity], since: "4.15", why: In Kubernetes 1.28.}
- {names: [sets.contains, sets.intersects, sets.equivalent, strings.quote], since: "4.16", why: In Kubernetes 1.29.}
- {names: [isIP, ip, ip.isCanonical, isCIDR, cidr], since: "4.16", backported: true, why: 'OpenShift carries them early, and in late patches of 4.15.'}
- names: [format.named, format.dns1123Label, format.dns1123Subdomain, format.dns1035Label, format.qualifiedName,
          format.dns1123LabelPrefix, format.dns1123SubdomainPrefix, format.dns1035LabelPrefix, format.labelValue,
          format.uri, format.uuid, format.byte, format.date, format.datetime]
  since: "4.18"
  why: In Kubernetes 1.31.
- {names: [transformList, transformMap, transformMapEntry], since: "4.19", why: In Kubernetes 1.32.}
- {names: [semver, isSemver], since: "4.20", why: In Kubernetes 1.33.}
- {names: [distinct, flatten, sortBy, lists.range], since: "4.21", why: In Kubernetes 1.34.}

cloud_permissions:  # the keys of a CredentialsRequest's providerSpec under which it asks for something
- {names: [action, permissions, dataPermissions, predefinedRoles, role, roles, privileges], why: One or more for each cloud.}

string_formats:  # those that the API server checks in a custom resource, written without hyphens; it ignores any other
- names: [bsonobjectid, byte, cidr, creditcard, date, datetime, duration, email, hexcolor, hostname, ipv4, ipv6, isbn,
          isbn10, isbn13, mac, rgbcolor, ssn, uri, uuid, uuid3, uuid4, uuid5]
  why: The reference of JSONSchemaProps lists them, with `password`, which takes anything.

stable_groups:  # the endings of the API groups in which a field may not become required or be frozen
- {names: [.openshift.io], why: "OpenShift's API conventions forbid it; other CRDs follow their upstream projects."}
