"""The printed finding of every sub-code, so that a change of wording or position is seen in review.

testdata/snapshots/RULE/CODE.txt holds the input files, each under a line `==> PATH <==`; then the command, after `$ `;
and then what it prints, less the closing lines. `pytest --update` rewrites that last part.
"""

import re
import shlex

import pytest

from helpers import ROOT, cli, findings, write
from payload_lint.engine.running.registry import all_rules

SNAPSHOTS = ROOT / "testdata/snapshots"
SUB_CODES = [(rule.name, code) for rule in all_rules().values() for code in rule.codes]


@pytest.mark.parametrize(("rule", "code"), SUB_CODES)
def test_the_printed_finding(rule, code, request):
    path = SNAPSHOTS / rule / f"{code}.txt"
    files, prompt, rest = path.read_text().partition("$ payload-lint ")
    command, _, expected = rest.partition("\n")
    _, *names_and_contents = re.split(r"(?m)^==> (.+) <==\n", files)
    write(".", dict(zip(names_and_contents[::2], names_and_contents[1::2], strict=True)))
    arguments = shlex.split(command)

    assert (rule, code) in [(finding["rule"], finding["code"]) for finding in findings(*arguments)]
    printed = cli(*arguments).out.partition("\nExamined: ")[0]
    if request.config.getoption("--update"):
        path.write_text(f"{files}{prompt}{command}\n{printed}")
    else:
        assert printed == expected


def test_every_snapshot_is_of_a_sub_code():
    assert {(path.parent.name, path.stem) for path in SNAPSHOTS.glob("*/*")} == set(SUB_CODES)
