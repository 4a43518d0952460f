"""Which bundle a bundle is taken to replace."""

import json
import os

import pytest

from bundles import CSV_FILE, csv, manager, replaced, write_bundle
from helpers import cli, coded, commit_all, git, namespace, refusal, summary, write, write_payload

NEWEST = "operators/lamp/2.0.0"
SEMVER_MODE = {"operators/lamp/ci.yaml": "updateGraph: semver-mode\n"}


def write_versions(*versions, notes=None, **spec):
    """Some earlier bundles, and then 2.0.0 with these settings."""
    for version in versions:
        write_bundle(f"operators/lamp/{version}", csv(version))
    write_bundle(NEWEST, csv("2.0.0", notes=notes, **spec))


def versions_replaced():
    return [name.split()[0].removeprefix("lamp.v") for name in replaced(NEWEST)]


def channel(**edges):
    return {"schema": "olm.channel", "package": "lamp", "entries": [{"name": "lamp.v2.0.0", **edges}]}


def test_replaces_names_a_sibling_whatever_its_directory_or_version():
    write_versions("1.0.0", "1.1.0", replaces="lamp.v3.0.0")
    write_bundle("operators/lamp/other", csv("3.0.0"))
    write(".", SEMVER_MODE)
    assert replaced(NEWEST) == ["lamp.v3.0.0 in operators/lamp/other"]


def test_with_no_edge_the_closing_line_says_that_none_was_found():
    write_versions("1.0.0")
    assert "the bundle before it was not found, so no update was judged" in cli(NEWEST).out
    write_versions(replaces="lamp.v1.5.0")
    assert "such as lamp.v1.5.0, was not found" in cli(NEWEST).out


def test_semver_mode_takes_the_next_lower_version_in_a_shared_channel():
    write_versions("1.9.0", "1.10.0", "2.0.0-rc.1", "2.1.0")
    write(".", SEMVER_MODE)
    assert versions_replaced() == ["2.0.0-rc.1"]
    write_bundle("operators/lamp/2.0.0-rc.1", csv("2.0.0-rc.1"), channels="trial")
    write_bundle("operators/lamp/1.10.0", csv("1.10.0"), channels="trial, stable")
    assert versions_replaced() == ["1.10.0"]


def test_a_sibling_of_another_operator_is_passed_over():
    write_versions("1.0.0")
    write_bundle("operators/lamp/1.5.0", csv("1.5.0", package="bulb"), package="bulb")
    write(".", SEMVER_MODE)
    assert versions_replaced() == ["1.0.0"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"notes": {"olm.skipRange": "<1.2.0"}}, ["1.1.0"]),
        ({"notes": {"olm.skipRange": "<1.2.0"}, "replaces": "lamp.v0.1.0"}, ["1.1.0"]),
        ({"notes": {"olm.skipRange": "<v1.2.0"}}, []),
        ({"skips": ["lamp.v1.0.0"]}, ["1.0.0"]),
    ],
)
def test_the_highest_sibling_that_is_skipped(settings, expected):
    write_versions("1.0.0", "1.1.0", "1.2.0", **settings)
    assert versions_replaced() == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"catalog-templates/a.yaml": {"entries": [channel(replaces="lamp.v1.0.0")]}}, ["1.0.0"]),
        ({"catalog/v4.20/catalog.json": json.dumps(channel(replaces="lamp.v1.0.0")) * 2}, ["1.0.0"]),
        ({"catalog.yaml": [channel(replaces="lamp.v1.0.0"), channel(skipRange="<1.2.0")]}, ["1.0.0", "1.1.0"]),
        ({"../../catalogs/v4.20/lamp/catalog.yaml": channel(skips=["lamp.v1.1.0"])}, ["1.1.0"]),
        ({"2.0.0/release-config.yaml": {"catalog_templates": [{"replaces": "lamp.v1.0.0"}]}}, ["1.0.0"]),
        ({"catalog-templates/a.yaml": channel()}, []),
        ({"catalog-templates/a.yaml": {"schema": "olm.channel", "entries": [{"name": "lamp.v2.0.0-1"}]}}, ["1.2.0"]),
    ],
)
def test_a_catalog_that_lists_the_bundle_overrides_its_own_edges(files, expected):
    write_versions("1.0.0", "1.1.0", "1.2.0", replaces="lamp.v1.2.0")
    write("operators/lamp", files)
    assert versions_replaced() == expected


