"""The files that are never edited."""

import os
import re
from functools import lru_cache

from payload_lint.loader.target import LintTarget
from payload_lint.model.finding import AddDocument, Edit
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.source import IMAGE_REFERENCES, SourceFile

_FIX_ITS_SOURCE = "the file is generated; fix its source"
_GENERATED = re.compile(
    rb"^[ \t]*#[^\n]*(?:do not (?:edit|modify)|@generated|(?:auto-?|automatically |code |file is |file was )generated)"
    rb"|^ +controller-gen\.kubebuilder\.io/version:",
    re.IGNORECASE | re.MULTILINE,
)


def protection(edit: Edit, target: LintTarget) -> str | None:
    """Why an edit must not be made, if its file is not the user's to change by hand."""
    file = edit.at.source.file
    if not file.origin.is_source and all(
        file is not override.at.source.file for override in target.payload.cvo.overrides or []
    ):
        return "a payload is built, not edited; fix it in the component's repository"
    if file.origin.is_bundle:
        return _placed_apart(file) or "a bundle is usually generated, and is not edited"
    if isinstance(edit, AddDocument) and home_of(edit, target) is not None:
        return None
    if edit.at.source.root:
        return "the object is an item of a list"
    if _GENERATED.search(file.data, 0, 4096):
        return _placed_apart(file) or _FIX_ITS_SOURCE
    return _placed_apart(file)


def home_of(edit: AddDocument, target: LintTarget) -> str | None:
    """The directory for a new file: that of its neighbour, or failing that another that ships and is kept by hand."""
    others = [file for file in target.inputs.files if not file.origin.is_operand]
    others.sort(key=lambda file: file.name != IMAGE_REFERENCES)
    return next((os.path.dirname(f.path) for f in (edit.at.source.file, *others) if not _placed_apart(f)), None)


@lru_cache(maxsize=256)
def _placed_apart(file: SourceFile) -> str | None:
    """Why a file is not kept by hand, to judge by where it is."""
    if file.generated_from is not None:
        return f"the file is generated; fix {file.generated_from or 'its source'}"
    top = repository_root(file.path) or "."
    paths = (os.path.relpath(file.path, top), os.path.relpath(os.path.realpath(file.path), os.path.realpath(top)))
    steps = {step for path in paths for step in path.split(os.sep)}
    if "vendor" in steps:
        return "the file is vendored"
    if any(step.startswith("zz_generated") for step in steps) or (file.origin.is_operand and "generated" in steps):
        return _FIX_ITS_SOURCE
    return None
