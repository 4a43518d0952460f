"""Entries of `ClusterVersion.spec.overrides` that do more, or less, than their author thinks."""

from payload_lint_rules.overrides.override_collision import override_collision
from payload_lint_rules.overrides.override_unmatched import override_unmatched

__all__ = ["override_collision", "override_unmatched"]
