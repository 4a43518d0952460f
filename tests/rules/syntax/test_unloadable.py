"""The rule `unloadable`."""

import pytest

from helpers import findings, in_payload, namespace, write_payload
from samples import account


def test_a_broken_file_is_one_cause():
    found = in_payload(["kind: Namespace\nmetadata: {name: other\n", account(namespace="other")])
    assert found == ["error unloadable[syntax] -"]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("release-metadata", '{"kind": "cincinnati-metadata-v0", "version": "4.20"}', "semantic version"),
        ("release-metadata", '{"kind": "cincinnati-metadata-v0", "version": "4.20.1"}', "is named"),
        ("release-metadata", "kind: cincinnati-metadata-v0\n", "must be JSON"),
        ("image-references", "Kind: ImageStream\napiVersion: v1\nMetadata: {Name: 4.20.0}\n", "needs apiVersion"),
    ],
)
def test_release_files(name, content, words):
    (finding,) = findings(write_payload("p", {"0000_50_a_1.yaml": namespace(), name: content}))
    assert finding["rule"] == "unloadable" and words in finding["message"]
