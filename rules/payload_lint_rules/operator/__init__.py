"""Operators that do not come up, so that the CVO waits at their ClusterOperators for ever."""

from payload_lint_rules.operator.container_misconfigured import container_misconfigured
from payload_lint_rules.operator.missing_operator import missing_operator
from payload_lint_rules.operator.operator_rbac import operator_rbac
from payload_lint_rules.operator.operator_version import operator_version
from payload_lint_rules.operator.pod_isolated import pod_isolated
from payload_lint_rules.operator.pod_refused import pod_refused
from payload_lint_rules.operator.variant_drift import variant_drift

__all__ = [
    "container_misconfigured",
    "missing_operator",
    "operator_rbac",
    "operator_version",
    "pod_isolated",
    "pod_refused",
    "variant_drift",
]
