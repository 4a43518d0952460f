"""Work that is shared between processes gives the same result as in one."""

import os
import subprocess
import sys

import pytest

from helpers import ROOT, write_payload
from payload_lint.util import parallel
from samples import overriding

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")

# A process with threads never forks, and pytest's workers have some. So each test runs a program of its own.
PREFACE = """
import os, sys
from payload_lint.util import parallel
from payload_lint.engine.running import execution
execution.LARGE_PAYLOAD_BYTES = 0 if int(sys.argv[1]) > 1 else 1 << 40
parallel._useful_processes = lambda size: int(sys.argv[1])
os.register_at_fork(after_in_parent=lambda: os.write(2, b"forked\\n"))
"""


def run(program, processes, *arguments):
    command = [sys.executable, "-c", PREFACE + program, str(processes), *arguments]
    environment = os.environ | {"PYTHONHASHSEED": str(processes)}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=300)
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
print(parallel.run_jobs(jobs, 0, "working", None))
"""
    assert run(program, 3) == f"{list(range(9))}\n"


def test_no_worker_outlives_a_program_that_is_killed():
    """The output ends only when every process that has it open has ended."""
    program = """
import signal, time
parent = os.getpid()
parallel.run_jobs([lambda: time.sleep(600), lambda: os.kill(parent, signal.SIGKILL)], 0, "working", None)
print("survived")
"""
    assert run(program, 2) == ""


def test_the_jobs_are_run_where_no_pool_can_be_made(monkeypatch):
    def refuse(*_):
        raise OSError("there is no /dev/shm")

    monkeypatch.setattr(parallel, "_useful_processes", lambda size: 2)
    monkeypatch.setattr(parallel, "ProcessPoolExecutor", refuse)
    assert parallel.run_jobs([lambda: 1, lambda: 2], 0, "working", None) == [1, 2]


def test_a_worker_that_dies_does_not_end_a_program_that_a_closed_pipe_would():
    program = """
import signal
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
parent = os.getpid()
jobs = [lambda: os.getpid() == parent or os._exit(1)] * 50
print(all(all(parallel.run_jobs(jobs, 0, "working", None)) for _ in range(30)))
"""
    assert run(program, 2) == "True\n"


def test_an_interrupt_during_a_fork_is_not_lost():
    program = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
os.register_at_fork(after_in_parent=lambda: signal.raise_signal(signal.SIGINT))
try:
    parallel.run_jobs([int, int], 0, "working", None)
except KeyboardInterrupt:
    print("interrupted")
"""
    assert run(program, 2) == "interrupted\n"
