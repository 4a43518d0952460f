"""Alerts and scrape targets that Prometheus never gets."""

from payload_lint_rules.monitoring.invalid_promql import invalid_promql
from payload_lint_rules.monitoring.monitoring_not_wired import monitoring_not_wired

__all__ = ["invalid_promql", "monitoring_not_wired"]
