"""What rules can ask of a Payload."""

import pytest

from helpers import GONE, RBAC, load, obj, write
from samples import account, lamp

KINDS = [
    obj("StorageClass", "fast", api="storage.k8s.io/v1", namespace=""),
    obj("Role", "other", api="lamp.example.com/v1"),
    obj("Role", "usual"),
    lamp(),
    obj("Lamp", "old", GONE),
    account(),
]


@pytest.mark.parametrize(
    ("kinds", "names"),
    [
        (["StorageClass"], ["fast"]),
        (["Lamp", "StorageClass"], ["fast", "desk"]),
        (["Role"], ["usual"]),
        (["Role.lamp.example.com"], ["other"]),
        (["Role", f"Role.{RBAC}"], ["usual"]),
        (["ServiceAccount.core"], ["lamp"]),
        (["Lamp.shade.example.com"], []),
    ],
)
def test_of_kind_takes_any_kind(kinds, names):
    payload = load(write("m", KINDS))
    assert [manifest.name for manifest in payload.of_kind(*kinds)] == names
