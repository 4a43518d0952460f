"""The rule `dependency-order`."""

import shutil

import pytest

from helpers import IMAGE, brief, coded, crd, findings, in_update, namespace, obj, write_payload
from payload_lint.model.manifest.annotations import CREATE_ONLY
from samples import CONSOLE, HOSTED_ONLY, NO_PROFILE, PREVIEW, account, job, lamp, said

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
    assert (
        finding["assumes"] == "the annotations are corrected, so that some cluster gets the manifest; today none does"
        and finding["would_block"] != "nothing"
    )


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


def hues(*names):
    return crd(fields={"properties": {"hue": {"type": "string", "enum": list(names)}}})


def updating(old_crd, new_crd, resource, level=30, had=()):
    old = write_payload("old", [namespace(), old_crd, *had], "4.19")
    files = {"0000_10_lamp_0.yaml": namespace(), f"0000_{level}_desk_0.yaml": resource, "0000_50_lamp_0.yaml": new_crd}
    return coded(write_payload("new", files), "--previous", old, "--select", "dependency-order")


def desk(notes=None, api=None, **spec):
    return obj("Lamp", "desk", notes, api=api, spec=spec)


OUTDATED = ["error dependency-order[outdated-crd] desk"]


@pytest.mark.parametrize(("level", "expected"), [(30, OUTDATED), (50, []), (60, [])])
def test_a_value_that_the_crd_gains_later(level, expected):
    assert updating(hues("Red"), hues("Red", "Blue"), desk(hue="Blue"), level) == expected


def test_a_version_that_the_crd_gains_later():
    assert updating(crd(), crd(version="v2"), desk(api="lamp.example.com/v2")) == OUTDATED


def test_a_field_that_the_old_crd_only_prunes():
    assert updating(crd(), hues("Blue"), desk(hue="Blue")) == []


def test_a_value_that_neither_crd_takes():
    assert updating(hues("Red"), hues("Red", "Blue"), desk(hue="Green")) == []


def test_a_resource_that_the_update_does_not_write():
    blue = desk({CREATE_ONLY: "true"}, hue="Blue")
    assert updating(hues("Red"), hues("Red", "Blue"), blue) == OUTDATED
    assert updating(hues("Red"), hues("Red", "Blue"), blue, had=[desk(hue="Red")]) == []
    assert updating(hues("Red"), hues("Red", "Blue"), desk(PREVIEW, hue="Blue")) == []


def ordered(files, *flags):
    shutil.rmtree("p", ignore_errors=True)
    return coded(write_payload("p", files), "--select", "dependency-order", *flags)


def test_only_a_create_only_resource_that_clusters_have_is_spared_the_old_crd():
    assert updating(hues("red"), hues("red", "blue"), desk(hue="blue"), had=[desk(hue="red")]) == OUTDATED


def test_a_deadlock_among_preview_manifests_stops_installs_only():
    old = write_payload("old", [namespace(name="other")], "4.19")
    assert ordered([account(PREVIEW), namespace(PREVIEW)], "--previous", old) == [
        "error dependency-order[install] lamp"
    ]
    assert [found["blocks"] for found in findings("p", "--previous", old, "--select", "dependency-order")] == [
        "installs"
    ]


def test_a_job_is_blamed_only_if_it_makes_the_order():
    between = {
        "0000_50_a_0.yaml": account(),
        "0000_50_b_0.yaml": job() | {"metadata": account(namespace="default")["metadata"]},
    }
    assert ordered(between | {"0000_60_c_0.yaml": namespace()}) == ["error dependency-order[install] lamp"]
    assert (
        "comes between"
        in said(
            "dependency-order",
        )[0]
    )


def test_a_late_namespace_is_noted_only_for_a_member_that_meets_it():
    late, early = {"0000_60_b_0.yaml": namespace(name="openshift-monitoring")}, {"namespace": "openshift-monitoring"}
    noted = ["note dependency-order[late-namespace] openshift-monitoring"]
    assert ordered({"0000_50_a_0.yaml": account(**early)} | late) == noted
    assert ordered({"0000_10-odd.yaml": namespace(), "0000_50_a_0.yaml": account(**early)} | late) == noted
    assert ordered({"0000_50_a_0.yaml": account(HOSTED_ONLY, **early)} | late) == []
    assert ordered({"0000_50_a_0.yaml": account(**early), "0000_40_b_0.yaml": late["0000_60_b_0.yaml"]} | late) == []
    assert ordered({"0000_50-odd.yaml": account(**early)} | late) == []


def test_the_others_that_come_too_early_are_those_of_the_same_node():
    early = [account(), account(name="second"), namespace(), account(name="third")]
    assert ordered({"0000_50_a_0.yaml": early, "0000_40_b_0.yaml": account(name="apart")})
    assert [place["message"] for place in said("dependency-order", "related")[-1]][1:] == [
        'ServiceAccount "second" comes too early as well'
    ]


def test_a_later_provider_is_no_help_where_an_earlier_one_is_there():
    assert ordered({"0000_50_a_0.yaml": [namespace()], "0000_50_a_1.yaml": [account(), namespace()]}) == []


def test_a_provider_in_another_node_ends_the_wait_for_a_later_one():
    assert ordered({"0000_50_a_0.yaml": [account(), namespace()], "0000_50_b_0.yaml": namespace()}) == []


def test_the_old_crd_need_not_know_the_envelope():
    old, new = hues("red"), hues("red")
    old["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["required"] = ["metadata"]
    assert updating(old, new, desk(hue="red")) == []
