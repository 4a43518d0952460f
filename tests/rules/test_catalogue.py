"""Every rule has documentation whose example works, and a bad and a good case under testdata/."""

import inspect
import re
import shutil
from pathlib import Path

import pytest

from helpers import ROOT, cli, findings, namespace, write
from payload_lint.engine.checks.declaration import DataCheck
from payload_lint.engine.running.registry import all_rules
from payload_lint.read.yaml.decode import decode

TESTDATA = ROOT / "testdata"
CASES = sorted(
    {
        path.parent
        for pattern in ("*/*/expected.txt", "*/bad/manifests", "*/good/manifests", "*/*/bundle")
        for path in TESTDATA.glob(pattern)
    }
)


def example_files(documentation, sign):
    """The files of a rule's example: the bad ones for `-`, the good ones for `+`."""
    files = {}
    for line in re.search(r"```diff\n(.*?)```", documentation, re.DOTALL)[1].splitlines():
        if line[0] in (" ", sign):
            if header := re.fullmatch(r"# ((?:manifests|previous|assets|bundle)/\S+|overrides\.yaml)", line[1:]):
                lines = files[header[1]] = []
            else:
                lines.append(line[1:] + "\n")
    return {name: "".join(lines) for name, lines in files.items()}


def source_of(rule):
    if isinstance(rule.check, DataCheck):
        return ROOT / "rules/payload_lint_rules" / rule.family / f"{rule.name.replace('-', '_')}.yaml"
    return Path(inspect.getsourcefile(rule.check))


def arguments(rule):
    inputs = {"--operands": "assets", "--previous": "previous", "--overrides": "overrides.yaml"}
    present = [word for flag, path in inputs.items() if Path(path).exists() for word in (flag, path)]
    return [
        "bundle" if Path("bundle").exists() else "manifests",
        "--release",
        "4.20",
        "--select",
        f"{rule},syntax",
        *present,
    ]


@pytest.mark.parametrize("rule", all_rules())
def test_a_rule_has_documentation_and_cases(rule):
    summary, reason, *_ = all_rules()[rule].documentation.split("\n\n")
    assert summary.endswith(".") and "```" not in reason
    assert "Example (- is bad, + is good)" in cli("explain", rule).out
    assert f"[{rule}]" in (TESTDATA / rule / "bad/expected.txt").read_text()
    assert (TESTDATA / rule / "good/expected.txt").read_text() == "No findings.\n"


@pytest.mark.parametrize("rule", all_rules())
@pytest.mark.parametrize("sign", "-+")
def test_a_documented_example(rule, sign):
    write(".", example_files(all_rules()[rule].documentation, sign))
    assert {finding["rule"] for finding in findings(*arguments(rule))} == ({rule} if sign == "-" else set())


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.parent.name}/{case.name}")
def test_exact_output(case, request):
    shutil.copytree(case, ".", dirs_exist_ok=True)
    outcome = cli(*arguments(case.parent.name))
    # What was examined changes with the release index and the number of rules. The blockers and the outcome stay.
    output = re.sub(r"(?m)^Examined: (.*\n)+?(?=Blocks |.*\n\Z)", "", outcome.out)
    if request.config.getoption("--update"):
        (case / "expected.txt").write_text(output)
    assert output == (case / "expected.txt").read_text()
    assert outcome.code == ("error[" in output)


@pytest.mark.parametrize("name", all_rules())
def test_a_rule_has_its_own_files_and_every_sub_code_is_tested(name):
    rule, stem = all_rules()[name], name.replace("-", "_")
    assert source_of(rule).stem == stem
    (tests,) = ROOT.glob(f"tests/**/test_{stem}.py")
    expected = tests.read_text() + (TESTDATA / name / "bad/expected.txt").read_text()
    assert rule.codes and [code for code in rule.codes if f"{name}[{code}]" not in expected] == []
    assert all(code.severity in (None, "error") for code in rule.codes.values() if code.blocks != "nothing")


@pytest.mark.parametrize("name", all_rules())
def test_a_rule_that_offers_a_fix_says_whether_it_is_safe(name):
    rule = all_rules()[name]
    offers = re.search(r"\bFix\(|\n *fix: \{", source_of(rule).read_text())
    assert "Fix safety: " in rule.documentation or not offers


def test_a_rule_that_skips_operands_says_why():
    """docs/operands.md has the reason for the families that are about the CVO's own work, or OLM's."""
    of_the_cvo = ("syntax", "inclusion", "order", "overrides", "deletion", "images", "bundle", "config")
    skipping = [
        rule for rule in all_rules().values() if "operand" not in rule.origins and rule.family not in of_the_cvo
    ]
    assert [rule.name for rule in skipping if "Operands are not checked, since" not in rule.documentation] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("rules/*/*/*.yaml")), ids=lambda path: path.stem)
def test_a_built_in_check_would_also_do_in_a_config(path):
    check = decode(path.read_bytes()).documents[0].value | {"name": "mine"}
    write(".", {".payload-lint.yaml": {"checks": [check]}, "manifests/00.yaml": namespace()})
    assert findings("manifests", "--select", "mine") == []
