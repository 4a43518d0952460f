"""File names that put a manifest before something it waits for."""

from payload_lint_rules.order.deadlocks import dependency_order
from payload_lint_rules.order.names import run_level_filename
from payload_lint_rules.order.statuses import clusteroperator_order

__all__ = ["clusteroperator_order", "dependency_order", "run_level_filename"]
