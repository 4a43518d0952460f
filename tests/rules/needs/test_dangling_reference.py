"""The rule `dangling-reference`."""

from helpers import BOTH, GONE, binding, cli, deployment, in_payload, namespace, obj, write_payload
from payload_lint.model.needs.providers import MOST_HINTS
from samples import AS_LAMP, PREVIEW, account, chained, mounting, operator


def test_an_injected_key():
    found = in_payload(
        [
            obj("ConfigMap", "ca", {"service.beta.openshift.io/inject-cabundle": "true"}),
            mounting({"configMap": {"name": "ca", "items": [{"key": "service-ca.crt", "path": "a"}]}}),
        ]
    )
    assert found == []


def test_a_subjects_namespace():
    found = in_payload([binding(account="prometheus-k8s", account_namespace="openshift-monitor")])
    assert found == ["warning dangling-reference[subject] lamp"]


def test_an_operands_account():
    found = in_payload([binding(account="operand")])
    assert found == []


def test_bindings_narrower_than_a_workload():
    found = in_payload([account(BOTH), binding(), deployment(BOTH, pod=AS_LAMP)])
    assert found == ["warning dangling-reference[narrow-binding] lamp"]


def test_an_extra_preview_grant():
    found = in_payload([account(), binding(), binding(PREVIEW, name="more"), deployment(pod=AS_LAMP)])
    assert found == []


def test_a_subject_in_the_wrong_namespace():
    found = in_payload([account(), binding(account_namespace="default")])
    assert found == ["warning dangling-reference[subject] lamp"]


def test_an_account_for_previews_only():
    found = in_payload([account(PREVIEW), deployment(pod=AS_LAMP)])
    assert found == ["warning dangling-reference[left-out] lamp-operator"]


def test_a_key_that_is_not_there():
    found = in_payload(
        [
            obj("ConfigMap", "c", data={"a": "b"}),
            mounting({"configMap": {"name": "c", "items": [{"key": "z", "path": "z"}]}}),
        ]
    )
    assert found == ["warning dangling-reference[key] lamp-operator"]


MOUNTED = {
    "pod": {"volumes": [{"name": "v", "configMap": {"name": "c"}}]},
    "container": {"volumeMounts": [{"name": "v", "mountPath": "/c"}]},
}


def test_an_operator_whose_account_is_for_previews_only():
    found = chained(account=account(PREVIEW))
    assert found == ["error dangling-reference[left-out] lamp-operator"]


def test_an_operator_whose_account_ships_nowhere():
    found = chained(account=None)
    assert found == ["warning dangling-reference[absent] lamp-operator"]


def test_an_operator_whose_mount_is_deleted():
    found = chained(obj("ConfigMap", "c", GONE), operator=operator(**MOUNTED))
    assert found == ["error dangling-reference[deleted] lamp-operator"]


def test_a_volume_that_no_container_mounts():
    found = chained(obj("ConfigMap", "c", PREVIEW, data={"a": "b"}), operator=operator(pod=MOUNTED["pod"]))
    assert found == ["warning dangling-reference[left-out] lamp-operator"]


def test_a_system_class_that_does_not_exist():
    found = chained(operator=operator(pod={"priorityClassName": "system-cluster-crucial"}))
    assert found == ["error dangling-reference[absent] lamp-operator"]


def test_giving_up_on_misspelt_subjects_is_said():
    def closing(strangers):
        others = [binding(name=f"b{number}", account=f"operand-{number}") for number in range(strangers)]
        return cli(write_payload("p", [namespace(), account(), [*others, binding(account="lamps")]])).out

    assert 'did you mean "lamp"' in closing(MOST_HINTS - 1) and "Given up" not in closing(MOST_HINTS - 1)
    assert "Given up: the search for misspelt subjects" in closing(MOST_HINTS)
