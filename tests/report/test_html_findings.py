"""What the HTML page shows of a finding's source."""

import re

from helpers import NS, cli, write

UNMARKED = f"apiVersion: v1\nkind: Secret\nmetadata:\n  name: lamp\n  namespace: {NS}\n"


def shown(text):
    write("manifests", [text])
    page = cli("manifests", "--select", "missing-profile", "--format", "html").out
    return re.sub("<.*?>", "", re.search("<pre>(.*?)</pre>", page, re.DOTALL)[1]).splitlines()


def test_a_bare_key_is_shown_with_its_block():
    assert shown(UNMARKED + "type: Opaque\n") == ["3metadata:", "4  name: lamp", f"5  namespace: {NS}"]


def test_the_block_stops_before_a_secret():
    lines = shown(UNMARKED + "  stringData: {password: hunter22}\n")
    assert len(lines) == 3 and "hunter22" not in "".join(lines)
