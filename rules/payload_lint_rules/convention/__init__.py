"""What OpenShift's own tests ask of platform components. The CVO enforces none of it."""

from payload_lint_rules.convention.alert_convention import alert_convention
from payload_lint_rules.convention.networkpolicy_named_port import networkpolicy_named_port
from payload_lint_rules.convention.priority_class import priority_class
from payload_lint_rules.convention.required_scc import required_scc
from payload_lint_rules.convention.resource_limits import resource_limits
from payload_lint_rules.convention.resource_requests import resource_requests
from payload_lint_rules.convention.termination_message_policy import termination_message_policy
from payload_lint_rules.convention.unevictable_pod import unevictable_pod
from payload_lint_rules.convention.workload_partitioning import workload_partitioning

__all__ = [
    "alert_convention",
    "networkpolicy_named_port",
    "priority_class",
    "required_scc",
    "resource_limits",
    "resource_requests",
    "termination_message_policy",
    "unevictable_pod",
    "workload_partitioning",
]
