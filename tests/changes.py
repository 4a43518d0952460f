"""Changes that a pull request might make to a component, for seeded tests.

Each takes the component's documents by file name, one of those documents and a random generator, and edits in place.
"""

import json
import re

from helpers import CAPABILITY, DELETE, FEATURE_SET, HOSTED, INCLUDE, STANDALONE
from mutations import mutate


def _annotations(document):
    document["metadata"]["annotations"] = document["metadata"].get("annotations") or {}
    return document["metadata"]["annotations"]


def _file_of(files, document):
    return next(name for name, documents in files.items() if any(one is document for one in documents))


def remove_object(files, document, rng):
    name = _file_of(files, document)
    files[name] = [one for one in files[name] if one is not document]


def remove_file(files, document, rng):
    del files[_file_of(files, document)]


def add_tombstone(files, document, rng):
    _annotations(document)[DELETE] = "true"


def rename_object(files, document, rng):
    document["metadata"]["name"] = "new-" + document["metadata"]["name"]


def rename_file(files, document, rng):
    name = _file_of(files, document)
    run_level = rng.choice(["05", "50", "90", name.split("_")[1]])
    files[re.sub(r"^0000_\d+_([^_]+)_", rf"0000_{run_level}_\1_{rng.choice(['0', 'z'])}", name)] = files.pop(name)


def rename_namespace(files, document, rng):
    """Wherever the component names it, as a search and replace would."""
    namespace = document["metadata"].get("namespace") or document["metadata"]["name"]
    for name, documents in files.items():
        files[name] = json.loads(json.dumps(documents).replace(f'"{namespace}"', f'"{namespace}-new"'))


def narrow(files, document, rng):
    annotations = _annotations(document)
    if FEATURE_SET in annotations or rng.random() < 0.4:
        annotations[CAPABILITY] = "+".join(filter(None, [annotations.get(CAPABILITY), "Insights"]))
    else:
        annotations[FEATURE_SET] = rng.choice(["TechPreviewNoUpgrade", "Default"])


def drop_profile(files, document, rng):
    _annotations(document).pop(INCLUDE + rng.choice([HOSTED, STANDALONE]), None)


def rename_version(files, document, rng):
    for version in document.get("spec", {}).get("versions", []):
        version["name"] = "v9" + version["name"][1:]


def edit_value(files, document, rng):
    edited = mutate(document, rng, allowed=lambda path: len(path) <= 7)
    document.clear()
    document.update(edited)


REMOVALS = [remove_object, remove_file, add_tombstone, narrow, drop_profile, rename_version]
RENAMES = [rename_object, rename_file, rename_namespace]
EDITS = [edit_value]
