"""`diff`."""

import json

from helpers import BOTH, FEATURE_GATE, GONE, NS, binding, cli, deployment, namespace, obj, write, write_payload
from samples import CONSOLE, GATE_TABLE, PREVIEW, account, role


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
        ("dropped", "gone"),
        ("retargeted", "narrowed"),
        ("added", "fresh"),
        ("modified", "lamp"),
    ]
    assert found[2]["loses"] == "all standalone clusters without the capability Console"
    assert "turns Console on" in found[2]["risk"] and found[4]["grants"] == "get on secrets"


def test_what_goes_with_a_namespace():
    (change,) = changes([namespace(name="old")], [namespace(GONE, "old")])
    assert "everything in the namespace" in change["risk"]


def test_what_an_update_never_applies_and_what_it_cannot():
    (change,) = changes([deployment(pod={"nodeSelector": {"a": "b"}})], [deployment()])
    assert change["fields"] == ["spec.template.spec.nodeSelector"]
    assert change["not_applied"] == ['that it drops the node selector "a"']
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
