"""Objects that are applied on clusters that lack something that they need."""

from payload_lint_rules.needs.configmap_without_data import configmap_without_data
from payload_lint_rules.needs.credentials_account import credentials_account
from payload_lint_rules.needs.dangling_reference import dangling_reference
from payload_lint_rules.needs.feature_set_mismatch import feature_set_mismatch
from payload_lint_rules.needs.missing_capability import missing_capability
from payload_lint_rules.needs.missing_dependency import missing_dependency
from payload_lint_rules.needs.profile_mismatch import profile_mismatch
from payload_lint_rules.needs.selector_mismatch import selector_mismatch
from payload_lint_rules.needs.subscription_source import subscription_source

__all__ = [
    "configmap_without_data",
    "credentials_account",
    "dangling_reference",
    "feature_set_mismatch",
    "missing_capability",
    "missing_dependency",
    "profile_mismatch",
    "selector_mismatch",
    "subscription_source",
]
