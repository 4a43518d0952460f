"""Objects that the CVO or the API server cannot apply, or that do not work once applied."""

from payload_lint_rules.apply.apis import namespace_scope, unserved_api
from payload_lint_rules.apply.fields import cvo_panic, invalid_field, unknown_field
from payload_lint_rules.apply.pods import inject_proxy, unschedulable_pod
from payload_lint_rules.apply.rbac import suspicious_rbac
from payload_lint_rules.apply.reconciling import missing_create_only, reconcile_fight
from payload_lint_rules.apply.status import clusteroperator_status

__all__ = [
    "clusteroperator_status",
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
