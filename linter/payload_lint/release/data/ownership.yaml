# Whose repositories a release is built from, and which image ships a file whose name suggests another.
# The format is that of releases.yaml.

repository_owners:  # the likeliest first
- {names: [openshift], why: Releases are built from the branches of its repositories.}
- {names: [operator-framework], why: The marketplace operator is built from there.}

shipped_by:  # `names` are globs of file names, and the first entry that matches counts
- component: cluster-olm-operator
  names: ["0000_10_config-operator_01_olm*", "0000_10_operator-lifecycle-manager_01_olms*"]
  why: Its Dockerfile copies the CRD of its own resource from vendor/.
- component: cluster-etcd-operator
  names: ["0000_10_config-operator_01_backup*", "0000_10_01_etcdbackup*"]
  until: "4.17"
  why: Its Dockerfile copies the CRDs of backups from vendor/.
- component: machine-config-operator
  names: ["0000_10_config-operator_01_clusterimagepolicies*"]
  until: "4.17"
  why: Its Dockerfile copies this CRD from vendor/.
- component: cluster-config-operator
  names: ["0000_03_*-openshift_*"]
  until: "4.14"
  why: It ships the CRDs that are needed at bootstrap.
- component: cluster-config-api
  names: ["0000_03_*-openshift_*", "0000_03_config-operator_*", "0000_05_config-operator_*", "0000_10_config-operator_*.crd.yaml",
          "0000_10_config-operator_*.crd-*.yaml", 0000_10_config-operator_02_node.cr.yaml]
  since: "4.15"
  why: openshift/api takes over the CRDs of the configuration, and their empty resources.
- {component: cluster-config-api, names: ["0000_10_control-plane-machine-set_*.crd.yaml"], since: "4.16", why: It moves to openshift/api.}
- component: cluster-config-api
  names: ["0000_00_apiserver_*.crd.yaml", "0000_1?_etcd_*.crd.yaml", "0000_??_openshift-controller-manager_*.crd.yaml",
          "0000_20_kube-apiserver_*.crd.yaml", "0000_25_kube-controller-manager_*.crd.yaml", "0000_25_kube-scheduler_*.crd.yaml",
          "0000_30_openshift-apiserver_*.crd.yaml", "0000_50_authentication_*.crd.yaml", "0000_50_csi-driver_*.crd.yaml",
          "0000_50_storage_*.crd.yaml", "0000_80_machine-config_*.crd.yaml"]
  since: "4.18"
  why: These CRDs move to openshift/api.
- {component: cluster-config-api, names: ["0000_10_insights_*.crd.yaml"], since: "4.21", why: It moves to openshift/api.}
- component: cluster-config-api
  names: ["0000_20_crd-compatibility-checker_*.crd.yaml", "0000_30_cluster-api_01_clusterapis*.crd.yaml", "0000_50_ingress_*.crd.yaml"]
  since: "4.22"
  why: openshift/api ships these CRDs from their start.
- component: console-operator
  names: ["0000_??_console*.crd.yaml", "0000_10-*helm-chart-repository.crd.yaml"]
  until: "4.14"
  why: Its Dockerfile copies these CRDs from vendor/.
- {component: cluster-samples-operator, names: [0000_10_samplesconfig.crd.yaml], why: Its Dockerfile copies the CRD from vendor/.}
- {component: cluster-update-keys, names: ["0000_90_openshift-cluster-image-policy*"], why: It ships the keys that the policy holds.}
- {component: cluster-capi-operator, names: ["0000_30_cluster-api_*"], until: "4.14", why: Its Deployment runs another image first.}
- {component: openstack-cluster-api-controllers, names: ["0000_30_cluster-api-provider-openstack_*"], why: The provider ships its own components.}
- {component: cluster-capi-operator, names: ["0000_20_cluster-api-tls-config_*"], why: The name is that of one role.}
- {component: cluster-capi-controllers, names: ["0000_30_cluster-api_04_*.core-cluster-api.yaml"], why: The core provider ships its own components.}
- {component: aws-cluster-api-controllers, names: [0000_30_cluster-api_04_cm.infrastructure-aws.yaml], why: The provider ships its own components.}
- {component: azure-cluster-api-controllers, names: [0000_30_cluster-api_04_cm.infrastructure-azure.yaml], why: The provider ships its own components.}
- {component: baremetal-cluster-api-controllers, names: [0000_30_cluster-api_04_cm.infrastructure-metal3.yaml], why: The provider ships its own components.}
- {component: gcp-cluster-api-controllers, names: [0000_30_cluster-api_04_cm.infrastructure-gcp.yaml], why: The provider ships its own components.}
- {component: ibmcloud-cluster-api-controllers, names: [0000_30_cluster-api_04_cm.infrastructure-ibmcloud.yaml], why: The provider ships its own components.}
- {component: vsphere-cluster-api-controllers, names: [0000_30_cluster-api_04_cm.infrastructure-vsphere.yaml], why: The provider ships its own components.}
- component: baremetal-cluster-api-controllers
  names: ["0000_30_machine-api-operator_07_metal3remediation*"]
  why: The provider ships these CRDs at the run level of the machine API.
