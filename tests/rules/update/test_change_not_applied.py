"""The rule `change-not-applied`."""

from helpers import crd, deployment, in_update, obj
from samples import lamp


def test_a_default_written_out():
    found = in_update(
        [obj("Secret", "s"), deployment()],
        [obj("Secret", "s", type="Opaque"), deployment(container={"imagePullPolicy": "IfNotPresent"})],
    )
    assert found == []


def test_a_field_that_is_never_updated():
    found = in_update([deployment()], [deployment(pod={"hostPID": True})])
    assert "warning change-not-applied[not-merged] lamp-operator" in found


def test_metadata_alone():
    found = in_update([crd(), lamp(spec={})], [crd(), lamp(spec={}, labels={"a": "b"})])
    assert found == ["warning change-not-applied[not-written] desk"]
