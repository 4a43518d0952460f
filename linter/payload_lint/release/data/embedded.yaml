# Text within manifests that some program parses. The format is that of releases.yaml.

json_annotations:
- {names: [target.workload.openshift.io/management], why: Workload partitioning refuses a pod if it cannot parse this.}
- {names: [scheduler.alpha.kubernetes.io/defaultTolerations, scheduler.alpha.kubernetes.io/tolerationsWhitelist], why: Admission parses them for each pod.}
- {names: [alm-examples, k8s.v1.cni.cncf.io/network-status], why: The console and Multus parse them.}

regular_expressions:  # `at` is a path as in references.yaml
- {names: [ServiceMonitor], at: spec.endpoints.*.relabelings.*.regex, why: The monitor is rejected if it does not compile.}
- {names: [ServiceMonitor], at: spec.endpoints.*.metricRelabelings.*.regex, why: The monitor is rejected if it does not compile.}
- {names: [PodMonitor], at: spec.podMetricsEndpoints.*.relabelings.*.regex, why: The monitor is rejected if it does not compile.}
- {names: [PodMonitor], at: spec.podMetricsEndpoints.*.metricRelabelings.*.regex, why: The monitor is rejected if it does not compile.}
- {names: [ConsoleExternalLogLink], at: spec.namespaceFilter, why: The console matches namespaces with it.}

dashboard_labels:
- {names: [console.openshift.io/dashboard], why: The console shows the ConfigMaps that have it.}

provider_specs:  # the fields of a CredentialsRequest's providerSpec; those of a list's items follow its name and a dot
- names: [AWSProviderSpec]
  fields: [statementEntries.effect, statementEntries.action, statementEntries.resource, statementEntries.policyCondition, stsIAMRoleARN]
  why: The credentials operator decodes it into a Go type, and drops what that lacks.
- {names: [AlibabaCloudProviderSpec], fields: [statementEntries.effect, statementEntries.action, statementEntries.resource], why: Likewise.}
- names: [AzureProviderSpec]
  fields: [roleBindings.role, permissions, dataPermissions, azureClientID, azureRegion, azureSubscriptionID, azureTenantID]
  why: Likewise.
- {names: [GCPProviderSpec], fields: [predefinedRoles, permissions, skipServiceCheck, serviceAccountEmail, audience], why: Likewise.}
- {names: [IBMCloudProviderSpec, IBMCloudPowerVSProviderSpec], fields: [policies.attributes, policies.roles], why: Likewise.}
- {names: [VSphereProviderSpec], fields: [permissions.privileges], why: Likewise.}
- {names: [OpenStackProviderSpec, OvirtProviderSpec, NutanixProviderSpec, KubevirtProviderSpec], fields: [], why: They have no settings.}
