"""What OpenShift's own tests ask of platform components. The CVO enforces none of it."""

from payload_lint_rules.convention.alert_convention import alert_convention
from payload_lint_rules.convention.cronjob_overlap import cronjob_overlap
from payload_lint_rules.convention.default_container import default_container
from payload_lint_rules.convention.default_service_account import default_service_account
from payload_lint_rules.convention.deprecated_name import deprecated_name
from payload_lint_rules.convention.disruption_budget import disruption_budget
from payload_lint_rules.convention.image_pull_policy import image_pull_policy
from payload_lint_rules.convention.metrics_security import metrics_security
from payload_lint_rules.convention.namespace_security import namespace_security
from payload_lint_rules.convention.network_policy_coverage import network_policy_coverage
from payload_lint_rules.convention.networkpolicy_named_port import networkpolicy_named_port
from payload_lint_rules.convention.pod_placement import pod_placement
from payload_lint_rules.convention.priority_class import priority_class
from payload_lint_rules.convention.rbac_wildcard import rbac_wildcard
from payload_lint_rules.convention.read_only_root import read_only_root
from payload_lint_rules.convention.required_scc import required_scc
from payload_lint_rules.convention.resource_limits import resource_limits
from payload_lint_rules.convention.resource_requests import resource_requests
from payload_lint_rules.convention.stable_crd_version import stable_crd_version
from payload_lint_rules.convention.termination_message_policy import termination_message_policy
from payload_lint_rules.convention.tombstone_content import tombstone_content
from payload_lint_rules.convention.undeclared_port import undeclared_port
from payload_lint_rules.convention.unevictable_pod import unevictable_pod
from payload_lint_rules.convention.unlisted_object import unlisted_object
from payload_lint_rules.convention.workload_partitioning import workload_partitioning

__all__ = [
    "alert_convention",
    "cronjob_overlap",
    "default_container",
    "default_service_account",
    "deprecated_name",
    "disruption_budget",
    "image_pull_policy",
    "metrics_security",
    "namespace_security",
    "network_policy_coverage",
    "networkpolicy_named_port",
    "pod_placement",
    "priority_class",
    "rbac_wildcard",
    "read_only_root",
    "required_scc",
    "resource_limits",
    "resource_requests",
    "stable_crd_version",
    "termination_message_policy",
    "tombstone_content",
    "undeclared_port",
    "unevictable_pod",
    "unlisted_object",
    "workload_partitioning",
]
