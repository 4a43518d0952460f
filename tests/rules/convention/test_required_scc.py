"""The rule `required-scc`."""

from helpers import deployment, in_component


def check(*manifests):
    return in_component(manifests, "--select", "required-scc")


def test_the_annotation_on_the_deployment_and_not_its_pods():
    found = check(deployment({"openshift.io/required-scc": "restricted-v2"}))
    assert found == ["note required-scc[absent] lamp-operator"]
