"""Annotations that keep a manifest off the clusters that it is meant for, or put it there twice."""

from payload_lint_rules.inclusion.duplicates import duplicate_object
from payload_lint_rules.inclusion.placement import misplaced_metadata
from payload_lint_rules.inclusion.profiles import annotation_not_string, missing_profile
from payload_lint_rules.inclusion.values import invalid_annotation

__all__ = ["annotation_not_string", "duplicate_object", "invalid_annotation", "misplaced_metadata", "missing_profile"]
