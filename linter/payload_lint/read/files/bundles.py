"""Recognises the directory of an OLM bundle, and reads its files."""

import os
import re
from functools import lru_cache
from typing import NamedTuple

from payload_lint.read.files.origin import BUNDLE
from payload_lint.read.files.source import EXTENSIONS, IMAGE_REFERENCES, SourceFile
from payload_lint.read.files.tree import Tree, join
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import Decoded
from payload_lint.read.yaml.headers import holds_object

CSV = "ClusterServiceVersion"
MANIFESTS = "manifests"
ANNOTATIONS = "metadata/annotations.yaml"
_KIND_IS_CSV = re.compile(rf"""^(?: {{0,2}}"kind"|kind) *: *["']?{CSV}\b""".encode(), re.MULTILINE)
_USUAL_ENDING = ".clusterserviceversion.yaml"
_FOR_THE_CVO = b"include.release.openshift.io/"


class Bundle(NamedTuple):
    """The file of one ClusterServiceVersion, if there is one, and the `other_files` that OLM installs with it.

    `directory` holds manifests/ and metadata/, or else the files themselves. The `other_files` are not yet decoded.
    """

    directory: str
    csv: SourceFile | None
    other_files: list[SourceFile]
    annotations: SourceFile | None

    @property
    def files(self) -> list[SourceFile]:
        return list(filter(None, (self.csv, *self.other_files, self.annotations)))


def bundle_directory(directory: str) -> str:
    """The directory of the bundle whose files lie in a directory."""
    if os.path.basename(os.path.abspath(directory)) == MANIFESTS:
        return parent_of(directory)
    return os.path.normpath(directory)


def parent_of(directory: str) -> str:
    return os.path.normpath(os.path.join(directory, os.pardir))


def subdirectories(tree: Tree, directory: str) -> list[str]:
    paths = (join(directory, name) for name in tree.names(directory) if not name.startswith("."))
    return [path for path in paths if tree.is_directory(path)]


def bundles_in(tree: Tree, directory: str) -> list[Bundle]:
    """A bundle for each ClusterServiceVersion in a directory or in its manifests/; none if it is no bundle's."""
    manifests = join(directory, MANIFESTS)
    if not tree.is_directory(manifests):
        return _read(tree, directory, directory, None)
    if not tree.is_file(join(directory, ANNOTATIONS)):
        return _read(tree, directory, manifests, None) or _read(tree, directory, directory, None)
    annotations = tree.read(join(directory, ANNOTATIONS)).replace(origin=BUNDLE)
    return _read(tree, directory, manifests, _with_content(annotations))


def _read(tree: Tree, directory: str, manifests: str, annotations: SourceFile | None) -> list[Bundle]:
    """The CVO applies some ClusterServiceVersions itself, so with no metadata, the signs of the CVO decide."""
    paths = [path for path in tree.files(manifests) if not os.path.basename(path).startswith(".")]
    is_named_for_cvo = any(os.path.basename(path).startswith("0000_") for path in paths)
    if is_named_for_cvo and not annotations:
        return []
    files = [tree.read(path).replace(origin=BUNDLE) for path in paths if annotations or path.endswith(EXTENSIONS)]
    files = [file for file in files if _is_manifest(file)]
    csvs = [file for file in files if _holds_csv(file)]
    others = [file for file in files if file not in csvs]
    is_for_cvo = is_named_for_cvo or any(_FOR_THE_CVO in csv.data for csv in csvs) or _are_mostly_for_cvo(files)
    if csvs and (annotations or not is_for_cvo):
        return [Bundle(directory, _with_content(csv), others, annotations) for csv in csvs]
    is_meant_as_bundle = annotations or any(file.name.endswith(_USUAL_ENDING) for file in files)
    if not is_meant_as_bundle or is_for_cvo:
        return []
    if any(bundles_in(tree, channel) for channel in subdirectories(tree, manifests) if not tree.is_link(channel)):
        return []  # the metadata is for a bundle that lies further in
    return [Bundle(directory, None, others, annotations)]


def _are_mostly_for_cvo(files: list[SourceFile]) -> bool:
    """CRDs do not count, as one from openshift/api has the CVO's annotations wherever it is copied to."""
    counted = [file for file in files if b"CustomResourceDefinition" not in file.data]
    return 2 * sum(_FOR_THE_CVO in file.data for file in counted) > len(counted)


def _is_manifest(file: SourceFile) -> bool:
    """OLM reads a file whatever its name. OpenShift's build reads image-references, and leaves it out."""
    return file.name.endswith(EXTENSIONS) or (file.name != IMAGE_REFERENCES and holds_object(file.data))


def _holds_csv(file: SourceFile) -> bool:
    """A file that does not decode is judged by its name and its text."""
    is_named_so = CSV.lower() in file.name.lower()
    if not is_named_so and CSV.encode() not in file.data:
        return False
    documents, problems = _with_content(file).decoded
    if documents:
        return any(type(value) is dict and value.get("kind") == CSV for value, _, _ in documents)
    return bool(problems) and (is_named_so or _KIND_IS_CSV.search(file.data) is not None)


def _with_content(file: SourceFile) -> SourceFile:
    return file if file.problem else file.replace(decoded=_decoded(file.data))


@lru_cache(maxsize=16)  # a ClusterServiceVersion is large, and is looked at more than once
def _decoded(data: bytes) -> Decoded:
    return decode(data)
