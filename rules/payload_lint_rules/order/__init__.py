"""File names that put a manifest before something it waits for."""

from payload_lint_rules.order.ahead_of_api_server import ahead_of_api_server
from payload_lint_rules.order.clusteroperator_order import clusteroperator_order
from payload_lint_rules.order.dependency_order import dependency_order
from payload_lint_rules.order.run_level_filename import run_level_filename

__all__ = ["ahead_of_api_server", "clusteroperator_order", "dependency_order", "run_level_filename"]
