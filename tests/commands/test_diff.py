"""`diff`."""

import json

from helpers import (
    BOTH,
    FEATURE_GATE,
    GONE,
    NS,
    binding,
    cli,
    commit_all,
    crd,
    deployment,
    git,
    namespace,
    obj,
    refusal,
    write,
    write_payload,
)
from samples import CONSOLE, GATE_TABLE, PREVIEW, account, credentials, policy, role


def changes(old, new, *flags):
    sides = [write_payload(name, [namespace(BOTH), *some], "4.22") for name, some in (("old", old), ("new", new))]
    outcome = cli("diff", *sides, "--format", "json", *flags)
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)["changes"]


def gates(*on):
    rows = [{"enabled": [{"name": name} for name in on], "disabled": [{"name": "Colours"}] * (not on)}]
    return GATE_TABLE | {"status": {"featureGates": rows}}


def test_each_kind_of_change_with_the_risky_first():
    old = [account(name=name) for name in ("doomed", "gone", "narrowed", "same")] + [role(([""], ["pods"]))]
    new = [
        account(GONE, "doomed"),
        account(name="fresh"),
        account(CONSOLE, "narrowed"),
        role(([""], ["pods", "secrets"])),
        account(name="same"),
    ]
    found = changes(old, new)
    assert [(c["change"], c["object"]["name"]) for c in found] == [
        ("deleted", "doomed"),
        ("retargeted", "narrowed"),
        ("dropped", "gone"),
        ("added", "fresh"),
        ("modified", "lamp"),
    ]
    assert found[1]["loses"] == "all standalone clusters without the capability Console"
    assert "turns Console on" in found[1]["risk"] and found[4]["grants"] == "get on secrets"


def test_what_goes_with_a_namespace():
    (change,) = changes([namespace(name="old")], [namespace(GONE, "old")])
    assert "everything in the namespace" in change["risk"]


def test_what_an_update_never_applies_and_what_it_cannot():
    (change,) = changes([deployment(pod={"nodeSelector": {"a": "b"}})], [deployment()])
    assert change["fields"] == ["spec.template.spec.nodeSelector"]
    assert change["not_applied"] == ["spec.template.spec.nodeSelector.a"]
    assert "refuses the change of roleRef" in changes([binding()], [binding(role="edit")])[0]["risk"]


def test_a_promoted_gate_retargets_what_it_controls():
    gated = account({FEATURE_GATE: "Colours"})
    (change,) = changes([gates(), gated], [gates("Colours"), gated])
    assert (change["change"], change["gains"]) == ("retargeted", "standalone Default clusters")
    assert "now on for standalone Default clusters: Colours" in cli("diff", "old", "new").out


def test_a_gate_promoted_in_a_component_reaches_the_payload():
    write_payload(
        "p",
        {"0000_50_api_0.yaml": gates(), "0000_50_lamp_0.yaml": [namespace(), account({FEATURE_GATE: "Colours"})]},
        "4.22",
    )
    write(".", {"old/0.yaml": gates(), "new/0.yaml": gates("Colours")})
    assert (
        "retargeted ServiceAccount/openshift-lamp/lamp"
        in cli("diff", "old", "new", "--payload", "p", "--component", "api").out
    )


def test_a_rebuild_is_one_line():
    old, new = (deployment(container={"image": f"example.com/a@sha256:{digit * 64}"}) for digit in "01")
    assert changes([old], [new]) == []
    assert "new image digests or versions in 1 object" in cli("diff", "old", "new").out


def test_one_cluster():
    write(".", {"c/i.yaml": {"baseDomain": "a"}})
    found = changes([], [account(PREVIEW, "preview"), account()], "--cluster", "c/i.yaml")
    assert [(change["object"]["name"], change["gains"]) for change in found] == [("lamp", "this cluster")]


def test_names_stay_text_in_markdown_and_values_stay_out():
    name = "a`b<img>@all"
    changes([obj("Secret", name, data={"[x](y)": "b2xk"})], [obj("Secret", name, data={"[x](y)": "bmV3"})])
    text = cli("diff", "old", "new", "--format", "markdown").out
    assert f"`` Secret/{NS}/{name} ``" in text and "`data.[x](y)`" in text and "bmV3" not in text


