import gc
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ROOT
from payload_lint.read.yaml import events

# The program turns the garbage collector off. Tests lint thousands of times in one process, so here it runs seldom.
gc.set_threshold(100_000)


def pytest_addoption(parser):
    parser.addoption("--update", action="store_true", help="rewrite the expected output under testdata/")


@pytest.fixture(autouse=True)
def _alone(tmp_path, tmp_path_factory, monkeypatch):
    """Every test starts in an empty directory, with nothing in the environment that changes a run."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    for name in (
        "ARTIFACT_DIR",
        "NO_COLOR",
        "PAYLOAD_LINT_DEBUG",
        "GIT_DIR",
        "GIT_INDEX_FILE",
        "GIT_WORK_TREE",
        "PRE_COMMIT",
        "PULL_BASE_REF",
        "PULL_BASE_SHA",
        "GITHUB_BASE_REF",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def shared():
    path = ROOT.parent / "shared"
    if not (path / "acceptance/check").exists():
        pytest.skip("needs the acceptance data in ../shared")
    return path


@pytest.fixture(scope="session")
def corpus(shared):
    done = subprocess.run(
        [sys.executable, shared / "acceptance/check", "unpack"], capture_output=True, text=True, check=True
    )
    return Path(done.stdout.strip())


@pytest.fixture(params=["C", "pure"])
def parser(request, monkeypatch):
    if request.param == "pure":
        monkeypatch.setattr(events, "CParser", None)
