"""Finding the installed rules."""

import re
from importlib.metadata import entry_points

from helpers import ROOT
from payload_lint.engine.running import registry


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


def test_the_rules_that_plug_in_authors_are_shown_use_only_the_public_api():
    examples = re.findall(r"\]\(\.\./(rules/\S+\.py)\)", (ROOT / "docs/plugins.md").read_text())
    assert len(examples) >= 3
    for example in examples:
        assert re.findall(r"(?m)^from (payload_lint\S*) import", (ROOT / example).read_text()) == ["payload_lint"]
