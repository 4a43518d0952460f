"""The rule `lost-document`."""

import json

from helpers import in_payload
from samples import account


def test_an_end_marker_with_no_separator():
    found = in_payload([f"---\n{json.dumps(account())}\n...\n{json.dumps(account(name='b'))}\n"])
    assert found == ["error lost-document[never-read] -"]
