"""Work grows in step with the input."""

import sys
from pathlib import Path

import pytest

from helpers import cli, deployment, namespace, write, write_payload
from samples import WEB, policy, service


def pairs(count):
    for n in range(count):
        workload = deployment(name=f"w{n}", container=WEB)
        workload["spec"]["template"]["metadata"]["labels"] = workload["spec"]["selector"]["matchLabels"] = {
            "app": f"w{n}"
        }
        yield from (workload, service(name=f"s{n}", selector={"app": f"w{n}"}, target=8443))


def calls(*arguments):
    """Work is counted in function calls, which unlike time do not depend on the load."""
    total = [0]
    sys.setprofile(lambda *_: total.__setitem__(0, total[0] + 1))
    try:
        assert cli(*arguments, "--no-cache").code == 0
    finally:
        sys.setprofile(None)
    return total[0]


def services_against_deployments(count):
    return calls(write_payload(f"p{count}", [[namespace(), *pairs(count)]]))


def policies_against_operands(count):
    policies = [policy(f"w{n}", selector={"matchLabels": {"app": f"w{n}"}}, egress=[{}]) for n in range(count)]
    return calls("--operands", write(f"p{count}", [[*pairs(count), *policies]]))


def alternatives(count):
    copy = [*pairs(1), policy("deny")]
    return calls("--operands", write(f"p{count}", {f"{n}/a.yaml": copy for n in range(count)}))


def fixes_in_one_template(count):
    document = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: aN}\ndata:\n{{ if .N }}\n  a: 1\n{{ end }}\n"
    text = "".join(document.replace("aN", f"a{n}").replace(".N", f".N{n}") for n in range(count))
    total = calls("--fix", "--operands", write(f"p{count}", [text]))
    assert Path(f"p{count}/00.yaml").read_text() == text.replace("a: 1", 'a: "1"')
    return total


@pytest.mark.parametrize(
    "work", [services_against_deployments, policies_against_operands, alternatives, fixes_in_one_template]
)
def test_growth(work):
    work(1)
    small, middle, large = map(work, (10, 60, 110))
    assert large - middle < 1.1 * (middle - small)
