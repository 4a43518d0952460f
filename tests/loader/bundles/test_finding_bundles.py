"""Which bundles a run checks, and that no bundle is taken for the CVO's files or for operands."""

import os

import pytest

from bundles import CSV_FILE, bundles_of, csv, manager, plain, write_bundle
from helpers import (
    INCLUDE,
    STANDALONE,
    cli,
    coded,
    commit_all,
    crd,
    findings,
    git,
    namespace,
    obj,
    refusal,
    summary,
    write,
)

FAULTY = csv(deployments=[manager(replicas="two")])
BUNDLE_IMAGE = "FROM scratch\nLABEL operators.operatorframework.io.bundle.package.v1=lamp\nCOPY {} /manifests/\n"


@pytest.mark.parametrize("path", ["bundle", "bundle/", "./bundle/manifests", "bundle/manifests/", f"bundle/{CSV_FILE}"])
def test_a_path_names_a_bundle(path):
    write_bundle("bundle", FAULTY, [crd()])
    assert coded(path) == ["error invalid-field[type] manager"]
    assert (summary(path)["mode"], bundles_of(path)) == ("bundle", ["bundle"])


def test_a_path_that_names_one_file_gets_only_its_findings():
    write_bundle("bundle", FAULTY, [crd()])
    assert coded("bundle/manifests/0.yaml") == coded("bundle/metadata/annotations.yaml") == []


@pytest.mark.parametrize("inside", ["bundle", "bundle/manifests", "cmd"])
def test_a_bare_run_from_within_the_repository(inside):
    write_bundle("bundle", FAULTY)
    write(".", {"cmd/main.go": "package main\n"})
    commit_all()
    os.chdir(inside)
    assert coded() == ["error invalid-field[type] manager"]


@pytest.mark.parametrize(
    "files",
    [
        {"olm/manifests/any.yaml": FAULTY, "olm/metadata/annotations.yaml": "annotations: {}\n"},
        {"olm/manifests/no-extension": FAULTY, "olm/metadata/annotations.yaml": "annotations: {}\n"},
        {"bundle-ocp/manifests/any.json": FAULTY},
        {"deploy/olm/lamp.csv.yaml": FAULTY},
        {"manifests/any.clusterserviceversion.yaml": FAULTY},
        {"manifests/lamp.package.yaml": "packageName: lamp\n", "manifests/stable/any.yaml": FAULTY},
        {
            "config/manifests/stable/lamp.clusterserviceversion.yaml": FAULTY,
            "config/manifests/stable/image-references": plain("ImageStream", "Bad Name", "image.openshift.io/v1"),
            "config/manifests/art.yaml": "updates: []\n",
            "config/metadata/annotations.yaml": "annotations: {}\n",
            "config/bundle.Dockerfile": BUNDLE_IMAGE.format("manifests/stable/*.yaml"),
            "Dockerfile": "FROM base\nCOPY config/manifests /manifests\n",
        },
    ],
)
def test_the_layouts_that_a_bare_run_finds(files):
    write(".", files)
    assert coded() == ["error invalid-field[type] manager"]
    assert (summary()["mode"], summary()["notices"]) == ("bundle", [])


@pytest.mark.parametrize("directory", ["config/manifests/bases", "test/bundle", "vendor/a/bundle", "docs/sample"])
def test_stubs_and_samples_are_no_bundles(directory):
    write_bundle("bundle", csv())
    write(directory, {"lamp.clusterserviceversion.yaml": FAULTY})
    assert (coded(), bundles_of()) == ([], ["bundle"])


def test_an_example_bundle_is_named_in_the_closing_lines():
    write_bundle("bundle", csv())
    write_bundle("examples/lamp", FAULTY)
    assert coded() == []
    assert "only if they are named: examples/lamp." in cli().out


def test_a_bundle_among_the_assets_is_an_operand():
    write_bundle("assets/other", csv())
    assert (bundles_of(), summary()["operand_objects"]) == ([], 1)


