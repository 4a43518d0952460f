"""Which release to lint for."""

from typing import NamedTuple

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.release_clues import Clue, release_of_checkout
from payload_lint.model.manifest.field import Document
from payload_lint.read.files.inputs import Input
from payload_lint.read.files.source import RELEASE_METADATA
from payload_lint.read.files.tree import Tree
from payload_lint.read.yaml.decode import decode
from payload_lint.release.facts import Release, known_releases, minor_of, nearest_release, release_of
from payload_lint.release.index import Index, shipped_index

_LEAST_LIKENESS = 0.2


class ChosenRelease(NamedTuple):
    """The facts to lint with, and how the release was found."""

    release: Release
    clue: Clue


def pick_release(inputs: Input, config: Config, index: Index | None, tree: Tree, notices: list[str]) -> ChosenRelease:
    """The release, with only the shipped data."""
    stated, newest = stated_release(inputs), known_releases()[-1]
    if config.options.release is not None:
        clue = Clue(config.options.release, "")
    elif stated:
        clue = Clue(stated, "")
    elif index:
        clue = Clue(index.release, "")
    elif inputs.form == "component":
        clue = release_of_checkout(inputs.root, tree) or Clue(newest, "", is_default=True)
    else:
        clue = Clue(most_alike(inputs), "its file names")
        notices.append(f"the payload names no release, and is taken for {clue.version}; --release overrules that")
    minor = minor_of(clue.version)
    if minor is None:
        raise LintError(f'--release: "{clue.version}" is not a release; write it like {known_releases()[-2]}')
    name = nearest_release(minor)
    if minor != name:
        notices.append(f"release {minor} is not known to this version of payload-lint; using the data of {name}")
    if stated and stated != minor:
        notices.append(f"the payload is of release {stated}, but is linted as {minor}, as was asked")
    if index and index.release != minor:
        notices.append(f"{config.options.index_file} is an index of {index.release}, but the release is {minor}")
    return ChosenRelease(release_of(minor, config.declared, outdated=clue.may_lag and name != newest), clue)


def stated_version(inputs: Input) -> str:
    """The full version in a payload's release-metadata."""
    files = (file for file in inputs.files if file.name == RELEASE_METADATA)
    versions = (Document(file, 0, one.value)["version"].text for file in files for one in decode(file.data).documents)
    return next(versions, "")


def stated_release(inputs: Input) -> str | None:
    """A payload that was built with no name has the version 0.0.1-DATE, which names no release."""
    minor = minor_of(stated_version(inputs))
    if minor is None or minor.startswith("0."):
        return None
    return minor


def most_alike(inputs: Input) -> str:
    """The release whose files are named most like a payload's; of equals, or if none is much alike, the newest."""
    names = {file.name for file in inputs.files}

    def likeness(release: str) -> float:
        index = shipped_index(release)
        known = {file["name"] for file in index.files} if index else set()
        return max(len(names & known) / len(names | known), _LEAST_LIKENESS)

    return max(reversed(known_releases()), key=likeness)
