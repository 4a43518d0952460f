"""Work grows in step with the input."""

import sys

from helpers import cli, deployment, namespace, write_payload
from samples import WEB, service


def pairs(count):
    for n in range(count):
        workload = deployment(name=f"w{n}", container=WEB)
        workload["spec"]["template"]["metadata"]["labels"] = workload["spec"]["selector"]["matchLabels"] = {
            "app": f"w{n}"
        }
        yield from (workload, service(name=f"s{n}", selector={"app": f"w{n}"}, target=8443))


def calls(count):
    """Work is counted in function calls, which unlike time do not depend on the load."""
    write_payload(f"p{count}", [[namespace(), *pairs(count)]])
    total = [0]
    sys.setprofile(lambda *_: total.__setitem__(0, total[0] + 1))
    try:
        assert cli(f"p{count}", "--no-cache").code == 0
    finally:
        sys.setprofile(None)
    return total[0]


def test_services_against_deployments():
    calls(1)
    small, middle, large = map(calls, (10, 60, 110))
    assert large - middle < 1.1 * (middle - small)
