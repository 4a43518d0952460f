"""What a component has removed provides nothing, and under --since the removal is proof."""

import os
import shutil
from pathlib import Path

import pytest

from helpers import (
    BOTH,
    CAPABILITY,
    FEATURE_SET,
    GONE,
    NS,
    cli,
    coded,
    commit_all,
    crd,
    deployment,
    findings,
    git,
    namespace,
    obj,
    refusal,
    summary,
    write,
)
from pull_requests import INDEX, MOVED, SINCE, delete_crd, drop_crd, lamp_repository, replace_in, serious
from samples import AS_LAMP, NO_PROFILE, PREVIEW, account, cluster_binding, lamp, policy

CRD_NAME = "lamps.lamp.example.com"
PAYLOAD = ("--payload", "p")
NO_API = "missing-dependency[api] desk"


@pytest.mark.parametrize("remove", [drop_crd, delete_crd])
def test_removing_a_crd_whose_resource_ships_fails_the_pull_request(remove):
    lamp_repository(own=[lamp()])
    assert serious(*INDEX) == []
    remove()
    assert serious(*SINCE) == [f"error {NO_API}"]
    (finding,) = findings(*SINCE, "--select", "needs")
    assert (finding["evidence"], finding["related"][0]["path"]) == ("files", "vendor/0_crd.yaml")
    assert "`moved`" in finding["remedy"]


def test_without_a_base_it_is_a_warning_and_fails_no_later_pull_request():
    lamp_repository(own=[lamp()])
    drop_crd()
    assert serious(*INDEX) == [f"warning {NO_API}"]
    commit_all()
    write("manifests", {"2_own_0.yaml": [lamp(), obj("Lamp", "floor")]})
    assert serious(*SINCE) == [f"warning {NO_API}"]


def test_in_a_hook_the_commit_that_is_being_made_is_the_change(monkeypatch):
    monkeypatch.setenv("PRE_COMMIT", "1")
    lamp_repository(own=[lamp()])
    drop_crd()
    assert serious(*INDEX) == [f"error {NO_API}"]
    commit_all()
    assert serious(*INDEX) == [f"warning {NO_API}"]
    shutil.rmtree(".git")
    assert serious(*INDEX) == [f"warning {NO_API}"]


def test_a_crd_that_is_newer_than_the_index_counts_too():
    lamp_repository(own=[lamp()])
    drop_crd()
    assert serious("--release", "4.20", "--since", "HEAD") == [f"error {NO_API}"]


def test_a_new_need_stays_a_warning_beside_a_removal():
    lamp_repository(own=[obj("ConfigMap", "old", data={"a": "b"})])
    write("manifests", {"2_own_0.yaml": obj("Bulb", "hall", api="bulb.example.com/v1")})
    assert serious(*SINCE) == ["warning missing-dependency[api] hall"]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"vendor/0_crd.yaml": crd(GONE)}, f"crd-deleted-before-dependents[custom-resources] {CRD_NAME}"),
        ({"vendor/0_crd.yaml": crd(PREVIEW)}, f"feature-set-mismatch[api] {CRD_NAME}"),
        ({"vendor/0_crd.yaml": crd({CAPABILITY: "Console"})}, f"missing-capability[api] {CRD_NAME}"),
        ({"vendor/0_crd.yaml": crd(version="v2")}, "unserved-api[crd-version] desk"),
        ({"vendor/0_crd.yaml": account(namespace="default")}, f"missing-dependency[api] {CRD_NAME}"),
    ],
)
def test_the_resources_of_other_components_count(files, expected):
    lamp_repository(others=[lamp(namespace="default")])
    write(".", files)
    assert serious(*SINCE) == [f"error {expected}"]
    assert serious(*INDEX) == [f"warning {expected}"]