def test_a_bundle_that_an_image_copies_is_no_operand():
    write_bundle("deploy/olm", csv())
    write(".", {"Dockerfile": "FROM base\nCOPY deploy/olm /registry\n"})
    assert (bundles_of(), summary()["operand_objects"]) == (["deploy/olm"], 0)


@pytest.mark.parametrize(
    "files",
    [
        {"manifests/0000_50_olm.clusterserviceversion.yaml": csv()},
        {"manifests/a.clusterserviceversion.yaml": csv(notes={INCLUDE + STANDALONE: "true"})},
        {"manifests/a.clusterserviceversion.yaml": csv(), ".payload-lint.yaml": "paths: [manifests]\n"},
        {"manifests/a.yaml": namespace(), "metadata/annotations.yaml": "annotations: {}\n"},
        {"manifests/a.yaml": plain("ConfigMap", "a", data={"a": "kind: ClusterServiceVersion"})},
    ],
)
@pytest.mark.parametrize("arguments", [(), ("manifests",)])
def test_the_cvos_files_are_no_bundle(files, arguments):
    write(".", files)
    assert (bundles_of(*arguments), summary(*arguments)["objects"]) == ([], 1)


def test_a_csv_that_has_lost_its_profile_among_the_cvos_files_is_no_bundle():
    write("manifests", [csv(), namespace(), obj("ConfigMap", "a")])
    assert "error missing-profile[absent] lamp.v1.0.0" in coded("manifests")
    write("manifests", [csv(), namespace(), crd()])
    assert bundles_of("manifests") == ["."]


def test_a_bundle_with_metadata_may_have_files_that_are_named_like_the_cvos():
    write(write_bundle("bundle", csv()), {"manifests/0000_00_lamps.yaml": crd()})
    assert summary("bundle/manifests")["bundles"][0]["objects"] == 6


def test_what_lies_beside_a_bundles_manifests_and_metadata_is_not_read():
    write(write_bundle("bundle", csv()), {"old.clusterserviceversion.yaml": FAULTY})
    assert (coded("bundle"), bundles_of("bundle")) == ([], ["bundle"])


def test_a_directory_with_manifests_of_its_own_is_not_taken_for_the_bundle_in_it():
    write_bundle("deploy/olm", csv())
    write("deploy", [namespace()])
    assert (bundles_of("deploy"), summary("deploy")["objects"]) == ([], 1)


def test_a_repository_may_have_all_three_origins():
    write_bundle("bundle", FAULTY)
    write(".", {"manifests/a.yaml": namespace(name="A"), "assets/a.yaml": obj("ConfigMap", "A")})
    assert sorted(found["origin"] for found in findings("--select", "invalid-field")) == [
        "bundle",
        "operand",
        "payload",
    ]
    assert {found["origin"] for found in findings("manifests", "bundle")} == {"payload", "bundle"}
    assert {found["origin"] for found in findings("manifests")} == {"payload"}


def test_the_config_lists_the_bundles_or_turns_them_off():
    for directory in ("a", "docs/b"):
        write_bundle(directory, csv())
    write(".", {"manifests/a.yaml": namespace(), ".payload-lint.yaml": "bundles: ['docs/*']\n"})
    assert bundles_of() == ["docs/b"]
    write(".", {".payload-lint.yaml": "bundles: []\n"})
    assert bundles_of() == []
    write(".", {".payload-lint.yaml": "bundles: [manifests]\n"})
    assert 'the config\'s bundle "manifests" matches no directory' in refusal()


def test_two_cluster_service_versions_in_one_directory_share_its_other_files():
    write(write_bundle("bundle", csv(), [plain("ConfigMap", "A")]), {"manifests/other.yaml": csv(package="bulb")})
    assert bundles_of() == ["bundle", "bundle"]
    assert coded() == ["error invalid-field[server-check] A"]


