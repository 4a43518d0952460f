"""--since, ignores, baselines, fixes, diff and the formats, on bundles."""

import json
from pathlib import Path

import pytest

from bundles import CSV_FILE, READS_LAMPS, csv, manager, plain, write_bundle
from helpers import cli, coded, commit_all, crd, findings, namespace, write
from payload_lint.read.files.formats import validate
from payload_lint.report import FORMATS

SLOPPY = {"notes": {"olm.skipRange": "<v1"}, "rules": [READS_LAMPS | {"verb": "get"}]}
FAULTY = csv(deployments=[manager(replicas="two")])


def test_a_new_version_makes_no_finding_new_to_since_or_to_a_baseline():
    write_bundle("bundle", csv("1.0.0", **SLOPPY))
    commit_all()
    assert len(findings()) == 2
    cli("--write-baseline", "accepted.json")
    write_bundle("bundle", csv("1.1.0", [manager(replica=1)], **SLOPPY))
    assert (
        coded("--since", "HEAD") == coded("--baseline", "accepted.json") == ["warning unknown-field[dropped] manager"]
    )


def test_the_platforms_conventions_do_not_bind_a_bundle():
    write("manifests", [namespace()])
    commit_all()
    write_bundle("bundle", csv())
    assert coded("--since", "HEAD") == coded("bundle", "--select", "openshift-ci") == []


def test_a_selector_that_changes_again_is_new():
    write_bundle("lamp/1.0.0", csv("1.0.0"))
    write_bundle("lamp/1.1.0", csv("1.1.0", [manager(app="b")], replaces="lamp.v1.0.0"))
    commit_all()
    assert coded("--since", "HEAD") == []
    write_bundle("lamp/1.2.0", csv("1.2.0", [manager(app="c")], replaces="lamp.v1.1.0"))
    assert coded("--since", "HEAD") == ["error immutable-field[changed] manager"]


@pytest.mark.parametrize(("old", "new"), ["ab", "ba"])
def test_of_two_like_findings_the_new_one_is_in_the_bundle_that_changed(old, new):
    write_bundle(old, FAULTY)
    write_bundle(new, csv("2.0.0"))
    commit_all()
    write_bundle(new, csv("2.0.0", [manager(replicas="two")]))
    assert [found["path"] for found in findings("--since", "HEAD")] == [f"{new}/{CSV_FILE}"]


def test_ignores_in_the_config_and_in_comments():
    write_bundle("bundle", FAULTY)
    write(".", {".payload-lint.yaml": {"ignore": [{"rule": "invalid-field", "name": "manager", "reason": "a"}]}})
    assert coded() == []
    write(
        ".",
        {
            ".payload-lint.yaml": "",
            f"bundle/{CSV_FILE}": f"# payload-lint: ignore[invalid-field]\n{json.dumps(FAULTY)}",
        },
    )
    assert coded() == []


def test_an_ignore_is_unused_only_if_the_run_has_seen_what_it_may_be_for():
    write_bundle("bundle", FAULTY)
    write("manifests", [namespace(name="A")])
    ignores = [{"rule": "invalid-field", "name": name, "reason": "a"} for name in ("manager", "A")]
    write(".", {".payload-lint.yaml": {"ignore": ignores, "select": ["invalid-field", "unused-ignore"]}})
    assert coded() == coded("bundle") == coded("manifests") == []
    write_bundle("bundle", csv())
    assert coded() == ["warning unused-ignore[no-match] -"]


@pytest.mark.parametrize(
    ("notes", "files", "source"),
    [
        ({}, {}, None),
        ({"operators.operatorframework.io/builder": "operator-sdk"}, {}, "config/ and the Go types"),
        ({}, {"config/manager/a.txt": ""}, "config/ and the Go types"),
        ({}, {".payload-lint.yaml": "generated: [{path: bundle, source: olm.jsonnet}]\n"}, "olm.jsonnet"),
    ],
)
def test_nothing_is_fixed_and_the_finding_says_where_the_file_comes_from(notes, files, source):
    write_bundle("bundle", csv(notes=notes), [plain("ConfigMap", "a", data={"a": 1})])
    write(".", files)
    before = Path("bundle/manifests/0.yaml").read_bytes()
    (found,) = findings("--fix", "--unsafe-fixes")
    assert Path("bundle/manifests/0.yaml").read_bytes() == before and found["fix"] is None
    assert found["generated_from"] == source or found["generated_from"].startswith(source)


