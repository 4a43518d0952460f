"""Changes since the previous release that an update cannot make, or makes with side effects."""

from payload_lint_rules.update.changes import capability_force_enabled, immutable_field
from payload_lint_rules.update.merging import change_not_applied
from payload_lint_rules.update.orphans import missing_tombstone

__all__ = ["capability_force_enabled", "change_not_applied", "immutable_field", "missing_tombstone"]
