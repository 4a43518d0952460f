"""The rule `change-not-applied`."""

from helpers import IMAGE, crd, deployment, findings, in_update, obj
from samples import AS_LAMP, account, in_update_alone, lamp, policy, relabelled, service


def test_a_default_written_out():
    found = in_update(
        [obj("Secret", "s"), deployment()],
        [obj("Secret", "s", type="Opaque"), deployment(container={"imagePullPolicy": "IfNotPresent"})],
    )
    assert found == []


def test_a_field_that_is_never_updated():
    found = in_update([deployment()], [deployment(pod={"hostPID": True})])
    assert "warning change-not-applied[not-merged] lamp-operator" in found


def test_metadata_alone():
    found = in_update([crd(), lamp(spec={})], [crd(), lamp(spec={}, labels={"a": "b"})])
    assert found == ["warning change-not-applied[not-written] desk"]


def test_a_label_that_stays_matters_only_if_something_reads_it():
    def dropping(key, *others):
        return in_update([obj("ConfigMap", "s", labels={key: "on"}), *others], [obj("ConfigMap", "s"), *others])

    assert dropping("colour") == ["note change-not-applied[not-merged] s"]
    assert dropping("openshift.io/cluster-monitoring") == ["warning change-not-applied[not-merged] s"]
    selecting = policy("some", selector={"matchLabels": {"colour": "on"}})
    assert dropping("colour", selecting) == ["warning change-not-applied[not-merged] s"]


def with_labels(manifest, **labels):
    return manifest | {"metadata": manifest["metadata"] | {"labels": labels}}


def test_a_change_that_is_refused_is_left_to_that_finding():
    old = deployment(pod={"nodeSelector": {"a": "b"}})
    assert in_update_alone("change-not-applied", [old], [relabelled(deployment(), app="other")]) == []


def test_a_key_that_nothing_reads_is_a_note_and_a_data_key_never_is():
    assert in_update_alone(
        "change-not-applied",
        [obj("ConfigMap", "a", data={"a": "1", "b": "1"})],
        [obj("ConfigMap", "a", data={"a": "1"})],
    ) == ["warning change-not-applied[not-merged] a"]
    assert in_update_alone(
        "change-not-applied",
        [obj("ConfigMap", "a", data={"a": "1", "b": ""})],
        [obj("ConfigMap", "a", data={"a": "1"})],
    ) == ["warning change-not-applied[not-merged] a"]
    assert in_update_alone(
        "change-not-applied", [obj("ConfigMap", "a", {"app": "a"}), service()], [obj("ConfigMap", "a"), service()]
    ) == ["note change-not-applied[not-merged] a"]


def test_init_containers_that_keep_their_order():
    def starting(**more):
        return deployment(pod={"initContainers": [{"name": "a", "image": IMAGE, **more}]})

    found = in_update([starting(stdin=True)], [starting()])
    assert len([one for one in found if "change-not-applied" in one]) == 1


def test_a_toleration_that_stays_hides_no_other():
    stays, goes = {"key": "a", "operator": "Exists"}, {"operator": "Exists", "effect": "NoExecute"}
    assert in_update_alone(
        "change-not-applied",
        [deployment(pod={"tolerations": [stays, goes]})],
        [deployment(pod={"tolerations": [stays]})],
    ) == ["warning change-not-applied[not-merged] lamp-operator"]
    assert "every taint" in findings("new", "--previous", "old", "--select", "change-not-applied")[0]["message"]


def test_a_change_that_is_refused_or_repeated_hides_no_other():
    frozen, keyed = relabelled(deployment(), app="other"), obj("ConfigMap", "a", data={"a": "1"})
    assert in_update_alone("change-not-applied", [deployment(), keyed], [frozen, obj("ConfigMap", "a")]) == [
        "warning change-not-applied[not-merged] a"
    ]


def test_a_dropped_security_context_and_account():
    old = deployment(pod={"securityContext": {"runAsUser": 1}})
    assert len(in_update_alone("change-not-applied", [old], [deployment()])) <= 1
    assert in_update_alone("change-not-applied", [deployment(pod=AS_LAMP), account()], [deployment(), account()]) == [
        "warning change-not-applied[not-merged] lamp-operator"
    ]


def test_a_resource_of_an_unknown_kind_is_no_proof():
    def evidence(*more):
        in_update([*more, lamp(labels={"app": "a"})], [*more, lamp(labels={"app": "b"})])
        return [found["evidence"] for found in findings("new", "--previous", "old", "--select", "change-not-applied")]

    assert [evidence(), evidence(crd())] == [["guess"], ["files"]]
