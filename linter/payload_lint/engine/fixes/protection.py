"""The files that are never edited."""

import os
import re

from payload_lint.engine.finding import AddDocument, Edit
from payload_lint.model.payload import Payload
from payload_lint.read.files.git import repository_root

_GENERATED = re.compile(
    rb"^[ \t]*#[^\n]*(?:do not (?:edit|modify)|@generated|(?:auto-?|automatically |code |file is |file was )generated)"
    rb"|^ +controller-gen\.kubebuilder\.io/version:",
    re.IGNORECASE | re.MULTILINE,
)


def protection(edit: Edit, payload: Payload) -> str | None:
    """Why an edit must not be made, if its file is not the user's to change by hand."""
    file = edit.at.source.file
    if not file.in_repo and all(file is not override.at.source.file for override in payload.overrides or []):
        return "a payload is built, not edited; fix it in the component's repository"
    top = repository_root(file.path) or "."
    paths = (os.path.relpath(file.path, top), os.path.relpath(os.path.realpath(file.path), os.path.realpath(top)))
    steps = {step for path in paths for step in path.split(os.sep)}
    if "vendor" in steps:
        return "the file is vendored"
    marked = not isinstance(edit, AddDocument) and _GENERATED.search(file.data[:4096])
    if marked or any(step.startswith("zz_generated") for step in steps):
        return "the file is generated; fix its source"
    return None