def test_the_cvos_files_are_still_fixed_beside_a_bundle():
    write_bundle("bundle", FAULTY)
    write("manifests", [namespace(labels={"a": 1})])
    assert [found["origin"] for found in findings("--fix", "--select", "invalid-field,cvo-panic")] == ["bundle"]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_has_the_finding_and_none_speaks_of_the_cvo(name):
    write_bundle("old", csv())
    outcome = cli(write_bundle("bundle", csv("2.0.0", [manager(app="b")])), "--previous", "old", "--format", name)
    assert outcome.code == 1 and "spec.selector" in outcome.out and "lamp.clusterserviceversion.yaml" in outcome.out
    assert "lamp.v1.0.0 in old" in outcome.out + outcome.err
    if name == "json":
        validate("report", json.loads(outcome.out), "report", 1)
    if name not in ("sarif", "html"):  # these two hold the documentation of the rules
        assert "CVO" not in outcome.out + outcome.err


def test_a_secret_in_a_cluster_service_version_hides_only_the_lines_that_may_hold_it():
    secret = json.dumps([plain("Secret", "a", stringData={"password": "hunter22"})])
    with_example = csv(deployments=[manager(replicas="two")], notes={"alm-examples": secret, "olm.skipRange": "<v1"})
    shown = cli(write_bundle("bundle", with_example)).out
    assert '"replicas": "two"' in shown and '"olm.skipRange"' not in shown
    write("bundle", {CSV_FILE: json.dumps(with_example)})
    assert '"replicas": "two"' not in cli("bundle").out
    write_bundle(
        "bundle", csv(deployments=[manager(container={"args": {"a": "kind: Secret", "b": "hunter22"}}, replicas="two")])
    )
    assert '"replicas": "two"' not in cli("bundle").out


def test_a_secret_in_a_file_of_a_bundle_is_never_shown():
    secret = plain("Secret", "a", data={"password": "not base64 hunter22"})
    outcome = cli(write_bundle("bundle", csv(), [secret]))
    assert outcome.code == 1 and "hunter22" not in outcome.out


def test_no_report_overwrites_a_file_of_a_bundle():
    write_bundle("bundle", csv())
    assert cli("bundle", "--output", "json=bundle/metadata/annotations.yaml").code == 2


def changes(*sides):
    listed = json.loads(cli("diff", *sides, "--format", "json").out)["changes"]
    assert {change["origin"] for change in listed} <= {"bundle"}
    return [(change["change"], change["object"]["kind"], change["risk"] or change["grants"]) for change in listed]


def test_diff_names_what_stops_the_update_and_the_new_rights():
    write_bundle("bundle", csv(), [crd(), plain("ConfigMap", "a")])
    commit_all()
    write_bundle("../old", csv(), [crd(), plain("ConfigMap", "a")])
    write_bundle(
        "bundle", csv("1.0.0", [manager(app="b")], rules=[READS_LAMPS | {"verbs": ["delete"]}]), [crd(version="v2")]
    )
    expected = [
        ("modified", "CustomResourceDefinition", "the server refuses the change of the stored version v1"),
        ("modified", "Deployment", "the server refuses the change of spec.selector"),
        ("dropped", "ConfigMap", None),
        ("modified", "Role", "delete on lamps"),
    ]
    assert changes("HEAD") == changes("../old", "bundle") == expected


def test_diff_shows_nothing_as_dropped_while_the_bundle_does_not_load():
    write_bundle("old", csv(), [crd()])
    write(write_bundle("bundle", None, [crd()]), {CSV_FILE: "a: ["})
    assert changes("old", "bundle") == []
    assert "does not load" in cli("diff", "old", "bundle").err