@pytest.mark.parametrize(
    ("shared", "expected"),
    [
        (None, "missing-dependency[namespace] shared"),
        (namespace(name="shared"), "profile-mismatch[namespace] shared"),
        (namespace(BOTH | GONE, "shared"), "delete-conflict[namespace] shared"),
    ],
)
def test_a_namespace_that_only_another_component_uses(shared, expected):
    lamp_repository(own=[namespace(BOTH, "shared")], others=[account(BOTH, namespace="shared")])
    os.remove("manifests/2_own_0.yaml")
    write("manifests", {"2_own_0.yaml": shared} if shared else {})
    assert serious(*SINCE) == [f"error {expected}"]


def test_a_fault_that_another_component_had_anyway_is_not_this_ones():
    lamp_repository(own=[namespace(PREVIEW, "shared")], others=[account(BOTH, namespace="shared")])
    assert serious(*INDEX) == []


def test_neither_is_a_version_that_its_crd_never_served():
    lamp_repository(others=[lamp(api="lamp.example.com/v2")])
    assert serious(*INDEX) == []


def test_nor_a_capability_that_hosted_clusters_cannot_turn_off():
    lamp_repository(own=[namespace(BOTH, "shared")], others=[account(BOTH | NO_PROFILE, namespace="shared")])
    write("manifests", {"2_own_0.yaml": namespace(BOTH | {CAPABILITY: "Storage"}, "shared")})
    assert serious(*SINCE) == []


def test_the_components_own_entries_may_be_stale_and_prove_no_need():
    lamp_repository(own=[namespace(name="shared"), account(namespace="shared")])
    write("extra", [namespace(name="shared"), obj("Secret", "key", type="Opaque")])
    commit_all()
    os.remove("extra/00.yaml")
    assert serious("extra", *SINCE, "--component", "lamp") == []


def test_a_need_that_this_component_shipped_itself_goes_with_it_though_the_index_credits_another():
    lamp_repository(others=[lamp()])
    write("manifests", {"3_lamp.yaml": lamp()})
    commit_all()
    os.remove("manifests/3_lamp.yaml")
    drop_crd()
    assert serious(*SINCE) == []


def test_a_namespace_that_moves_behind_another_components_object_stops_updates():
    lamp_repository(own=[namespace(name="shared")], others=[account(namespace="shared")])
    os.rename("manifests/2_own_0.yaml", "manifests/0000_90_lamp_shared.yaml")
    assert serious(*SINCE) == ["error dependency-order[update] lamp"]
    assert serious(*INDEX) == ["warning dependency-order[update] lamp"]


def test_a_removal_does_not_prove_what_only_the_last_releases_index_says():
    lamp_repository(own=[policy("allow", egress=[{}])], others=[policy("deny")])
    os.rename("manifests/2_own_0.yaml", "manifests/0000_90_lamp_allow.yaml")
    assert serious(*SINCE) == ["warning pod-isolated[update-order] lamp-operator"]


def test_a_removal_does_not_prove_a_guess():
    lamp_repository(own=[obj("Secret", "key", type="Opaque")])
    replace_in("manifests/1_operator.yaml", '"env": [', '"envFrom": [{"secretRef": {"name": "key"}}], "env": [')
    commit_all()
    os.remove("manifests/2_own_0.yaml")
    assert serious(*SINCE) == ["warning dangling-reference[absent] lamp-operator"]


def shade_operator(**pod):
    status = obj("ClusterOperator", "shade", status={"versions": [{"name": "operator", "version": "4.20.0"}]})
    container = {"image": "example.com/lamp-shade"}
    operator = deployment(name="shade-operator", pod=AS_LAMP | pod, container=container)
    operator["spec"]["template"]["metadata"]["labels"] = {"app": "shade"}
    return [operator, status]


def test_a_policy_that_let_another_components_operator_through():
    for_shade = {"matchLabels": {"app": "shade"}}
    lamp_repository(
        [policy("allow", selector=for_shade, egress=[{}])], [policy("deny", selector=for_shade), *shade_operator()]
    )
    os.remove("manifests/2_own_0.yaml")
    assert serious(*SINCE) == ["error pod-isolated[api-server] deny"]


def test_two_other_components_policies_are_not_this_ones_business():
    lamp_repository(others=[policy("deny", selector={"matchLabels": {"app": "shade"}}), *shade_operator()])
    assert serious(*INDEX) == []


