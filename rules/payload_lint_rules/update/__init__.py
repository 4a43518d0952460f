"""Changes since the previous release that an update cannot make, or makes with side effects."""

from payload_lint_rules.update.capability_force_enabled import capability_force_enabled
from payload_lint_rules.update.change_not_applied import change_not_applied
from payload_lint_rules.update.credentials_widened import credentials_widened
from payload_lint_rules.update.immutable_field import immutable_field
from payload_lint_rules.update.missing_tombstone import missing_tombstone

__all__ = [
    "capability_force_enabled",
    "change_not_applied",
    "credentials_widened",
    "immutable_field",
    "missing_tombstone",
]
