"""Which release to lint for."""

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.branches import Clue, release_of_checkout
from payload_lint.model.manifest.field import Document
from payload_lint.read.files.inputs import Input
from payload_lint.read.files.source import RELEASE_METADATA
from payload_lint.read.files.tree import Tree
from payload_lint.read.yaml.decode import decode
from payload_lint.release.facts import Release, known_releases, minor_of, nearest_release
from payload_lint.release.index import Index, shipped_index

_LEAST_LIKENESS = 0.2


def pick_release(
    given: Input, config: Config, index: Index | None, tree: Tree, notices: list[str]
) -> tuple[Release, str]:
    """The release, and where it was learnt if that is not plain."""
    stated, newest = stated_release(given), known_releases()[-1]
    origin = ""
    if config.options.release is not None:
        clue = Clue(config.options.release, "")
    elif stated or index:
        clue = Clue(stated or (index.release if index else ""), "")
    elif given.form == "component":
        clue, origin = release_of_checkout(given.root, tree) or Clue(newest, ""), "the newest known"
    else:
        clue = Clue(most_alike(given), "its file names")
        notices.append(f"the payload names no release, and is taken for {clue.version}; --release overrules that")
    if (minor := minor_of(clue.version)) is None:
        raise LintError(f'--release: "{clue.version}" is not a release; write it like {known_releases()[-2]}')
    name = nearest_release(minor)
    if minor != name:
        notices.append(f"release {minor} is not known to this version of payload-lint; linting it as {name}")
    if stated and nearest_release(stated) != name:
        notices.append(f"the payload is of release {stated}, but is linted as {name}, as was asked")
    if index and index.release != name:
        notices.append(f"{config.options.index_file} is an index of {index.release}, but the release is {name}")
    outdated = minor != name == newest or (clue.may_lag and name != newest)
    return Release(
        name, config.declared, int(minor.split(".")[0]), outdated=outdated
    ), f"from {clue.origin}" if clue.origin else origin


def stated_version(given: Input) -> str:
    """The full version in a payload's release-metadata."""
    files = (file for file in given.files if file.name == RELEASE_METADATA)
    versions = (Document(file, 0, one.value)["version"].text for file in files for one in decode(file.data).documents)
    return next(versions, "")


def stated_release(given: Input) -> str | None:
    """A payload that was built with no name has the version 0.0.1-DATE, which names no release."""
    minor = minor_of(stated_version(given))
    return None if minor is None or minor.startswith("0.") else minor


def most_alike(given: Input) -> str:
    """The release whose files are named most like a payload's; of equals, or if none is much alike, the newest."""
    names = {file.name for file in given.files}

    def likeness(release: str) -> float:
        index = shipped_index(release)
        known = {file["name"] for file in index.files} if index else set()
        return max(len(names & known) / len(names | known), _LEAST_LIKENESS)

    return max(reversed(known_releases()), key=likeness)
