"""The stable API."""

import ast
import graphlib
import inspect
import json
import os
import re
from pathlib import Path

import pytest

import payload_lint
from helpers import ROOT, cli, write
from payload_lint import api
from samples import BROKEN, CONSOLE, account

SNAPSHOT = ROOT / "testdata/api/stable.txt"


def described(name, value):
    """A name with its parameters, and for a class, each public member."""
    if not (inspect.isclass(value) or inspect.isfunction(value)) or value is api.LintError:
        yield name
        return
    signature = inspect.signature(value)
    bare = [
        p.replace(annotation=p.empty, default=p.default if p.default is p.empty else ...)
        for p in signature.parameters.values()
    ]
    yield name + str(inspect.Signature(bare)).replace("Ellipsis", "...")
    own_classes = [c for c in getattr(value, "__mro__", ()) if c.__module__.startswith("payload_lint")]
    for member, item in sorted({k: v for c in reversed(own_classes) for k, v in vars(c).items()}.items()):
        if not member.startswith("_") and member not in getattr(value, "_fields", ()):
            yield from described(f"{name}.{member}", item if inspect.isfunction(item) else None)


def test_names_and_signatures_match_the_snapshot(request):
    """Lines may be added, with `pytest --update`. A documented name that changes needs a line in the changelog."""
    text = "".join(f"{line}\n" for name in api.__all__ for line in described(name, getattr(payload_lint, name)))
    if request.config.getoption("--update"):
        SNAPSHOT.write_text(text)
    assert text == SNAPSHOT.read_text()


def test_every_stable_name_is_documented():
    page = (ROOT / "docs/api.md").read_text()
    assert [name for name in api.__all__ if not re.search(rf"`{name}[`(]", page)] == []


def test_lint_gives_what_the_json_report_has(capsys):
    write("manifests", BROKEN)
    report = payload_lint.lint([Path("manifests")], release="4.20", select="needs, syntax")
    assert capsys.readouterr() == ("", "")
    printed = json.loads(cli("manifests", "--release", "4.20", "--select", "needs,syntax", "--format", "json").out)
    assert (report.findings, report.summary, report.exit_code) == (printed["findings"], printed["summary"], 1)
    (finding,) = report.findings
    assert (finding.rule, finding.object.name, finding.related[0].object.kind, finding.ref) == (
        "missing-capability",
        "lamp",
        "Namespace",
        None,
    )
    assert not hasattr(finding, "colour")


def test_unsaved_text_replaces_files_and_adds_them():
    write("manifests", BROKEN)

    def rules(overlay):
        return [finding.rule for finding in payload_lint.lint("manifests", overlay=overlay).findings]

    assert rules({Path("manifests/01.yaml").resolve(): json.dumps(account(CONSOLE))}) == []
    assert rules({"./manifests/02.yaml": b"a: ["}) == ["missing-capability", "unloadable"]
    assert rules({".payload-lint.yaml": "rules: {needs: off}"}) == []
    assert sorted(os.listdir("manifests")) == ["00.yaml", "01.yaml"]


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"paths": ["nowhere"]}, "nowhere: no such file"),
        ({"release": 4.20}, "not a string"),
        ({"fail_on": "fatal"}, "is not error"),
        ({"select": []}, "at least one rule"),
        ({"baseline": Path("absent.json")}, "absent.json: cannot read"),
    ],
)
def test_bad_input_raises(keywords, words):
    write("manifests", BROKEN)
    with pytest.raises(payload_lint.LintError, match=words):
        payload_lint.lint(**keywords)


def test_no_module_imports_itself_by_any_route():
    """Imports inside functions and for type checking count too."""
    paths = {
        ".".join(path.relative_to(top).with_suffix("").parts).removesuffix(".__init__"): path
        for top in (ROOT / "linter", ROOT / "rules")
        for path in top.rglob("*.py")
    }
    graph = {module: set() for module in paths}
    for module, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text())):
            for alias in node.names if isinstance(node, ast.ImportFrom | ast.Import) else ():
                whole = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                graph[module].add(whole if whole in paths else whole.rpartition(".")[0])
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) > len(paths)
