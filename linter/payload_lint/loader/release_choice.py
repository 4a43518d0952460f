"""Which release to lint for."""

import re

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.model.manifest.field import Document
from payload_lint.read.files.git import current_branch
from payload_lint.read.files.inputs import Input
from payload_lint.read.files.source import RELEASE_METADATA
from payload_lint.read.yaml.decode import decode
from payload_lint.release.facts import Release, known_releases, minor_of, nearest_release
from payload_lint.release.index import Index


def pick_release(given: Input, config: Config, index: Index | None, notices: list[str]) -> Release:
    """The release that the settings name, else the payload, the user's index or the branch; else the newest."""
    stated = stated_version(given)
    branch = in_branch(current_branch(given.root)) if given.form == "component" else None
    version = config.options.release
    if version is None:
        version = stated or (index and index.release) or branch or known_releases()[-1]
    if (minor := minor_of(version)) is None:
        raise LintError(f'--release: "{version}" is not a release; write it like {known_releases()[-2]}')
    name = nearest_release(minor)
    if minor != name:
        notices.append(f"release {minor} is not known to this version of payload-lint; linting it as {name}")
    if stated and nearest_release(stated) != name:
        notices.append(f"the payload is of release {stated}, but is linted as {name}, as was asked")
    if index and index.release != name:
        notices.append(f"{config.options.index_file} is an index of {index.release}, but the release is {name}")
    return Release(name, config.declared, int(minor.split(".")[0]), outdated=minor != name == known_releases()[-1])


def stated_version(given: Input) -> str | None:
    for file in given.files:
        if file.name == RELEASE_METADATA:
            for document in decode(file.data).documents:
                return minor_of(Document(file, 0, document.value)["version"].text)
    return None


def in_branch(name: str | None) -> str | None:
    match = re.search(r"(?:^|/)release-([0-9]{1,4}\.[0-9]{1,4})$", name or "")
    return match[1] if match else None
