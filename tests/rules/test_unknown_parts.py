"""No rule finds anything new in sound operands when any one of their parts is unknown.

Each file in testdata/sound-operands is close to many faults, and avoids each by one value.
"""

from collections import Counter

import pytest

from helpers import ROOT, load, namespace, write
from payload_lint.engine.running.execution import run_rules
from payload_lint.engine.running.registry import all_rules
from payload_lint.model.manifest.loading import load_manifests
from payload_lint.model.payload import Payload
from payload_lint.read.files.origin import OPERAND
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import Dialect
from unknown_values import BLOCK_FORMS, ENTRY_FORMS, SCALAR_FORMS, Hidden, as_yaml, paths_in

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


@pytest.mark.parametrize("path", sorted(ROOT.glob("testdata/sound-operands/*.yaml")), ids=lambda path: path.stem)
def test_an_unknown_part_invents_no_fault(path):
    solver = load(write("manifests", [namespace()]), release="4.20").solver
    bodies = [document.value for document in decode(path.read_bytes()).documents]
    files = [operand(number, as_yaml(body)) for number, body in enumerate(bodies)]
    as_written = findings_in(files, solver)
    assert [finding.finding.message for finding in as_written if finding.rule.default] == []

    invented = []
    for number, body in enumerate(bodies):
        for where, value in paths_in(body):
            forms = BLOCK_FORMS if isinstance(value, dict | list) else SCALAR_FORMS
            for hidden in (Hidden(where, forms[0]), Hidden(where, ENTRY_FORMS[0])):
                changed = [*files[:number], operand(number, as_yaml(body, hidden)), *files[number + 1 :]]
                added = codes(findings_in(changed, solver)) - codes(as_written)
                invented += [f"{code}: {body['kind']} {hidden}" for code in added]
    assert not invented, "\n".join(invented)
