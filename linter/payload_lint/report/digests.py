"""A lasting name for each finding, for links in the HTML report and for SARIF's fingerprints."""

from collections import Counter, defaultdict
from hashlib import sha256

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.result import Result
from payload_lint.engine.triage.merging import unmerged
from payload_lint.model.manifest.field import Field
from payload_lint.read.files.source import SourceFile
from payload_lint.report.common import repo_path

_NAMING_KEYS = ("name", "alert", "record")
# By an object's identity, or by a file's name: the paths of the files that have it, each with the documents that do.
_Homes = dict[object, dict[str, set[int]]]


def digests(result: Result) -> list[list[str]]:
    """For each finding, its own name, and then the names of the findings that are merged into it.

    A name survives moved lines and other findings. It also survives a renamed file, unless several files have the
    object. Only findings that are alike in all of this are told apart by their order.
    """
    homes = _homes(result)
    seen: Counter[object] = Counter()

    def digest(diagnostic: Diagnostic) -> str:
        key = (*diagnostic.key, *_which_copy(diagnostic, homes), *_item_names(diagnostic))
        seen[key] += 1
        return sha256(ascii((key, seen[key])).encode()).hexdigest()[:32]

    return [[digest(part) for part in unmerged([diagnostic])] for diagnostic in result.findings]


def _homes(result: Result) -> _Homes:
    homes: _Homes = defaultdict(lambda: defaultdict(set))
    for payload in result.target.payloads:
        for file in payload.files:
            homes[file.name][file.path] = set()
        for manifest in payload.checked:
            homes[manifest.identity][manifest.file.path].add(manifest.chunk)
    return homes


def _which_copy(diagnostic: Diagnostic, homes: _Homes) -> list[object]:
    """This goes by the objects that ship, and not by the findings, so mending another copy does not change it."""
    file, manifest = diagnostic.location.file, diagnostic.manifest
    documents_by_path = homes[diagnostic.location.identity or file.name]
    marks: list[object] = []
    if len(documents_by_path) > 1:
        marks.append(_lasting_path(file))
    documents = sorted(documents_by_path.get(file.path, ()))
    if manifest and len(documents) > 1 and manifest.chunk in documents:
        marks.append(documents.index(manifest.chunk))
    return marks


def _lasting_path(file: SourceFile) -> str:
    """A payload is extracted into another directory each time."""
    return repo_path(file.path) if file.origin.is_source else file.name


def _item_names(diagnostic: Diagnostic) -> list[str]:
    """The names of the list items that the finding is in, such as a container's."""
    at = diagnostic.finding.at
    if not isinstance(at, Field):
        return []
    items = [at.source.at(*at.path[: depth + 1]) for depth, key in enumerate(at.path) if isinstance(key, int)]
    return [item[key].text for item in items for key in _NAMING_KEYS if item[key].text]
