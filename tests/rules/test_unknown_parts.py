"""An unknown part of an operand invents no fault.

Each file in testdata/sound-operands is close to many faults, and avoids each by one value. CLOSE_CALLS has the cases
that take a certain unknown in a certain place.
"""

import re
from collections import Counter

import pytest

from close_calls import CLOSE_CALLS
from helpers import ROOT, load, namespace, write
from payload_lint.engine.running.execution import run_rules
from payload_lint.engine.running.registry import all_rules
from payload_lint.model.manifest.loading import load_manifests
from payload_lint.model.payload import Payload
from payload_lint.read.files.origin import OPERAND
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import Dialect
from unknown_values import BLOCK_FORMS, ENTRY_FORMS, SCALAR_FORMS, UNKNOWN_KEY, Hidden, as_yaml, half_unknown, paths_in

DIALECT = Dialect(operand=True)
RULES = [rule for rule in all_rules().values() if "operand" in rule.origins]


def operand(number, text):
    data = text.encode()
    return SourceFile(f"assets/{number}.yaml", data, origin=OPERAND, dialect=DIALECT, decoded=decode(data, DIALECT))


def findings_in(files, solver):
    """The payload has no index, which makes a case quick."""
    loaded = load_manifests(files, solver.release, {file: number for number, file in enumerate(files)})
    crashes = {}
    found = run_rules(Payload(solver, files, loaded, [], is_full_payload=False), RULES, crashes)
    assert not crashes
    return found


def codes(findings):
    return Counter(finding.qualified_code for finding in findings if finding.finding.code != "unknown-object")


@pytest.fixture(scope="module")
def solver(tmp_path_factory):
    return load(write(tmp_path_factory.mktemp("manifests"), [namespace()]), release="4.20").solver


@pytest.mark.parametrize(("code", "text"), CLOSE_CALLS, ids=[code for code, _ in CLOSE_CALLS])
def test_a_fault_that_an_unknown_may_mend(code, text, solver):
    with_unknown, faulty = (re.sub("«(.*?)¦(.*?)»", side, text) for side in (r"\1", r"\2"))
    assert code in codes(findings_in([operand(0, faulty)], solver))
    found = codes(findings_in([operand(0, with_unknown)], solver))
    assert code not in found and "unloadable[syntax]" not in found


def ways_to_hide(body):
    for where, value in paths_in(body):
        yield Hidden(where, ENTRY_FORMS[0])
        if isinstance(value, dict | list):
            yield Hidden(where, BLOCK_FORMS[0])
        else:
            yield from (Hidden(where, form) for form in {SCALAR_FORMS[0], half_unknown(value)})
        if value and isinstance(value, dict):
            yield Hidden((*where, next(iter(value))), UNKNOWN_KEY, is_beside=True)
        elif value and isinstance(value, list):
            yield Hidden((*where, len(value) - 1), ENTRY_FORMS[0], is_beside=True)


@pytest.mark.parametrize("path", sorted(ROOT.glob("testdata/sound-operands/*.yaml")), ids=lambda path: path.stem)
def test_an_unknown_part_invents_no_fault(path, solver):
    bodies = [document.value for document in decode(path.read_bytes()).documents]
    files = [operand(number, as_yaml(body)) for number, body in enumerate(bodies)]
    as_written = findings_in(files, solver)
    assert [finding.finding.message for finding in as_written if finding.rule.default] == []

    invented = []
    for number, body in enumerate(bodies):
        for hidden in ways_to_hide(body):
            changed = [*files[:number], operand(number, as_yaml(body, hidden)), *files[number + 1 :]]
            added = codes(findings_in(changed, solver)) - codes(as_written)
            invented += [f"{code}: {body['kind']} {hidden}" for code in added]
    assert not invented, "\n".join(invented)
