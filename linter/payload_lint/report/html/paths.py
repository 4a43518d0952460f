"""Paths as the page shows them. It is passed around, so it names no directory of the machine that made it."""

import os
import re

from payload_lint.engine.locations import Location
from payload_lint.engine.result import Result
from payload_lint.model.payload import earlier_payloads
from payload_lint.read.files.git import repository_root
from payload_lint.report.common import location_words, repo_path


def place_words(place: Location, result: Result) -> str:
    """A file and a line, with the path from the input."""
    file, target = place.file, result.target
    if place.region is None or file.ref:
        return location_words(place._replace(file=file.replace(path=repo_path(file.path))))
    path = os.path.relpath(file.path, target.inputs.root)
    if any(file in earlier.files for payload in target.payloads for earlier in earlier_payloads(payload)):
        path = f"{os.path.basename(file.path)} (previous)"
    elif path.startswith(os.pardir):
        path = repo_path(file.path)
        if os.path.isabs(path) or not file.origin.is_source:
            path = os.path.basename(file.path)
    return f"{path}:{place.region.line}:{place.region.column}"


def without_machine_paths(text: str, result: Result) -> str:
    """A text about the run, without the directories that lead to the inputs that were named by absolute paths."""
    options = result.options
    settings = (options.config, options.baseline, options.index_file, options.overrides, options.install_config)
    named = filter(None, (*options.sources, *options.operands, *settings, options.cluster))
    directories = {os.getcwd()}
    for path in filter(os.path.isabs, named):
        directories.add(os.path.dirname(path.rstrip(os.sep)))
        if os.path.exists(path):
            directories.add(repository_root(path) or os.sep)
    for directory in sorted(directories - {os.sep}, key=len, reverse=True):
        text = re.sub(rf"(?<![\w./-]){re.escape(directory)}/", "", text)
    return text
