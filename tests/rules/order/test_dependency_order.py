"""The rule `dependency-order`."""

import pytest

from helpers import IMAGE, brief, crd, in_update, namespace, obj, write_payload
from samples import CONSOLE, PREVIEW, account, lamp

BOOTSTRAP = {"release.openshift.io/bootstrap-required": "true"}


def test_a_bootstrap_crd_is_there_on_install():
    found = in_update([crd()], [lamp(), crd(BOOTSTRAP)])
    assert found == []


def test_a_job_is_a_barrier_on_install_too():
    job = obj(
        "Job",
        "j",
        namespace="default",
        spec={"template": {"spec": {"restartPolicy": "Never", "containers": [{"name": "c", "image": IMAGE}]}}},
    )
    files = {"0000_10_a_user.yaml": account(), "0000_30_c_namespace.yaml": namespace()}
    previous = write_payload("old", files)
    assert brief(write_payload("p", files), "--previous", previous) == []
    assert brief(write_payload("p", {"0000_20_b_job.yaml": job}), "--previous", previous) == [
        "error dependency-order lamp"
    ]


@pytest.mark.parametrize(
    ("notes", "expected"), [({}, []), (CONSOLE, ["warning dependency-order desk"]), (CONSOLE | PREVIEW, [])]
)
def test_a_later_level_that_was_already_there(notes, expected):
    files = {"0000_10_a_1.yaml": namespace(), "0000_10_a_2.yaml": lamp(notes), "0000_30_b_crd.yaml": crd(notes)}
    assert brief(write_payload("p", files), "--previous", write_payload("old", files, "4.19")) == expected


def test_a_promoted_crd_is_new_to_clusters_that_update():
    def files(notes):
        return {"0000_10_a_1.yaml": namespace(), "0000_10_a_2.yaml": lamp(notes), "0000_30_b_crd.yaml": crd(notes)}

    previous = write_payload("old", files(PREVIEW), "4.19")
    assert brief(write_payload("p", files({})), "--previous", previous) == ["error dependency-order desk"]
