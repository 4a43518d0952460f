"""Ignores in comments, and of sub-codes."""

import json

from helpers import brief, obj, write
from samples import UNGATED_SECRETS

ONE, TWO = "error missing-capability one", "error missing-capability two"


def test_a_comment_covers_its_own_document():
    write("manifests", UNGATED_SECRETS)
    first, second = (json.dumps(secret) for secret in UNGATED_SECRETS["10.yaml"])
    write("manifests", {"10.yaml": f"# payload-lint: ignore[missing-capability] known\n---\n{first}\n---\n{second}\n"})
    assert brief() == [TWO]
    quoted = json.dumps(obj("Secret", "one", {"a": "# payload-lint: ignore[needs]"}))
    write("manifests", {"10.yaml": f"---\n{quoted}\n---\n{second} # payload-lint: ignore[needs, neds]\n"})
    assert brief() == [ONE, "warning unused-ignore -"]