@pytest.mark.parametrize("arguments", [(), ("lamp",)])
def test_only_the_newest_of_an_operators_versions_is_checked(arguments):
    for version in ("0.9.0", "0.10.0"):
        write_bundle(f"lamp/{version}", csv(version))
    assert (bundles_of(*arguments), summary(*arguments)["bundles_left_out"]) == (["lamp/0.10.0"], ["lamp/0.9.0"])
    write_bundle("lamp/stable", csv("1.0.0"))
    assert bundles_of(*arguments) == ["lamp/stable"]


def test_an_earlier_version_is_checked_if_the_change_touches_it():
    for version in ("1.0.0", "2.0.0"):
        write_bundle(f"lamp/{version}", csv(version))
    commit_all()
    git("checkout", "-q", "-b", "backport")
    write_bundle("lamp/1.0.1", csv("1.0.1", [manager(app="b")], replaces="lamp.v1.0.0"))
    assert coded() == ["error immutable-field[changed] manager"]
    commit_all()
    assert bundles_of() == ["lamp/2.0.0"]
    assert coded("--since", "main") == ["error immutable-field[changed] manager"]


def test_commands_about_the_cvo_refuse_a_bundle_and_init_takes_one():
    write_bundle("bundle", csv())
    assert "OLM installs a bundle" in refusal("plan", "bundle")
    assert "has only bundles" in refusal("bundle", "--payload", "bundle")
    assert cli("init").code == 0
    assert bundles_of() == ["bundle"]


def test_a_bundle_with_metadata_may_have_the_cvos_annotations_and_files_of_other_sorts():
    files = {"manifests/README.md": "a: b: c", "manifests/image-references": plain("ConfigMap", "Bad Name")}
    write(write_bundle("bundle", csv(notes={INCLUDE + STANDALONE: "true"})), files)
    assert (coded("bundle"), bundles_of("bundle")) == ([], ["bundle"])


def test_files_that_are_named_for_the_cvo_are_no_bundle_though_metadata_lies_beside_them():
    write(".", {"manifests/0000_50_a.yaml": plain("ConfigMap", "a"), "metadata/annotations.yaml": "annotations: {}\n"})
    assert bundles_of() == []


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("a.yaml", "kind: ClusterServiceVersion\nspec: [\n", "syntax"),
        ("a.ClusterServiceVersion.yml", "spec: [\n", "syntax"),
        ("a.clusterserviceversion.yaml", "", "no-csv"),
        ("a.clusterserviceversion.yaml", "- kind: ClusterServiceVersion\n", "no-csv"),
        ("a.yaml", "kind: ClusterServiceVersion\nspec: {version: 1.0.0}\n", "object"),
    ],
)
def test_a_directory_with_no_metadata_is_a_bundle_even_if_its_csv_is_broken(name, text, code):
    write("olm", {name: text, "b.yaml": plain("ConfigMap", "B")})
    assert coded("olm") == [f"error unloadable[{code}] -"]


def test_a_broken_file_that_only_mentions_the_kind_makes_no_bundle():
    write("manifests", {"a.yaml": "spec:\n    names:\n      kind: ClusterServiceVersion\n  a: [\n"})
    assert bundles_of("manifests") == []


def test_a_bundle_that_the_config_lists_may_be_new_since_the_base():
    write(".", {"manifests/a.yaml": namespace(), ".payload-lint.yaml": "bundles: [olm]\n"})
    commit_all()
    write_bundle("olm", FAULTY)
    assert coded("--since", "HEAD") == ["error invalid-field[type] manager"]


def test_a_version_that_is_newer_than_the_bundle_beside_it_is_checked_too():
    write_bundle("lamp/stable", csv("1.0.0"))
    write_bundle("lamp/2.0.0", csv("2.0.0"))
    assert bundles_of() == ["lamp/stable", "lamp/2.0.0"]
