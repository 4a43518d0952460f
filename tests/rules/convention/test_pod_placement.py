"""The rule `pod-placement`."""

from helpers import deployment
from samples import HOSTED_ONLY, ON_MASTERS, STATUS, by_rule, operator, with_operands_alone


def test_two_replicas():
    found = by_rule("pod-placement", deployment(spec={"replicas": 2}))
    assert found == [
        "note pod-placement[no-anti-affinity] lamp-operator",
        "note pod-placement[several-replicas] lamp-operator",
    ]


def test_an_operator_on_any_node():
    found = by_rule("pod-placement", operator(), STATUS)
    assert found == ["note pod-placement[not-on-control-plane] lamp-operator"]


def test_an_operator_on_the_control_plane():
    found = by_rule("pod-placement", operator(pod=ON_MASTERS), STATUS)
    assert found == []


def test_a_daemon_set_with_the_default_rollout():
    found = by_rule("pod-placement", deployment() | {"kind": "DaemonSet"})
    assert found == ["note pod-placement[slow-rollout] lamp-operator"]


def test_replicas_that_are_spread():
    for pod in ({"affinity": {"podAntiAffinity": {"a": 1}}}, {"topologySpreadConstraints": [{"maxSkew": 1}]}):
        assert by_rule(
            "pod-placement", deployment(HOSTED_ONLY, name="a"), deployment(pod=pod, spec={"replicas": 2})
        ) == ["note pod-placement[several-replicas] lamp-operator"]


def test_a_daemon_set_that_is_updated_a_tenth_at_a_time():
    for key in ("maxUnavailable", "maxSurge"):
        assert (
            by_rule(
                "pod-placement",
                deployment(spec={"updateStrategy": {"rollingUpdate": {key: "10%"}}}) | {"kind": "DaemonSet"},
            )
            == []
        )


def test_an_operator_scales_its_operands_and_does_not_spread_them():
    assert with_operands_alone("pod-placement", deployment(spec={"replicas": 2})) == [
        "note pod-placement[no-anti-affinity] lamp-operator"
    ]


def test_the_rollout_of_an_operand():
    daemons = deployment() | {"kind": "DaemonSet"}
    assert with_operands_alone("pod-placement", daemons) == ["note pod-placement[slow-rollout] lamp-operator"]
    daemons["spec"]["updateStrategy"] = {"rollingUpdate": {"maxUnavailable": "${SHARE}"}}
    assert with_operands_alone("pod-placement", daemons) == []


def test_an_operand_may_be_kept_to_the_control_plane():
    daemons = deployment(pod={"nodeSelector": "${SELECTOR}"}) | {"kind": "DaemonSet"}
    assert with_operands_alone("pod-placement", daemons) == []
