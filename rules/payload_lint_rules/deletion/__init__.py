"""Tombstones that take away something which is still in use."""

from payload_lint_rules.deletion.crd_deleted_before_dependents import crd_deleted_before_dependents
from payload_lint_rules.deletion.delete_conflict import delete_conflict
from payload_lint_rules.deletion.delete_order import delete_order

__all__ = ["crd_deleted_before_dependents", "delete_conflict", "delete_order"]
