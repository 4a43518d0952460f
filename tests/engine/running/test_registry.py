"""Finding the installed rules."""

import re
import sys
from importlib.metadata import EntryPoint

import pytest

from helpers import ROOT, write
from payload_lint.engine.running import registry
from payload_lint.errors import LintError


def test_every_rule_in_the_source_is_found_in_the_family_of_its_directory():
    declared = {
        name: path.parent.name
        for path in (*ROOT.glob("rules/*/*/*.py"), *ROOT.glob("rules/*/*/*.yaml"))
        for name in re.findall(r'(?m)^(?:@rule\(\s*"|name: )([\w-]+)', path.read_text())
    }
    assert len(declared) > 60
    assert {rule.name: rule.family for rule in registry.all_rules().values()} == declared | {"unused-ignore": "config"}


def test_a_plug_in_may_not_take_the_name_of_a_convention(monkeypatch):
    write(
        ".", {"theirs.py": "from payload_lint import rule\nmine = rule('priority-class', 'note')(lambda payload: [])\n"}
    )
    monkeypatch.syspath_prepend(".")
    monkeypatch.setattr(registry, "entry_points", lambda group: [EntryPoint("theirs", "theirs", group)])
    with pytest.raises(LintError, match='two rules are named "priority-class"'):
        registry.all_rules.__wrapped__()


def test_the_rules_that_plug_in_authors_are_shown_use_only_the_public_api():
    examples = re.findall(r"\]\(\.\./(rules/\S+\.py)\)", (ROOT / "docs/plugins.md").read_text())
    assert len(examples) >= 3
    for example in examples:
        assert re.findall(r"(?m)^from (payload_lint\S*) import", (ROOT / example).read_text()) == ["payload_lint"]


@pytest.mark.parametrize(
    ("origins", "cause"),
    [
        ('["operands"]', 'unknown origin "operands"; did you mean "operand"'),
        ('"operand"', "as a list"),
        ("[]", "as a list"),
    ],
)
def test_a_plug_in_with_an_origin_that_does_not_exist(origins, cause, monkeypatch):
    write(".", {"astray.py": f"from payload_lint import rule\nmine = rule('mine', 'note', origins={origins})(list)\n"})
    monkeypatch.syspath_prepend(".")
    monkeypatch.delitem(sys.modules, "astray", raising=False)
    monkeypatch.setattr(registry, "entry_points", lambda group: [EntryPoint("astray", "astray", group)])
    with pytest.raises(LintError, match=f'the rule "mine" of astray .*{cause}'):
        registry.all_rules.__wrapped__()
