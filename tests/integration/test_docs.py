"""The manual's commands, configs and examples work as written."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bundles import csv, write_bundle
from helpers import (
    NS,
    PROGRAM,
    ROOT,
    cli,
    commit_all,
    git,
    image_references,
    namespace,
    obj,
    path_with_payload_lint,
    program,
    write,
    write_payload,
)
from newer import openapi
from payload_lint.read.files.formats import published_schema, validate
from payload_lint.read.yaml.decode import decode
from tools import make_reference

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
GUIDES = sorted(ROOT.glob("docs/guides/*.md"))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if any("payload-lint " in b for b in blocks(p, "sh")) and p.stem != "integrations"],
    ids=lambda p: p.name,
)
def test_commands_run(page):
    """Those of the integrations page are in test_recipes.py."""
    shutil.copytree(ROOT / "testdata/example", ".", dirs_exist_ok=True)
    files = {
        "0000_50_lamp-operator_00.yaml": namespace(),
        "0000_50_lamp-operator_01.yaml": obj("ServiceAccount", "lamp-operator"),
    }
    files["image-references"] = json.dumps(image_references("4.20.0")).replace('"lamp"', '"lamp-operator"')
    write("assets", [obj("ConfigMap", "bulb")])
    for directory in ("payload", "old-payload", "root/release-manifests", "4.18", "4.19", "4.20"):
        write_payload(directory, files)
    write(
        ".",
        {
            "root/manifests/0000_00_cvo_0.yaml": namespace(name="cvo"),
            "Dockerfile": "FROM base\nCOPY manifests /manifests\n",
        },
    )
    write(".", {"install-config.yaml": "baseDomain: example.com\n", "clusterversion.yaml": {"kind": "ClusterVersion"}})
    write(".", {"openapi.json": openapi()})
    if page.stem == "bundles":
        for directory in ("bundle", "operators/lamp/1.2.0"):
            write_bundle(directory, csv())
    commit_all()
    git("update-ref", "refs/remotes/origin/release-4.22", "HEAD")
    git("update-ref", "refs/remotes/origin/main", "HEAD")
    git("tag", "v1.1.0")
    commands = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("payload-lint")]
    for line in commands:
        outcome = (
            cli(*shlex.split(line.partition(" | ")[0], comments=True)[1:])
            if "completion" not in line
            else cli("--help")
        )
        assert outcome.code in (0, 1), f"{line}: {outcome.err}"
    assert commands or page.name == "README.md"


def test_configs_are_valid_and_every_key_is_described():
    page = ROOT / "docs/configuration.md"
    for block in (block for p in PAGES for block in blocks(p, "yaml") if block.startswith("version: 1")):
        validate("example", decode(block.encode()).documents[0].value, "config", 1)
    assert all(
        f"| `{key}`" in page.read_text() or f", `{key}`" in page.read_text()
        for key in published_schema("config")["properties"]
    )


def test_the_readme_shows_a_real_finding():
    os.chdir(ROOT)
    assert blocks(ROOT / "README.md", "text")[0] in cli("testdata/example/manifests", "--config", os.devnull).out


def test_the_recipe_for_neovim_shows_findings():
    shutil.copytree(ROOT / "testdata/example", ".", dirs_exist_ok=True)
    commit_all()
    wait = (
        "lua vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end) io.write(vim.diagnostic.get(0)[1].code)"
    )
    write(".", {"init.lua": blocks(ROOT / "docs/editors.md", "lua")[0]})
    homes = {f"XDG_{name}_HOME": os.path.abspath(name) for name in ("CONFIG", "DATA", "STATE")}
    environment = os.environ | homes | {"PATH": path_with_payload_lint()}
    command = [program("nvim"), "--headless", "-u", "init.lua", "manifests/01_account.yaml", f"+{wait}", "+qa!"]
    done = subprocess.run(
        command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
    )
    assert done.stdout == "missing-capability[namespace]", done.stderr


def test_the_rule_reference_is_current():
    assert make_reference.PAGE.read_text() == make_reference.text(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES + GUIDES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], path


def test_the_plug_in_example_installs_and_runs():
    page = ROOT / "docs/plugins.md"
    write("plugin", {"pyproject.toml": blocks(page, "toml")[0], "team_rules.py": blocks(page, "python")[0]})
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", "site", "./plugin"],
        check=True,
        capture_output=True,
    )
    write("manifests", [namespace()])

    def found(*flags):
        done = subprocess.run(
            [*PROGRAM, "--format", "json", *flags], env=os.environ | {"PYTHONPATH": "site"}, capture_output=True
        )
        return [(finding["rule"], finding["object"]["name"]) for finding in json.loads(done.stdout)["findings"]]

    assert found() == found("--select", "team") == [("namespace-without-owner", NS)]
    assert found("--fix") == [] and "example.com/owner" in Path("manifests/00.yaml").read_text()


def test_the_api_example_runs(capsys):
    shutil.copytree(ROOT / "testdata/example", ".", dirs_exist_ok=True)
    exec(blocks(ROOT / "docs/api.md", "python")[0], {})
    assert capsys.readouterr().out.startswith("manifests/01_account.yaml 6 missing-capability ")
