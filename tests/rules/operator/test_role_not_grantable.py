"""The rule `role-not-grantable`."""

import pytest

from helpers import NS, RBAC, binding, deployment, namespace, obj, with_operands
from samples import AS_LAMP, cluster_binding

FOUND = ["warning role-not-grantable[escalation] bulb"]


def allow(verbs, resources, group="", **more):
    return {"apiGroups": [group], "resources": resources.split(), "verbs": verbs.split(), **more}


MAKES_ROLES = allow("create", "roles clusterroles", RBAC)


def judged(held, granted, kind="ClusterRole", bound=None, more=(), **where):
    role = obj("ClusterRole", "lamp", rules=held)
    manifests = [namespace(), deployment(pod=AS_LAMP), role, bound or cluster_binding(), *more]
    operand = obj(kind, "bulb", rules=[granted], **where)
    return with_operands([operand], "--select", "role-not-grantable", manifests=manifests)


@pytest.mark.parametrize(
    ("held", "granted", "expected"),
    [
        (allow("get", "pods"), allow("get", "pods secrets"), FOUND),
        (allow("get", "pods"), allow("*", "pods"), FOUND),
        (allow("get", "pods", resourceNames=["a"]), allow("get", "pods"), FOUND),
        (allow("get", "pods", resourceNames=["a"]), allow("get", "pods", resourceNames=["a"]), []),
        (allow("*", "*"), allow("get", "pods/log"), []),
        (allow("escalate", "clusterroles", RBAC), allow("get", "secrets"), []),
        (allow("get", "pods"), allow("get", "pods", group="${GROUP}"), []),
    ],
)
def test_what_the_operator_must_hold(held, granted, expected):
    assert judged([MAKES_ROLES, held], granted) == expected


def test_an_operator_that_makes_no_roles_is_not_the_one_that_applies_it():
    assert judged([allow("get", "pods")], allow("get", "secrets")) == []


@pytest.mark.parametrize("where", [NS, "${NAMESPACE}"])
def test_rights_in_the_roles_own_namespace_are_enough(where):
    local = {"kind": "Role", "bound": binding(role="lamp"), "namespace": where}
    assert judged([MAKES_ROLES, allow("get", "secrets")], allow("get", "secrets"), **local) == []
    assert judged([MAKES_ROLES], allow("get", "secrets"), **local) == FOUND


def test_a_broken_file_may_hold_the_right():
    assert judged([MAKES_ROLES], allow("get", "secrets"), more=["kind: ClusterRole\nrules: ["]) == []


def test_a_role_with_no_namespace_may_be_wherever_the_operator_has_rights():
    held = [MAKES_ROLES, allow("get", "pods")]
    assert (
        judged(
            held,
            allow(
                "get",
                "pods",
            ),
            "Role",
            binding(role="lamp"),
            namespace="",
        )
        == []
    )
    assert judged(held, allow("get", "secrets"), "Role", binding(role="lamp"), namespace="") == FOUND
