"""Reads testdata/snapshots/RULE/CODE.txt.

It holds the input files, each under a line `==> PATH <==`; then the command, after `$ `; and then what that prints.
"""

import re
from typing import NamedTuple

from helpers import ROOT, write

SNAPSHOTS = ROOT / "testdata/snapshots"
PROMPT = "$ payload-lint "


class Snapshot(NamedTuple):
    files: str
    command: str
    output: str


def unpack_snapshot(rule, code):
    """Write a snapshot's input files into the current directory."""
    files, _, rest = (SNAPSHOTS / rule / f"{code}.txt").read_text().partition(PROMPT)
    command, _, output = rest.partition("\n")
    _, *names_and_contents = re.split(r"(?m)^==> (.+) <==\n", files)
    write(".", dict(zip(names_and_contents[::2], names_and_contents[1::2], strict=True)))
    return Snapshot(files, command, output)
