"""Finding the installed rules."""

import re
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

from helpers import ROOT, deployment, namespace, write
from payload_lint.engine.running import registry
from payload_lint.errors import LintError


def test_entry_points_are_those_that_importlib_finds():
    assert set(registry.entry_points()) == {(entry.name, entry.value) for entry in entry_points(group=registry.GROUP)}


def test_every_rule_in_the_source_is_found_in_the_family_of_its_directory():
    declared = {
        name: path.parent.name
        for path in (ROOT / "rules").rglob("*.py")
        for name in re.findall(r'(?m)^@rule\(\s*"([\w-]+)"', path.read_text())
    }
    assert len(declared) > 60
    assert {rule.name: rule.family for rule in registry.all_rules().values()} == declared | {"unused-ignore": "config"}


def test_the_usual_rules_are_all_that_are_on_by_default():
    left_out = [rule for name, rule in registry.all_rules().items() if name not in registry.usual_rules()]
    assert left_out and not any(rule.default for rule in left_out)


@pytest.mark.parametrize(
    ("select", "is_imported"),
    [(None, False), ("unloadable", False), ("priority-class", True), ("convention", True), ("all", True)],
)
def test_conventions_are_imported_only_if_they_are_asked_for(select, is_imported):
    write("m", [namespace(), deployment()])
    script = f"import sys, payload_lint; payload_lint.lint('m', select={select!r}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert ("payload_lint_rules.convention" in modules) == is_imported


def test_a_plug_in_may_not_take_the_name_of_a_convention(monkeypatch):
    write(
        ".", {"theirs.py": "from payload_lint import rule\nmine = rule('priority-class', 'note')(lambda payload: [])\n"}
    )
    monkeypatch.syspath_prepend(".")
    monkeypatch.setattr(registry, "entry_points", lambda: [("theirs", "theirs")])
    monkeypatch.setattr(registry, "all_rules", registry.all_rules.__wrapped__)
    with pytest.raises(LintError, match='two rules are named "priority-class"'):
        registry.usual_rules.__wrapped__()


def test_the_rules_that_plug_in_authors_are_shown_use_only_the_public_api():
    examples = re.findall(r"\]\(\.\./(rules/\S+\.py)\)", (ROOT / "docs/plugins.md").read_text())
    assert len(examples) >= 3
    for example in examples:
        assert re.findall(r"(?m)^from (payload_lint\S*) import", (ROOT / example).read_text()) == ["payload_lint"]
