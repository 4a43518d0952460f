"""The rule `dependency-order`."""

import pytest

from helpers import IMAGE, brief, coded, crd, findings, in_update, namespace, obj, write_payload
from samples import CONSOLE, NO_PROFILE, PREVIEW, account, lamp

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


def later_crd(notes):
    return write_payload("p", {"0000_10_a_1.yaml": [namespace(), lamp(notes)], "0000_30_b_crd.yaml": crd(notes)})


def test_a_new_crd_at_a_later_level():
    found = coded(later_crd({}))
    assert found == ["error dependency-order[update] desk"]


def test_a_later_crd_that_a_capability_brings():
    found = coded(later_crd(CONSOLE), "--previous", "p")
    assert found == ["warning dependency-order[capability] desk"]


@pytest.mark.parametrize(("user", "provider"), [(NO_PROFILE, {}), ({}, NO_PROFILE)])
def test_a_manifest_that_no_cluster_gets_is_in_no_deadlock_yet(user, provider):
    (finding,) = findings(write_payload("p", [account(user), namespace(provider)]), "--select", "dependency-order")
    assert (finding["severity"], finding["evidence"], finding["blocks"]) == ("warning", "excluded", "nothing")
    assert finding["effect"] == "if the excluded manifest were applied, the install would never finish"


def test_a_namespace_at_a_later_level():
    found = coded(
        write_payload(
            "p",
            {
                "0000_30_a_00.yaml": account(namespace="openshift-etcd"),
                "0000_40_b_00.yaml": namespace(name="openshift-etcd"),
            },
        ),
        "--select",
        "dependency-order",
    )
    assert found == ["note dependency-order[late-namespace] openshift-etcd"]