@pytest.mark.parametrize(
    ("notes", "keeps_binding", "expected"),
    [(PREVIEW, True, "dangling-reference[left-out]"), (None, False, "operator-rbac[write]")],
)
def test_what_another_components_operator_needs_in_order_to_start(notes, keeps_binding, expected):
    binding = cluster_binding(name="shade", subject={"kind": "ServiceAccount", "name": "shade", "namespace": NS})
    others = shade_operator(serviceAccountName="shade", volumes=[{"name": "a", "secret": {"secretName": "made-later"}}])
    lamp_repository(own=[[account(name="shade"), binding]], others=others)
    assert serious(*INDEX) == []
    write("manifests", {"2_own_0.yaml": [account(notes, "shade"), *([binding] if keeps_binding else [])]})
    assert serious(*SINCE) == [f"error {expected} shade-operator"]


def shade_with_rights_from_lamp():
    subject = {"kind": "ServiceAccount", "name": "shade", "namespace": NS}
    own = [account(name="shade"), cluster_binding(name="shade", subject=subject)]
    lamp_repository(own, shade_operator(serviceAccountName="shade"))


def test_what_it_needs_may_lie_in_a_directory_that_is_not_linted():
    shade_with_rights_from_lamp()
    os.rename("manifests/2_own_1.yaml", "vendor/binding.yaml")
    assert serious("manifests", *INDEX) == []


def test_an_index_of_format_3_does_not_say_what_it_needs():
    shade_with_rights_from_lamp()
    replace_in("index.json", '"version":4', '"version":3')
    replace_in("index.json", '"serviceAccountName":"shade",', "")
    assert serious(*INDEX) == []


def test_an_operator_that_needs_nothing_of_this_component_is_not_judged():
    operator, status = shade_operator()
    operator["metadata"]["namespace"] = "shade"
    lamp_repository(others=[namespace(name="shade"), operator, status])
    assert serious(*INDEX) == []


def test_an_scc_that_other_components_require(corpus):
    sources = (corpus / "payloads/4.20").glob("0000_20_kube-apiserver-operator_00_*")
    write("manifests", {path.name: path.read_bytes() for path in sources})
    write(
        ".", {".payload-lint.yaml": "paths: [manifests]\ncomponent: cluster-kube-apiserver-operator\nrelease: '4.20'"}
    )
    commit_all()
    assert coded("--select", "pod-refused") == []
    os.remove(next(Path("manifests").glob("*crb*restricted-v2*")))
    assert "error pod-refused[scc-not-usable] console-operator" in coded("--since", "HEAD", "--select", "pod-refused")

    # The many operators that it breaks are one finding for each thing that they block.
    merged = [finding for finding in findings("--since", "HEAD") if finding["severity"] == "error"]
    assert sorted(finding["blocks"] for finding in merged) == ["both", "updates"]
    assert "more, broken by cluster-kube-apiserver-operator (pod-refused)." in cli("--since", "HEAD").out


@pytest.mark.parametrize("edit", [drop_crd, lambda: write("vendor", {"0_crd.yaml": crd(GONE)})])
def test_an_operand_of_the_kind_draws_a_warning(edit):
    write("assets", [lamp()])
    lamp_repository()
    assert serious(*INDEX) == []
    edit()
    (finding,) = findings(*SINCE, "--select", "needs,deletion")
    assert (finding["severity"], finding["would_block"]) == ("warning", "nothing")
    assert "desk" in finding["message"] and finding["effect"].startswith("the operator")


def test_an_operand_may_be_of_a_kind_that_the_component_never_shipped():
    write("assets", [obj("Bulb", "hall", api="bulb.example.com/v1")])
    lamp_repository()
    assert serious(*INDEX) == []


def test_an_operands_crd_is_no_help_to_the_cvo():
    lamp_repository(own=[lamp()])
    drop_crd()
    write("assets", [crd()])
    assert serious(*SINCE) == [f"error {NO_API}"]


