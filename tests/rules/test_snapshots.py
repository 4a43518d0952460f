"""The printed finding of every sub-code, so that a change of wording or position is seen in review.

A snapshot has all that its command prints but the closing lines. `pytest --update` rewrites that part.
"""

import shlex

import pytest

from helpers import cli, findings
from payload_lint.engine.running.registry import all_rules
from snapshots import PROMPT, SNAPSHOTS, unpack_snapshot

SUB_CODES = [(rule.name, code) for rule in all_rules().values() for code in rule.codes]


@pytest.mark.parametrize(("rule", "code"), SUB_CODES)
def test_the_printed_finding(rule, code, request):
    files, command, expected = unpack_snapshot(rule, code)
    arguments = shlex.split(command)

    assert (rule, code) in [(finding["rule"], finding["code"]) for finding in findings(*arguments)]
    printed = cli(*arguments).out.partition("\nExamined: ")[0]
    if request.config.getoption("--update"):
        (SNAPSHOTS / rule / f"{code}.txt").write_text(f"{files}{PROMPT}{command}\n{printed}")
    else:
        assert printed == expected


def test_every_snapshot_is_of_a_sub_code():
    assert {(path.parent.name, path.stem) for path in SNAPSHOTS.glob("*/*")} == set(SUB_CODES)
