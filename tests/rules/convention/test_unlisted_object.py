"""The rule `unlisted-object`."""

from helpers import obj
from samples import STATUS, by_rule, role


def test_a_role_that_is_not_listed():
    found = by_rule("unlisted-object", STATUS, role())
    assert found == ["note unlisted-object[cluster-rbac] lamp"]


def test_a_namespaced_role():
    found = by_rule("unlisted-object", STATUS, obj("Role", "lamp"))
    assert found == []
