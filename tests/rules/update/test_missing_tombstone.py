"""The rule `missing-tombstone`."""

import json
import shutil
from pathlib import Path

import pytest

from helpers import (
    BOTH,
    CREATE_ONLY,
    FEATURE_SET,
    GONE,
    NS,
    cli,
    cluster_operator,
    deployment,
    findings,
    in_component,
    in_update,
    namespace,
    obj,
    summary,
    write,
)
from samples import (
    AS_LAMP,
    CONSOLE,
    HOSTED_ONLY,
    NO_PROFILE,
    PREVIEW,
    account,
    broken,
    in_update_alone,
    lamp,
    operator,
    working,
)


def test_previews_take_patch_updates():
    found = in_update([account(PREVIEW)], [], "4.20")
    assert found == ["warning missing-tombstone[dropped] lamp"]


def test_covered_by_its_namespace():
    found = in_update([namespace(name="old"), account(namespace="old")], [namespace(GONE, "old")])
    assert found == []


def test_a_stray_namespace_is_no_rename():
    found = in_update([obj("ClusterRole", "r", namespace=NS)], [obj("ClusterRole", "r")])
    assert found == []


def test_a_preview_object_when_the_previous_release_is_not_known():
    found = in_component([namespace()], "--previous", write("old", [namespace(), account(PREVIEW)]))
    assert found == ["note missing-tombstone[preview-only] lamp"]


def test_an_old_operator_goes_before_its_replacement():
    own = {"operator": operator(version="0.0.1-snapshot"), "status": cluster_operator()}
    write("old", working(**own))
    write("manifests", working(**own | {"operator": operator(name="light-operator", version="0.0.1-snapshot")}))
    cli("--previous", "old", "--fix", "--unsafe-fixes")
    plan = json.loads(cli("plan", "--format", "json").out)["manifests"]
    assert [(m["name"], m["delete"]) for m in plan[-3:]] == [
        ("lamp-operator", True),
        ("light-operator", False),
        ("lamp", False),
    ]


def test_a_manifest_that_leaves_a_profile():
    hosted_only = obj("ClusterRole", "lamp", BOTH | NO_PROFILE)
    assert in_update([obj("ClusterRole", "lamp", BOTH)], [hosted_only]) == ["warning missing-tombstone[narrowed] lamp"]


def test_a_narrowing_that_only_hosted_clusters_see():
    found = in_update([obj("ClusterRole", "lamp", BOTH)], [obj("ClusterRole", "lamp")])
    assert found == ["note missing-tombstone[narrowed] lamp"]


def test_a_create_only_object_is_not_asked_for_a_tombstone():
    assert in_update([obj("ConfigMap", "lamp", {CREATE_ONLY: "true"})], []) == [
        "note missing-tombstone[create-only] lamp"
    ]
    (finding,) = findings("new", "--previous", "old")
    assert "leave it" in finding["remedy"] and not finding["fix"]


def test_a_new_capability_is_turned_on_instead():
    found = in_update([obj("ClusterRole", "lamp")], [obj("ClusterRole", "lamp", CONSOLE)])
    assert found == ["warning capability-force-enabled[gained] lamp"]


def test_a_narrowing_gets_a_tombstone_only_where_no_variant_is_left():
    def is_fixed(before):
        write("old", {"0.yaml": before})
        in_component({"0.yaml": obj("ClusterRole", "lamp", BOTH | NO_PROFILE)})
        (finding,) = findings("manifests", "--release", "4.20", "--previous", "old", "--select", "missing-tombstone")
        return bool(finding["fix"])

    assert is_fixed([obj("ClusterRole", "lamp"), obj("ClusterRole", "lamp", BOTH | NO_PROFILE)])
    assert not is_fixed([obj("ClusterRole", "lamp", BOTH)])


def tombstones_for(old, new=None):
    """The text of the files that the fix adds to a component, by name."""
    new = new or {"0.yaml": namespace()}
    for directory in ("old", "new"):
        shutil.rmtree(directory, ignore_errors=True)
    flags = ("--release", "4.20", "--component", "lamp", "--select", "missing-tombstone", "--fix", "--unsafe-fixes")
    cli(write("new", new), "--previous", write("old", {"0.yaml": namespace(), "1.yaml": old}), *flags)
    return {path.name: path.read_text() for path in Path("new").iterdir() if path.name not in new}


def test_no_tombstone_is_written_for_what_it_would_not_safely_delete():
    assert tombstones_for(account())
    assert tombstones_for(lamp()) == {}
    assert tombstones_for(cluster_operator()) == {}
    assert tombstones_for(account(), {"0.yaml": namespace(), "2.yaml": deployment(pod=AS_LAMP)}) == {}
    assert tombstones_for([account(CONSOLE)], {"0.yaml": namespace()}).keys() == {"zz_tombstones.yaml"}


def test_tombstones_go_in_the_node_of_the_last_workload():
    new = {"0.yaml": namespace(), "0000_30_a_0.yaml": deployment(), "0000_90_b_0.yaml": account(name="b")}
    assert tombstones_for(account(), new).keys() == {"0000_30_a_zz_tombstones.yaml"}


def test_an_object_that_the_cluster_has_anyway_or_that_may_be_unread():
    assert in_update_alone("missing-tombstone", [namespace(name="default")], []) == []
    assert in_update_alone("missing-tombstone", [account()], [broken("ServiceAccount")]) == []


