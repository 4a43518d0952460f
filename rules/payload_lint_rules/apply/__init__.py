"""Objects that the CVO or the API server cannot apply, or that do not work once applied."""

from payload_lint_rules.apply.clusteroperator_status import clusteroperator_status
from payload_lint_rules.apply.contradictory_schema import contradictory_schema
from payload_lint_rules.apply.cvo_panic import cvo_panic
from payload_lint_rules.apply.inject_proxy import inject_proxy
from payload_lint_rules.apply.invalid_field import invalid_field
from payload_lint_rules.apply.missing_create_only import missing_create_only
from payload_lint_rules.apply.namespace_scope import namespace_scope
from payload_lint_rules.apply.reconcile_fight import reconcile_fight
from payload_lint_rules.apply.suspicious_rbac import suspicious_rbac
from payload_lint_rules.apply.unknown_field import unknown_field
from payload_lint_rules.apply.unschedulable_pod import unschedulable_pod
from payload_lint_rules.apply.unserved_api import unserved_api

__all__ = [
    "clusteroperator_status",
    "contradictory_schema",
    "cvo_panic",
    "inject_proxy",
    "invalid_field",
    "missing_create_only",
    "namespace_scope",
    "reconcile_fight",
    "suspicious_rbac",
    "unknown_field",
    "unschedulable_pod",
    "unserved_api",
]
