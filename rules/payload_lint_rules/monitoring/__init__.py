"""Alerts and scrape targets that Prometheus never gets, or that cannot work."""

from payload_lint_rules.monitoring.invalid_promql import invalid_promql
from payload_lint_rules.monitoring.monitoring_not_wired import monitoring_not_wired
from payload_lint_rules.monitoring.suspicious_alert_text import suspicious_alert_text
from payload_lint_rules.monitoring.suspicious_promql import suspicious_promql

__all__ = ["invalid_promql", "monitoring_not_wired", "suspicious_alert_text", "suspicious_promql"]