def test_a_narrowed_object_that_the_cvo_never_managed_is_a_note():
    once = {CREATE_ONLY: "true"}
    assert in_update_alone("missing-tombstone", [account(once)], [account(once | PREVIEW)]) == [
        "note missing-tombstone[narrowed] lamp"
    ]


def test_a_manifest_that_is_excluded_by_mistake_hides_no_narrowing():
    assert in_update_alone(
        "missing-tombstone", [account(None, "a"), account()], [account(NO_PROFILE, "a"), account(PREVIEW)]
    ) == ["warning missing-tombstone[narrowed] lamp"]


def test_a_variant_that_still_ships_hides_no_other():
    assert in_update_alone("missing-tombstone", [account(HOSTED_ONLY), account()], [account(HOSTED_ONLY)]) == [
        "warning missing-tombstone[narrowed] lamp"
    ]


def test_a_manifest_that_no_cluster_got_leaves_nothing_behind():
    assert (
        in_update_alone("missing-tombstone", [account(NO_PROFILE), account(name="kept")], [account(name="kept")]) == []
    )


def test_a_tombstone_has_a_served_version_and_no_stray_namespace():
    (text,) = tombstones_for(obj("PodDisruptionBudget", "a", api="policy/v1beta1")).values()
    assert "apiVersion: policy/v1\n" in text
    (text,) = tombstones_for(obj("ClusterRole", "a", namespace=NS)).values()
    assert "namespace" not in text


def test_a_narrowing_that_only_preview_clusters_see_in_a_minor_update():
    assert in_update_alone("missing-tombstone", [account()], [account({FEATURE_SET: "Default"})]) == []


def test_variants_that_differ_get_no_single_tombstone():
    old = write("old", [namespace(BOTH), account(CONSOLE), account(HOSTED_ONLY)])
    (found,) = findings(
        write("new", [namespace(BOTH)]), "--previous", old, "--release", "4.20", "--select", "missing-tombstone"
    )
    assert not found["fix"]


SHIPPED = json.dumps(deployment(), indent=1)
NOT_LOADING = {
    "syntax": {"2.yaml": "# operator\n" + SHIPPED.replace('"spec": {', '"spec": {{', 1)},
    "no-kind": {"2.yaml": SHIPPED.replace('"kind"', '"knid"')},
    "no-name": {"2.yaml": SHIPPED.replace('"name": "lamp-operator"', '"nmae": "lamp"')},
    "utf-16": {"2.yaml": f"# operator\n{SHIPPED}\n---\n".encode("utf-16")},
    "lost": {"2.yaml": f"# two\n{json.dumps(account(name='a'))}\n...\n{SHIPPED}\n"},
}
MISTYPED = {
    "kind": {"2.yaml": SHIPPED.replace("Deployment", "Deploymnet")},
    "group": {"2.yaml": SHIPPED.replace("apps/v1", "app/v1")},
    "namespace": {"2.yaml": SHIPPED.replace(NS, "openshift-lmap")},
    "no-namespace": {"2.yaml": SHIPPED.replace('"namespace"', '"namespaec"')},
    "extension": {"2.yam": SHIPPED},
}
WITH_TYPO = ("new", "--previous", "old", "--release", "4.20", "--component", "lamp")


def write_typo(files, has_hosted_copy):
    rest = {"0.yaml": namespace(BOTH)}
    if has_hosted_copy:
        rest["1.yaml"] = deployment(HOSTED_ONLY)
    write("old", rest | {"2.yaml": SHIPPED})
    write("new", rest | files)


@pytest.mark.parametrize("has_hosted_copy", [False, True])
@pytest.mark.parametrize("typo", [*NOT_LOADING, *MISTYPED])
def test_a_typo_never_gets_the_live_object_a_tombstone(typo, has_hosted_copy):
    write_typo((NOT_LOADING | MISTYPED)[typo], has_hosted_copy)
    remedies = [finding["remedy"] for finding in findings(*WITH_TYPO, "--select", "missing-tombstone")]
    if typo in MISTYPED:
        assert len(remedies) == 1 and remedies[0].startswith("correct new/2.yam")
    else:
        assert remedies == []
        assert "given up: looking for dropped objects, as new/2.yaml does not load" in summary(*WITH_TYPO)["notices"]
    cli(*WITH_TYPO, "--fix", "--unsafe-fixes")
    assert not any(b"release.openshift.io/delete" in path.read_bytes() for path in Path("new").iterdir())


@pytest.mark.parametrize("has_hosted_copy", [False, True])
@pytest.mark.parametrize("typo", NOT_LOADING)
def test_diff_takes_nothing_as_dropped_while_a_file_does_not_load(typo, has_hosted_copy):
    write_typo(NOT_LOADING[typo], has_hosted_copy)
    changes = json.loads(cli("diff", "old", "new", "--release", "4.20", "--format", "json").out)["changes"]
    assert {change["change"] for change in changes} <= {"added"}


def test_an_ignore_is_not_called_unused_while_its_object_may_be_in_a_broken_file():
    write(".", {".payload-lint.yaml": "version: 1\nignore: [{rule: unknown-field, name: lamp-operator, reason: x}]"})
    write_typo(NOT_LOADING["syntax"], has_hosted_copy=False)
    assert [finding["rule"] for finding in findings(*WITH_TYPO)] == ["unloadable"]
