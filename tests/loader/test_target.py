"""Loading reads only the tree that it is given, and changes nothing."""

import json
import os

from helpers import namespace
from payload_lint.config.file import Config
from payload_lint.config.options import Options
from payload_lint.loader.target import load_target
from payload_lint.read.files.tree import DISK, Unsaved
from samples import ENTRY, account


class Remembering(Unsaved):
    """A tree that notes what each file was like when it was handed out."""

    def __init__(self, contents):
        super().__init__(DISK, {path: json.dumps(value).encode() for path, value in contents.items()})
        self.handed_out = {}

    def read(self, path):
        file = super().read(path)
        self.handed_out[file] = dict(vars(file))
        return file


def test_everything_comes_from_the_tree_and_nothing_in_it_is_changed():
    tree = Remembering(
        {
            ".payload-lint.yaml": {"previous": "old", "overrides": "o.json", "install-config": "i.json"},
            "manifests/00.yaml": namespace(),
            "old/00.yaml": account(),
            "o.json": [ENTRY],
            "i.json": {"featureSet": "TechPreviewNoUpgrade"},
        }
    )
    payload = load_target(Config(Options(), tree), tree).payload
    assert [m.file.name for m in payload.manifests] == ["0000_50_component_00.yaml"]
    assert (payload.cvo.previous.payload.live[0].name, len(payload.cvo.overrides)) == ("lamp", 1)
    assert payload.solver.only.feature_set == "TechPreviewNoUpgrade" and os.listdir() == []
    assert len({file.path for file in tree.handed_out}) == 5 and all(
        vars(file) == state for file, state in tree.handed_out.items()
    )
