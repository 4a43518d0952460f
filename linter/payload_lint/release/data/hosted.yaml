# What HyperShift does to a payload before a hosted cluster's CVO reads it. The format is that of releases.yaml.

omitted_files:  # it removes them by exact name
- names: [0000_50_olm_00-pprof-config.yaml, 0000_50_olm_00-pprof-rbac.yaml, 0000_50_olm_00-pprof-secret.yaml,
          0000_50_olm_01-olm-operator.serviceaccount.yaml, 0000_50_olm_02-services.yaml,
          0000_50_olm_06-psm-operator.deployment.yaml, 0000_50_olm_06-psm-operator.deployment.ibm-cloud-managed.yaml,
          0000_50_olm_07-collect-profiles.cronjob.yaml, 0000_50_olm_07-olm-operator.deployment.yaml,
          0000_50_olm_07-olm-operator.deployment.ibm-cloud-managed.yaml, 0000_50_olm_08-catalog-operator.deployment.yaml,
          0000_50_olm_08-catalog-operator.deployment.ibm-cloud-managed.yaml, 0000_50_olm_99-operatorstatus.yaml,
          0000_50_olm_15-packageserver.clusterserviceversion.yaml, 0000_90_olm_00-service-monitor.yaml]
  why: OLM runs in the control plane.
- {names: [0000_90_olm_01-prometheus-rule.yaml], until: "4.13", why: OLM runs in the control plane.}
- names: [0000_50_olm_06-psm-operator.service.yaml, 0000_50_olm_06-psm-operator.servicemonitor.yaml]
  since: "4.17"
  why: OLM runs in the control plane.
- {names: [0000_50_olm_00-packageserver.pdb.yaml], since: "5.0", why: OLM runs in the control plane.}
- names: [0000_50_operator-marketplace_04_service_account.yaml, 0000_50_operator-marketplace_05_role.yaml,
          0000_50_operator-marketplace_06_role_binding.yaml, 0000_50_operator-marketplace_07_configmap.yaml,
          0000_50_operator-marketplace_08_service.yaml, 0000_50_operator-marketplace_09_operator.yaml,
          0000_50_operator-marketplace_09_operator-ibm-cloud-managed.yaml,
          0000_50_operator-marketplace_10_clusteroperator.yaml, 0000_50_operator-marketplace_11_service_monitor.yaml]
  why: The control plane runs the catalogs.
- {names: [0000_03_marketplace-operator_02_operatorhub.cr.yaml], since: "4.14", why: HyperShift makes this object itself.}
- names: [0000_50_cloud-credential-operator_01-operator-config.yaml, 0000_50_cluster-authentication-operator_02_config.cr.yaml]
  why: Their profiles were once wrong.
- {names: [0000_90_etcd-operator_03_prometheusrule.yaml], since: "4.12", why: Its profiles were once wrong.}
- {names: [0000_50_cluster-ingress-operator_02-deployment-ibm-cloud-managed.yaml], why: The operator runs in the control plane.}
- names: [0000_70_cluster-network-operator_03_deployment-ibm-cloud-managed.yaml,
          0000_50_cluster-node-tuning-operator_50-operator-ibm-cloud-managed.yaml]
  since: "4.11"
  why: The operators run in the control plane.
- {names: [0000_70_cluster-network-operator_02_rbac.yaml], since: "4.11", until: "4.17", why: The operator runs in the control plane.}
- names: [0000_70_dns-operator_02-deployment-ibm-cloud-managed.yaml,
          0000_50_cluster-image-registry-operator_07-operator-ibm-cloud-managed.yaml,
          0000_50_cluster-image-registry-operator_07-operator-service.yaml,
          0000_90_cluster-image-registry-operator_02_operator-servicemonitor.yaml,
          0000_50_cluster-storage-operator_10_deployment-ibm-cloud-managed.yaml,
          0000_50_cluster-csi-snapshot-controller-operator_07_deployment-ibm-cloud-managed.yaml]
  since: "4.12"
  why: The operators run in the control plane.
- names: [0000_80_machine-config-operator_01_machineconfig.crd.yaml, 0000_80_machine-config-operator_01_machineconfigpool.crd.yaml]
  since: "4.11"
  until: "4.15"
  why: Nodes are configured through node pools.
- names: [0000_80_machine-config-operator_01_containerruntimeconfig.crd.yaml,
          0000_80_machine-config-operator_01_kubeletconfig.crd.yaml]
  since: "4.12"
  until: "4.15"
  why: Nodes are configured through node pools.
- names: [0000_80_machine-config_01_machineconfigs.crd.yaml, 0000_80_machine-config_01_machineconfigpools-Default.crd.yaml,
          0000_80_machine-config_01_containerruntimeconfigs.crd.yaml, 0000_80_machine-config_01_kubeletconfigs.crd.yaml]
  since: "4.16"
  why: Nodes are configured through node pools.
- {names: [0000_50_cluster-node-tuning-operator_20-performance-profile.crd.yaml], since: "4.12", why: Nodes are tuned through node pools.}

kept_out:  # the Deployments that those files are removed for, as namespace/name
- names: [openshift-operator-lifecycle-manager/olm-operator, openshift-operator-lifecycle-manager/catalog-operator,
          openshift-operator-lifecycle-manager/package-server-manager, openshift-marketplace/marketplace-operator,
          openshift-ingress-operator/ingress-operator]
  why: HyperShift runs them, or does their work, in the control plane.
- names: [openshift-network-operator/network-operator, openshift-cluster-node-tuning-operator/cluster-node-tuning-operator]
  since: "4.11"
  why: HyperShift runs them in the control plane.
- names: [openshift-dns-operator/dns-operator, openshift-image-registry/cluster-image-registry-operator,
          openshift-cluster-storage-operator/cluster-storage-operator,
          openshift-cluster-storage-operator/csi-snapshot-controller-operator]
  since: "4.12"
  why: HyperShift runs them in the control plane.