@pytest.mark.parametrize("around", [INDEX, PAYLOAD, ("--release", "4.20")])
def test_the_config_can_say_that_an_object_has_moved(around):
    lamp_repository(own=[lamp()], others=[obj("Lamp", "floor")])
    git("branch", "release-4.19")
    drop_crd()
    write(".", {".payload-lint.yaml": MOVED})
    assert coded(*around, "--since", "HEAD") == []
    commit_all()
    assert coded(*around, "--select", "needs,update") == []


@pytest.mark.parametrize(("others", "config"), [([], MOVED), ([crd()], "version: 1")])
def test_the_indexs_old_copy_of_a_moved_crd_is_no_proof(others, config):
    lamp_repository(own=[lamp()], others=others)
    write(".", {"vendor/0_crd.yaml": crd(version="v2"), "manifests/2_own_0.yaml": lamp(api="lamp.example.com/v2")})
    commit_all()
    drop_crd()
    write(".", {".payload-lint.yaml": config})
    assert serious(*SINCE, "--select", "apply") == ["warning unserved-api[crd-version] desk"]


def test_a_crd_that_the_index_already_has_from_another_component_needs_no_config():
    lamp_repository(own=[lamp()], others=[crd()])
    drop_crd()
    assert serious(*SINCE, "--select", "needs") == []


def test_a_move_needs_a_destination():
    lamp_repository()
    write(".", {".payload-lint.yaml": "moved: [{kind: Namespace, name: a}]"})
    assert 'the key "to" is missing' in refusal()


def test_no_fix_deletes_a_crd_that_may_have_moved():
    lamp_repository()
    write("manifests", {"3_crd.yaml": crd(), "../Dockerfile": "FROM base\nCOPY manifests /manifests\n"})
    commit_all()
    git("branch", "release-4.19")
    os.remove("manifests/3_crd.yaml")
    (finding,) = findings(*INDEX, "--select", "missing-tombstone")
    assert finding["fix"] is None and finding["remedy"].startswith("if another component has taken it over")


def test_nobody_is_told_to_delete_a_namespace_that_another_component_uses():
    lamp_repository(own=[namespace(name="shared")], others=[account(namespace="shared")])
    git("branch", "release-4.19")
    os.remove("manifests/2_own_0.yaml")
    (finding,) = findings(*INDEX, "--select", "missing-tombstone")
    assert (finding["fix"], finding["remedy"]) == (None, "ship it again, as other objects still need it")


def test_in_a_payload_the_components_old_files_provide_nothing():
    lamp_repository(others=[lamp()])
    drop_crd()
    assert serious(*PAYLOAD) == [f"error {NO_API}"]


def test_in_a_payload_a_guess_at_their_owner_is_no_proof():
    lamp_repository(others=[lamp()], prefix="0000_30_lamp_")
    drop_crd()
    assert serious(*PAYLOAD) == [f"warning {NO_API}"]
    assert serious(*PAYLOAD, "--since", "HEAD") == [f"error {NO_API}"]


def test_a_directory_may_lack_a_vendored_crd_and_the_run_says_so():
    lamp_repository(own=[lamp()])
    assert serious("manifests", *INDEX) == serious("manifests", *PAYLOAD) == []
    assert summary("manifests", *INDEX)["not_judged"] == ["the removal of 1 object outside these files"]
    assert "Not judged: the removal of 1 object" in cli("manifests", *INDEX).out
    assert summary(*INDEX)["not_judged"] == []


@pytest.mark.parametrize("name", ["0_namespace.yaml", "1_operator.yaml"])
def test_a_removal_from_a_directory_is_proof_with_no_dockerfile(name):
    lamp_repository()
    os.remove(f"manifests/{name}")
    assert cli("manifests", *INDEX).code == 0
    assert cli("manifests", *SINCE).code == 1


def test_a_removal_counts_in_the_directory_that_is_named():
    write(".", {".payload-lint.yaml": "paths: [manifests, vendor]"})
    lamp_repository(own=[namespace(name="shared")], others=[account(namespace="shared")])
    os.remove("manifests/2_own_0.yaml")
    assert serious("manifests", *SINCE) == ["error missing-dependency[namespace] shared"]
    assert serious("vendor", *SINCE) == []


