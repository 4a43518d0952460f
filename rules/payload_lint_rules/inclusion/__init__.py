"""Annotations that keep a manifest off the clusters that it is meant for, or put it there twice."""

from payload_lint_rules.inclusion.annotation_not_string import annotation_not_string
from payload_lint_rules.inclusion.duplicate_object import duplicate_object
from payload_lint_rules.inclusion.hosted_exclusion import hosted_exclusion
from payload_lint_rules.inclusion.invalid_annotation import invalid_annotation
from payload_lint_rules.inclusion.misplaced_metadata import misplaced_metadata
from payload_lint_rules.inclusion.missing_profile import missing_profile

__all__ = [
    "annotation_not_string",
    "duplicate_object",
    "hosted_exclusion",
    "invalid_annotation",
    "misplaced_metadata",
    "missing_profile",
]
