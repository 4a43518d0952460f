"""The rule `read-only-root`."""

from helpers import deployment
from samples import by_rule


def test_nothing_said():
    found = by_rule("read-only-root", deployment())
    assert found == ["note read-only-root[writable] lamp-operator"]


def test_writable_on_purpose():
    found = by_rule("read-only-root", deployment(container={"securityContext": {"readOnlyRootFilesystem": False}}))
    assert found == []