def test_a_semver_template_links_only_within_a_major_version():
    write_versions("1.0.0", "1.1.0")
    write("operators/lamp", {"catalog-templates/a.yaml": "Schema: olm.semver\n"})
    assert versions_replaced() == []
    assert replaced("operators/lamp/1.1.0") == ["lamp.v1.0.0 in operators/lamp/1.0.0"]


@pytest.mark.parametrize("name", ["ci.yaml", "catalog-templates/a.yaml", "1.0.0/manifests/a.yaml", f"1.0.0/{CSV_FILE}"])
def test_a_broken_file_that_bears_on_the_update_is_named(name):
    write_versions("1.0.0", replaces="lamp.v1.0.0")
    write("operators/lamp", {name: "lamp.v2.0.0: [\n"})
    (notice,) = summary(NEWEST)["notices"]
    assert f"operators/lamp/{name}" in notice


def test_a_sibling_that_does_not_load_is_not_skipped_for_a_lower_one():
    write_versions("1.0.0", "1.1.0")
    write(".", SEMVER_MODE | {f"operators/lamp/1.1.0/{CSV_FILE}": "a: ["})
    assert versions_replaced() == []


def commit_version(version, directory="bundle", branch=None, app="lamp"):
    write_bundle(directory, csv(version, [manager(app=app)]))
    commit_all()
    if branch:
        git("branch", branch)


def test_the_branch_of_the_last_release_even_if_the_bundle_has_moved_since():
    commit_version("4.19.0", "olm/4.19", "release-4.19")
    git("rm", "-rq", "olm")
    commit_version("4.20.0", app="b")
    assert replaced("--release", "4.20") == ["lamp.v4.19.0 in release-4.19"]
    assert coded("--release", "4.20") == ["error immutable-field[changed] manager"]
    assert coded("--release", "4.20", "--previous", "none") == []


def test_an_operator_with_versions_of_its_own_has_branches_for_them():
    for version in ("0.9", "0.10", "0.11"):
        commit_version(f"{version}.0", branch=f"release-{version}")
    assert replaced() == ["lamp.v0.10.0 in release-0.10"]


def test_a_later_version_on_the_branch_is_not_replaced():
    commit_version("3.0.0", branch="release-4.19")
    commit_version("2.0.0")
    assert replaced("--release", "4.20") == []


def test_a_branch_comes_before_an_old_sibling_that_is_skipped():
    write_bundle("olm/4.9", csv("4.9.0"))
    commit_version("4.19.0", "olm/stable", "release-4.19")
    write_bundle("olm/stable", csv("4.20.0", notes={"olm.skipRange": "<4.20.0"}))
    assert replaced("--release", "4.20") == ["lamp.v4.19.0 in release-4.19"]


def test_the_directories_beside_a_repository_are_no_siblings():
    write_bundle("a", csv("1.0.0"))
    write_bundle("b", csv("2.0.0", replaces="lamp.v1.0.0"))
    commit_all("b")
    assert replaced("b") == []


@pytest.mark.parametrize("name", ["checkout", "checkout/bundle", "checkout/bundle/manifests", "v1"])
def test_previous_names_a_bundle_a_checkout_or_a_ref(name):
    commit_version("1.0.0")
    git("tag", "v1")
    write_bundle("checkout/bundle", csv("1.0.0"))
    write_bundle("checkout/bundle-other", csv("1.5.0", [manager(app="b")]))
    write_bundle("bundle", csv("2.0.0", [manager(app="b")]))
    assert coded("bundle", "--previous", name) == ["error immutable-field[changed] manager"]


def test_previous_serves_both_the_cvos_files_and_the_bundle():
    write("manifests", [namespace()])
    commit_version("1.0.0")
    git("tag", "v1")
    write_bundle("../old", csv("0.9.0"))
    assert [start["name"] for start in summary("--previous", "v1")["previous"]] == ["v1"]
    assert replaced("--previous", "v1") == ["lamp.v1.0.0 in v1"]
    assert (summary("--previous", "../old")["previous"], replaced("--previous", "../old")) == (
        [],
        ["lamp.v0.9.0 in ../old"],
    )
    assert "is an OLM bundle, and what is linted is not" in refusal("manifests", "--previous", "../old")


def test_with_operands_and_no_files_for_the_cvo_previous_is_a_ref_or_a_payload():
    write("assets", [namespace()])
    commit_version("1.0.0")
    assert replaced("--previous", "HEAD") == ["lamp.v1.0.0 in HEAD"]
    assert summary("--previous", write_payload("../old", [namespace()]))["previous"][0]["name"] == "../old"


