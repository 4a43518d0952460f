"""What the API server stores of a manifest."""

from helpers import crd, deployment, load, write_payload
from payload_lint.model.update.stored import StoredForm
from samples import HOSTED_ONLY, lamp


def stored(body, *more):
    payload = load(write_payload("p", [body, *more]))
    return StoredForm(payload.manifests[0], payload).stored(body)


def test_both_names_of_a_pods_account_are_set():
    for key in ("serviceAccount", "serviceAccountName"):
        pod = stored(deployment(pod={key: "a"}))["spec"]["template"]["spec"]
        assert pod["serviceAccount"] == pod["serviceAccountName"] == "a"


def test_a_volume_with_no_source_is_an_empty_directory():
    assert stored(deployment(pod={"volumes": [{"name": "v"}]}))["spec"]["template"]["spec"]["volumes"] == [
        {"name": "v", "emptyDir": {}}
    ]


def test_a_zero_is_kept_only_where_go_has_a_pointer():
    spec = stored(deployment(spec={"replicas": 0, "paused": False}, pod={"tolerations": []}))["spec"]
    assert spec["replicas"] == 0 and "paused" not in spec and "tolerations" not in spec["template"]["spec"]


def test_a_resource_takes_the_defaults_of_the_crd_that_it_meets():
    variants = [crd(notes, {"properties": {"a": {"default": value}}}) for notes, value in ((HOSTED_ONLY, 1), (None, 2))]
    assert stored(lamp(spec={}), *variants)["spec"] == {"a": 2}
    assert stored(lamp(spec={"b": 1}, api="lamp.example.com/v9"), *variants)["spec"] == {"b": 1}
