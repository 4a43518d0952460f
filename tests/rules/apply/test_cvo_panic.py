"""The rule `cvo-panic`."""

from helpers import CREATE_ONLY, GONE, deployment, in_payload, obj


def test_a_tombstone_is_decoded():
    found = in_payload([obj("ConfigMap", "c", GONE, data={"a": 1})])
    assert found == ["error cvo-panic[wrong-type] c"]


def test_create_only_spares_the_merge():
    found = in_payload(
        [
            deployment(
                {CREATE_ONLY: "True"}, pod={"volumes": [{"name": "v", "projected": {"sources": [{"downwardAPI": {}}]}}]}
            )
        ]
    )
    assert found == []
