"""The rule `cvo-panic`."""

from helpers import CREATE_ONLY, GONE, IMAGE, deployment, in_payload, obj
from samples import by_rule, mounting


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


JOB = {"selector": {}, "template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "c", "image": IMAGE}]}}}


def test_a_projected_volume_with_no_mode():
    found = in_payload([mounting({"projected": {"sources": [{"downwardAPI": {}}]}})])
    assert found == ["error cvo-panic[projected-volume] lamp-operator"]


def test_a_job_with_a_selector():
    found = in_payload([obj("Job", "j", spec=JOB)])
    assert found == ["error cvo-panic[job-selector] j"]


def test_a_projected_volume_with_a_mode():
    sources = [{"configMap": {"name": "settings"}}]
    assert by_rule("cvo-panic", mounting({"projected": {"sources": sources, "defaultMode": 420}})) == []