def test_a_directory_beside_the_bundle_that_cannot_be_listed_is_passed_over(monkeypatch):
    write_versions("1.0.0", replaces="lamp.v1.0.0")
    write("operators/lamp/private", {"a": ""})
    listdir = os.listdir
    monkeypatch.setattr(os, "listdir", lambda path: listdir("absent" if str(path).endswith("private") else path))
    assert versions_replaced() == ["1.0.0"]


def test_previous_that_names_no_bundle_is_refused():
    write_bundle("bundle", csv())
    write("old", [namespace()])
    commit_all()
    assert "old has no bundle" in refusal("bundle", "--previous", "old")
    assert '--previous: "v9" is neither a directory nor a git ref' in refusal("bundle", "--previous", "v9")


def test_a_bundle_that_is_named_may_be_of_an_operator_with_another_name():
    write_bundle("old", csv(package="bulb"), package="bulb")
    assert replaced(write_bundle("bundle", csv("2.0.0")), "--previous", "old") == ["bulb.v1.0.0 in old"]


def test_each_of_several_bundles_gets_only_its_own_operators_predecessor():
    write_bundle("old", csv())
    write_bundle("a", csv("2.0.0"))
    write_bundle("b", csv("2.0.0", [manager(app="b")], package="bulb"), package="bulb")
    assert coded("a", "b", "--previous", "old") == []


def test_a_checkout_is_searched_for_the_bundle_in_the_same_place():
    for top in ("checkout/", ""):
        write_bundle(f"{top}olm/a", csv("1.0.0"))
        write_bundle(f"{top}olm/b", csv("2.0.0", [manager(app="b")]))
    assert replaced("olm/a", "--previous", "checkout") == ["lamp.v1.0.0 in checkout/olm/a"]


def test_a_package_directory_stands_for_its_newest_bundle():
    write_versions("1.0.0")
    write_bundle("operators/lamp/stable", csv("0.5.0"))
    assert replaced(write_bundle("bundle", csv("3.0.0")), "--previous", "operators/lamp") == [
        f"lamp.v2.0.0 in {NEWEST}"
    ]


def test_bundles_with_no_metadata_are_one_operators_by_name_and_share_every_channel():
    write("olm", {"ci.yaml": "updateGraph: semver-mode\n", "1.5.0/a.yaml": csv("1.5.0", package="bulb")})
    write("olm", {"1.0.0/a.yaml": csv("1.0.0"), "3.0.0/a.yaml": csv("3.0.0")})
    write_bundle("olm/2.0.0", csv("2.0.0"), package="lamp-operator")
    assert replaced("olm/3.0.0") == ["lamp.v2.0.0 in olm/2.0.0"]
    assert replaced("olm/2.0.0") == ["lamp.v1.0.0 in olm/1.0.0"]
    assert replaced("olm/1.0.0") == []


def test_one_directory_may_hold_every_version():
    newest = csv("3.0.0", notes={"olm.skipRange": "<9.0.0"})
    write("olm", {"a.yaml": csv("1.0.0"), "b.yaml": csv("2.0.0"), "c.yaml": newest, "d.yaml": csv("4.0.0")})
    assert replaced("olm/c.yaml") == ["lamp.v2.0.0 in olm"]


def test_a_copy_of_the_bundle_is_not_what_it_replaces():
    for directory in ("a", "b"):
        write_bundle(directory, csv(replaces="lamp.v1.0.0"))
    assert replaced("a") == []


def test_a_bundle_with_no_version_has_no_next_lower_one():
    write_versions("1.0.0")
    write(".", SEMVER_MODE)
    write_bundle(NEWEST, csv("${VERSION}", notes={"olm.skipRange": "<9.0.0"}))
    commit_all()
    git("branch", "release-1.0")
    assert replaced(NEWEST) == []


def test_the_last_releases_branch_counts_whatever_the_bundles_own_version():
    write(".", {"README": ""})
    commit_all()
    git("branch", "release-4.18")
    commit_version("0.0.1", branch="release-4.19")
    write_bundle("bundle", csv("${VERSION}"))
    assert replaced("--release", "4.20") == ["lamp.v0.0.1 in release-4.19"]
    assert replaced("--release", "4.19") == []


def test_a_channel_that_lists_the_bundle_comes_before_a_semver_template():
    write_versions("1.0.0")
    write(
        "operators/lamp/catalog-templates",
        {"a.yaml": "Schema: olm.semver\n", "b.yaml": channel(replaces="lamp.v1.0.0")},
    )
    write("operators/lamp/catalog-templates", {"README.md": "lamp.v2.0.0: a: b"})
    assert (versions_replaced(), summary(NEWEST)["notices"]) == (["1.0.0"], [])
