"""Objects that are applied on clusters that lack something they need."""

from payload_lint_rules.needs.configmaps import configmap_without_data
from payload_lint_rules.needs.hard import feature_set_mismatch, missing_capability, missing_dependency, profile_mismatch
from payload_lint_rules.needs.olm import subscription_source
from payload_lint_rules.needs.references import dangling_reference
from payload_lint_rules.needs.selectors import selector_mismatch

__all__ = [
    "configmap_without_data",
    "dangling_reference",
    "feature_set_mismatch",
    "missing_capability",
    "missing_dependency",
    "profile_mismatch",
    "selector_mismatch",
    "subscription_source",
]
