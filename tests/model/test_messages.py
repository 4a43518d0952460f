"""Each form of message that names an object, as the CVO's branches from 4.9 to 5.0 write them."""

import pytest

from payload_lint.model.manifest.manifest import identify
from payload_lint.model.messages import named_in

LAMP, DESK = identify("ClusterOperator", "", "lamp"), identify("ClusterOperator", "", "desk")
PODS, DAEMON, JOB = (identify(kind, "ns", "lamp") for kind in ("Deployment", "DaemonSet", "Job"))
SETTINGS = identify("ConfigMap", "ns", "lamp.settings")
CRD = identify("CustomResourceDefinition", "", "lamps.example.com")


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ('Could not update deployment "ns/lamp" (4 of 9): the server is down', [PODS]),
        ('Could not update customresourcedefinition "lamps.example.com" (1 of 9)', [CRD]),
        ('3 incomplete task nodes, beginning with job "ns/lamp" (4 of 9)', [JOB]),
        ('Error running delete for configmap "ns/lamp.settings", err=no', [SETTINGS]),
        ("Cluster operator lamp does not declare expected versions", [LAMP]),
        ("Cluster operator lamp has not yet reported success", [LAMP]),
        ("Cluster operators desk, lamp are degraded", [DESK, LAMP]),
        ("cluster operator lamp: available=true, progressing=true, degraded=false, undone=", [LAMP]),
        ("Unable to apply 4.20.1: the cluster operator lamp is not available", [LAMP]),
        ("Some cluster operators are still updating: lamp, desk", [LAMP, DESK]),
        ("wait has exceeded 40 minutes for these operators: desk", [DESK]),
        ("waiting on lamp over 30 minutes and desk over 90 minutes which is longer than expected", [LAMP, DESK]),
        ("Working towards 4.20.1: 5 of 9 done (55% complete), waiting up to 40 minutes on lamp", [LAMP]),
        ("the workload ns/lamp has not yet successfully rolled out", [PODS, DAEMON, JOB]),
        ("deployment ns/lamp has a replica failure FailedCreate: no", [PODS]),
        ("daemonset ns/lamp is being deleted", [DAEMON]),
        ("error observing TLS profile for ConfigMap ns/lamp.settings: no", [SETTINGS]),
        ("CustomResourceDefinition lamps.example.com Established=False, NotAccepted: no", [CRD]),
        ("CustomResourceDefinition lamps.example.com does not declare an Established status condition: []", [CRD]),
        ('duplicate resource: (Group: "apps" Kind: "Deployment" Namespace: "ns" Name: "lamp")', [PODS]),
        (r"failure=Group: \"config.openshift.io\" Kind: \"ClusterOperator\" Name: \"desk\"", [DESK]),
        ("Multiple errors are preventing progress:\n* Cluster operator desk is degraded\n* job ns/lamp", [DESK, JOB]),
        ("some cluster operators are not available", []),
    ],
)
def test_a_message_names_its_objects(message, named):
    assert named_in(message, [LAMP, DESK, PODS, DAEMON, JOB, SETTINGS, CRD]) == named
