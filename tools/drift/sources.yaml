# Where the release facts come from that comparisons.py cannot read. A fact is a section of releases.yaml, a
# `topic/section` or a whole `topic/` of another data file, or a module under linter/payload_lint/.

watched:  # recorded.json has the state of these files when the facts were last held against them
- repository: api
  paths: [payload-command/render]
  facts: [behaviours]
- repository: api
  paths: [Dockerfile.ocp, hack/update-payload-crds.sh]
  facts: [ownership/]
- repository: api
  paths: [config/v1/types_cluster_version.go]
  facts: [behaviours, model/manifest/overrides.py]
- repository: api
  paths: [config/v1/types_feature.go]
  facts: [feature_sets, unused_feature_sets, feature_gates]
- repository: api
  paths: [security/v1/types.go]
  facts: [model/workloads/scc.py]
- repository: cvo
  paths: [pkg/payload/payload.go, pkg/payload/render.go, pkg/payload/precondition/clusterversion/upgradeable.go]
  facts: [behaviours, model/manifest/loading.py]
- repository: cvo
  paths: [pkg/payload/task.go, pkg/payload/task_graph.go, pkg/cvo/sync_worker.go]
  facts: [model/order/graph.py]
- repository: cvo
  paths: [lib/capability, lib/manifest]
  facts: [model/conditions/solver.py]
- repository: cvo
  paths: [lib/resourcemerge, lib/resourceapply]
  facts: [update/merged, update/inert_annotations, behaviours]
- repository: cvo
  paths: [lib/resourcebuilder, lib/resourcedelete, lib/resourceread, pkg/cvo/internal]
  facts: [behaviours, bootstrap_kinds, model/waits.py]
- repository: library-go
  paths: [pkg/manifest]
  facts: [behaviours, exclude_identifiers, model/manifest/inclusion.py, model/manifest/loading.py]
- repository: hypershift
  paths: [control-plane-operator/controllers/hostedcontrolplane/v2/cvo/deployment.go]
  facts: [hosted/kept_out, hosted_cluster_operators]
- repository: hypershift
  paths: [control-plane-operator/hostedclusterconfigoperator/controllers/resources/clusteroperators.go]
  facts: [hosted_cluster_operators]
- repository: hypershift
  paths: [control-plane-operator/hostedclusterconfigoperator/controllers/resources/manifests/namespaces.go]
  facts: [outside_objects]
- repository: hypershift
  paths: [support/capabilities/hosted_control_plane_capabilities.go]
  facts: [hosted_never, capability_implications]

elsewhere:  # these are not in the four repositories, and are read by hand for each release
- look_at: "`oc adm release` in openshift/oc"
  facts: [behaviours, component_versions]
- look_at: The validation of install configs in openshift/installer
  facts: [platform_capabilities]
- look_at: Kubernetes' deprecation guide, and its new kinds, validation and CEL libraries
  facts: [removed_apis, cluster_scoped, backported_cel_libraries, update/immutable, update/cel_functions,
          update/string_formats, update/read_keys]
- look_at: What test_stored_form.py and test_policies.py in tests/integration/ say on the release's kube-apiserver
  facts: [stored/]
- look_at: SCC admission in apiserver-library-go, and the kube-apiserver operator
  facts: [scc_exempt_namespaces, scc_exempt_run_levels, restricted_by_default_gates, api_server, update/api_server_update]
- look_at: The roles and kinds of openshift-apiserver
  facts: [aggregated_kinds, virtual_resources, reader_roles, built_in_roles]
- look_at: The kubelet's flags in the machine-config operator
  facts: [node_labels, young_node_labels, control_plane_roles, control_plane_taints]
- look_at: The release's openshift/prometheus, and the monitoring operator
  facts: [prometheus/, prometheus, scrape_classes, prometheus_granted_namespaces]
- look_at: The API types of the kinds that payloads ship, and the credentials operator's provider types
  facts: [references/, embedded/, update/cloud_permissions]
- look_at: CONVENTIONS.md in openshift/enhancements, and the tests in openshift/origin
  facts: [conventions/, platform_priority_classes, resource_convention_exempt, dead_node_taints,
          eviction_convention_exempt, update/stable_groups]
- look_at: The host port registry in openshift/enhancements, the DNS operator's DaemonSet, and HyperShift's NetworkPolicies
  facts: [platform/]
- look_at: The findings on the new image root, and those of `make ecosystem`
  facts: [outside_objects, outside_apis, operand_namespaces, global_catalogs, unused_profiles, exclusion_values,
          version_variables, operands/, ownership/]
- look_at: The catalog operator's steps and the installer's certificates, in openshift/operator-framework-olm
  facts: [bundles/, model/bundles/unpacking.py, model/bundles/install_strategy.py]
