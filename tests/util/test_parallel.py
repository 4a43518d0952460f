"""Work that is shared between processes gives the same result as in one."""

import os
import subprocess
import sys

import pytest

from helpers import ROOT, write_payload
from samples import overriding

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")

# A process with threads never forks, and pytest's workers have some. So each test runs a program of its own.
PREFACE = """
import os, sys
from payload_lint.util import parallel
from payload_lint.engine.running import families
families.LEAST_BYTES = 0 if int(sys.argv[1]) > 1 else 1 << 40
parallel._processes = lambda size: int(sys.argv[1])
os.register_at_fork(after_in_parent=lambda: os.write(2, b"forked\\n"))
"""


def run(program, processes, *arguments):
    command = [sys.executable, "-c", PREFACE + program, str(processes), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONHASHSEED": str(processes)})
    assert ("forked" in done.stderr) == (processes > 1), done.stderr
    return done.stdout


@pytest.mark.parametrize("form", ["json", "html"])
def test_a_forked_run_reports_what_a_serial_one_does(form):
    for side in ("manifests", "previous"):
        paths = sorted(ROOT.glob(f"testdata/*/bad/{side}/*.yaml"))
        write_payload(side, {f"0000_50_{path.parts[-4]}_{path.name}": path.read_bytes() for path in paths})
    program = "from payload_lint.cli import run; run(sys.argv[2:])"
    arguments = (
        "manifests",
        "--no-cache",
        "--previous",
        "previous",
        "--select",
        "all",
        "--format",
        form,
        *map(str, overriding({})),
    )
    serial = run(program, 1, *arguments)
    assert serial.count("missing-capability") > 1 and run(program, 3, *arguments) == serial


def test_the_jobs_of_a_child_that_dies_are_run_again():
    program = """
import time
parent = os.getpid()
jobs = [lambda n=n: time.sleep(0.01) or (n if os.getpid() == parent else os._exit(1)) for n in range(9)]
print(parallel.run_jobs(jobs, 0, lambda done: None))
"""
    assert run(program, 3) == f"{list(range(9))}\n"


@pytest.mark.parametrize("processes", [1, 2])
def test_a_chore_is_done_once_it_has_been_waited_for(processes):
    program = """
import time
parallel.run_in_background(lambda: time.sleep(0.05) or os.mkdir("done"), 0)
parallel.wait_for_background()
print(os.listdir())
"""
    assert run(program, processes) == "['done']\n"