def test_a_long_list_is_an_overview_until_a_component_is_named():
    changes([], [account(name=f"account-{n}") for n in range(50)])
    assert "account-7" in cli("diff", "old", "new").out
    write("new", {"0000_50_shade_0.yaml": account()})
    assert "account-7" not in cli("diff", "old", "new").out
    assert "account-7" in cli("diff", "old", "new", "--only-component", "lamp").out


def test_a_file_that_does_not_load_drops_nothing():
    assert changes([account()], ["kind: ServiceAccount\nname: lamp\na: ["]) == []
    assert "does not load" in cli("diff", "old", "new").err


def test_cloud_permissions_are_named_unless_they_are_denied():
    def asking(*actions):
        return credentials(statementEntries=[{"effect": effect, "action": [name]} for effect, name in actions])

    (change,) = changes(
        [asking(("Allow", "s3:Get"))], [asking(("Allow", "s3:Get"), ("Allow", "s3:Put"), ("Deny", "iam:*"))]
    )
    assert change["grants"] == "s3:Put"


def test_a_grant_that_loses_its_names_is_new_and_one_that_gains_them_is_not():
    entry = {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get"]}
    wide, narrow = (obj("ClusterRole", "lamp", rules=[entry | more]) for more in ({}, {"resourceNames": ["a"]}))
    assert changes([narrow], [wide])[0]["grants"] == "get on secrets"
    assert changes([wide], [narrow])[0]["grants"] is None


def test_a_crd_that_loses_a_field_or_its_stored_version():
    with_field = crd(fields={"properties": {"watts": {"type": "integer"}}})
    assert changes([with_field], [crd()])[0]["risk"] == "the schema no longer has spec.watts"
    assert changes([crd()], [with_field])[0]["risk"] is None
    assert "the stored version v1" in changes([crd()], [crd(version="v2")])[0]["risk"]


def test_a_preview_crd_is_not_updated_across_minor_releases():
    write_payload("old", [crd(PREVIEW)], "4.21")
    write_payload("new", [crd(PREVIEW, version="v2")], "4.22")
    assert "refuses" not in cli("diff", "old", "new").out


def test_another_repository_is_a_change_and_another_digest_is_not():
    def running(repository, digit):
        return [deployment(container={"image": f"example.com/{repository}@sha256:{digit * 64}"})]

    assert changes(running("a", "1"), running("a", "2")) == []
    assert len(changes(running("a", "1"), running("b", "1"))) == 1


def test_overlapping_variants_that_stay_are_no_change():
    variants = [obj("ConfigMap", "settings", data={"a": value}) for value in "12"]
    assert changes(variants, variants) == []


def test_no_key_inside_the_value_of_a_secret_shows():
    before, after = ([obj("Secret", "key", stringData={"login": {word: 1}})] for word in ("first-word", "other-word"))
    assert "-word" not in json.dumps(changes(before, after))


def test_an_overview_collapses_the_routine_and_markdown_cuts_nothing():
    write_payload("old", [namespace()])
    policies = {f"0000_{n}_part{n}_0.yaml": policy(f"policy-{n}") for n in range(10, 60)}
    write_payload("new", {"0000_50_lamp_00.yaml": namespace(), **policies})
    text = cli("diff", "old", "new").out
    assert "50 of the kind NetworkPolicy" in text and "Look at these first" not in text
    markdown = cli("diff", "old", "new", "--format", "markdown").out
    assert "<details>" in markdown and all(f"policy-{n}`" in markdown for n in range(10, 60))


def test_the_merge_base_is_that_of_the_two_sides_and_a_range_is_refused():
    write("manifests", [namespace()])
    commit_all()
    git("branch", "topic")
    write("manifests", {"later.yaml": account()})
    commit_all()
    assert "no object changes" in cli("diff", "main...", "topic", "--release", "4.20").out
    assert "is a range" in refusal("diff", "main..topic")
