"""The rule `termination-message-policy`."""

from helpers import deployment, in_component


def check(*manifests):
    return in_component(manifests, "--select", "termination-message-policy")


def test_the_default_written_out():
    found = check(deployment(container={"terminationMessagePolicy": "File"}))
    assert found == ["note termination-message-policy[not-fallback] lamp-operator"]