@pytest.mark.parametrize("text", ["a: [", "<<<<<<< HEAD\n: :"])
def test_what_a_broken_file_shipped_is_unknown(text):
    lamp_repository(own=[lamp()])
    write("vendor", {"0_crd.yaml": text})
    assert f"error {NO_API}" not in serious(*SINCE)


def test_a_typo_in_a_crd_is_the_one_cause():
    lamp_repository(others=[lamp()])
    replace_in("vendor/0_crd.yaml", '"scope"', '"scope" [')
    assert [finding["rule"] for finding in findings(*SINCE)] == ["unloadable"]


def test_a_step_that_cannot_be_followed_may_ship_it():
    lamp_repository(own=[lamp()])
    replace_in("Dockerfile", "COPY vendor/0_crd.yaml /manifests/", "RUN ./generate /manifests")
    assert serious(*SINCE) == serious(*INDEX) == []


@pytest.mark.parametrize("step", ["RUN ./generate /manifests\n", "RUN sed -i s/a/b/ /manifests/image-references\n"])
def test_such_a_step_that_was_there_before_excuses_no_removal(step):
    lamp_repository(own=[lamp()])
    replace_in("Dockerfile", "LABEL", f"{step}LABEL")
    commit_all()
    drop_crd()
    assert serious(*SINCE) == [f"error {NO_API}"]
    assert serious(*INDEX) == ([f"warning {NO_API}"] if "sed" in step else [])


def test_what_a_sparse_checkout_lacks_is_not_removed():
    lamp_repository(own=[lamp()])
    git("sparse-checkout", "set", "manifests")
    assert not os.path.exists("vendor") and serious(*SINCE) == []


def test_one_directory_is_not_held_against_a_whole_checkout():
    lamp_repository(own=[lamp()])
    git("clone", "-q", ".", "old")
    assert serious("manifests", *INDEX, "--since", "old") == []
    shutil.rmtree("vendor")
    assert serious(*INDEX, "--since", "old") == [f"error {NO_API}"]


@pytest.mark.parametrize("other", [{}, {"Dockerfile.dev.local": "FROM base\nCOPY manifests /manifests\n"}])
def test_a_dockerfile_that_no_longer_ships_anything_fails_the_run(other):
    write(".", other)
    lamp_repository()
    write(".", {"Dockerfile": "FROM base\nLABEL io.openshift.release.operator=true\n"})
    assert "Dockerfile no longer copies any manifest" in refusal(*SINCE)
    os.remove("Dockerfile")
    assert cli(*SINCE).code != 2


def test_another_dockerfile_or_the_config_may_take_over():
    write(".", {".payload-lint.yaml": "version: 1"})
    lamp_repository()
    shutil.copy("Dockerfile", "Dockerfile.ocp")
    assert serious(*SINCE) == []
    write(".", {"Dockerfile": "FROM base\nLABEL io.openshift.release.operator=true\n"})
    write(".", {".payload-lint.yaml": "paths: [manifests, vendor]"})
    assert serious(*SINCE) == []


def test_an_enum_in_the_index_draws_a_warning():
    storage = obj("Storage", "cluster", {FEATURE_SET: "Default"}, api="operator.openshift.io/v1", namespace="")
    write("manifests", [storage | {"spec": {"logLevel": "debug"}}])
    assert coded("--release", "4.20", "--select", "invalid-field") == ["warning invalid-field[value] cluster"]


def test_the_cvos_own_enums_may_grow_too():
    spec = {"clusterID": "a", "capabilities": {"baselineCapabilitySet": "v9.9"}}
    write("manifests", [obj("ClusterVersion", "version", api="config.openshift.io/v1", spec=spec)])
    assert coded("--release", "4.20", "--select", "invalid-field") == ["warning invalid-field[value] version"]


def test_an_operators_go_type_sends_what_an_indexed_crd_requires():
    write("assets", [obj("SecurityContextConstraints", "lamp", api="security.openshift.io/v1", namespace="")])
    assert coded("--operands", "assets", "--release", "4.20", "--select", "invalid-field") == []
