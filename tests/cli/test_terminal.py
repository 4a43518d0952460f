"""Colour, progress, closed pipes and interrupts."""

import os
import signal
import subprocess

import pytest

from helpers import PROGRAM, cli, write_payload
from samples import BROKEN


def on_terminal(command, **environment):
    master, slave = os.openpty()
    with subprocess.Popen(command, stdout=slave, stderr=slave, env=os.environ | {"TERM": "xterm"} | environment):
        os.close(slave)
        output = b""
        try:
            while chunk := os.read(master, 65536):
                output += chunk
        except OSError:  # the other end has closed
            pass
    os.close(master)
    return output.decode()


def test_colour_only_on_a_terminal():
    write_payload("p", BROKEN)
    assert "\x1b[1;31merror" in on_terminal([*PROGRAM, "p"])
    assert "\x1b[1" not in on_terminal([*PROGRAM, "p"], NO_COLOR="1") + cli("p").out


def test_progress_only_on_a_terminal():
    write_payload("p", BROKEN)
    code = "from payload_lint.cli import main, terminal; terminal._QUIET_SECONDS = 0; main()"
    assert "\rreading 0%" in on_terminal([PROGRAM[0], "-c", code, "p"])
    assert subprocess.run([PROGRAM[0], "-c", code, "p"], capture_output=True).stderr == b""


@pytest.mark.parametrize("arguments", [["p"], ["p", "--format", "json"], ["explain"], ["--help"]])
def test_a_closed_pipe_ends_quietly(arguments):
    write_payload("p", BROKEN)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_an_interrupt_ends_quietly():
    write_payload("p", BROKEN)
    os.mkfifo("wait")
    interruptible = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
    process = subprocess.Popen([*PROGRAM, "p", "--overrides", "wait"], stderr=subprocess.PIPE, preexec_fn=interruptible)
    with open("wait", "w"):  # returns once the program is reading
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)
