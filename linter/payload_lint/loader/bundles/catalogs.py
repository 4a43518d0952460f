"""What the catalog around a bundle says of the updates that lead to it."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.bundles.facts import SKIP_RANGE, csv_of, name_of, package_of
from payload_lint.model.manifest.field import Document, Field
from payload_lint.read.files.bundles import Bundle, parent_of
from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.source import EXTENSIONS
from payload_lint.read.files.tree import Tree, join
from payload_lint.read.yaml.decode import decode

_TEMPLATES = ("catalog*", "catalog*/*", "catalog*/*/*")  # beside the bundles of an operator
# A catalog's repository has a directory here for each release, which has one for each package.
_RENDERED = "../../catalogs/*"


class Edges(NamedTuple):
    """The updates that lead to a bundle in one channel.

    If `by_version`, the next lower version leads to it too; and if `within_major`, only one of its major version does.
    """

    replaces: str = ""
    skips: tuple[str, ...] = ()
    skip_range: str = ""
    by_version: bool = False
    within_major: bool = False


class Catalog:
    """The files around one bundle. One that does not load is named in `notices`."""

    def __init__(self, tree: Tree, bundle: Bundle, notices: list[str]) -> None:
        self._tree = tree
        self._bundle = bundle
        self._parent = parent_of(bundle.directory)
        self._notices = notices

    def edges(self) -> list[Edges]:
        """The edges of each channel of a file-based catalog that lists the bundle. They override the bundle's own."""
        templates = [path for pattern in _TEMPLATES for path in expand_glob(self._tree, self._parent, pattern)]
        edges = self._listed_in(templates) or self._requested() or self._listed_in(self._rendered_files())
        if not edges and any(_schema_of(one) == "olm.semver" for one in self._documents(templates, "olm.semver")):
            edges = [Edges(by_version=True, within_major=True)]
        return list(dict.fromkeys(edges))

    def own_edges(self) -> Edges:
        """What the ClusterServiceVersion says, and the ci.yaml of the operator."""
        csv = csv_of(self._bundle)
        modes = (settings["updateGraph"].text for settings in self._documents([join(self._parent, "ci.yaml")]))
        return _edges_in(csv["spec"])._replace(
            skip_range=csv["metadata"]["annotations"][SKIP_RANGE].text,
            by_version=any(mode.startswith("semver") for mode in modes),
        )

    def _listed_in(self, paths: list[str]) -> list[Edges]:
        name = name_of(self._bundle)
        blobs = (blob for document in self._documents(paths, name) for blob in (document, *document["entries"]))
        channels = (blob for blob in blobs if _schema_of(blob) == "olm.channel")
        return [_edges_in(entry) for channel in channels for entry in channel["entries"] if entry["name"].text == name]

    def _requested(self) -> list[Edges]:
        """A new bundle asks for its place in the templates. An entry with no edge may be for a semver template."""
        documents = self._documents([join(self._bundle.directory, "release-config.yaml")])
        edges = (_edges_in(entry) for document in documents for entry in document["catalog_templates"])
        return [one for one in edges if one != Edges()]

    def _rendered_files(self) -> list[str]:
        directories = (join(one, package_of(self._bundle)) for one in expand_glob(self._tree, self._parent, _RENDERED))
        return [path for one in directories if self._tree.is_directory(one) for path in self._tree.files(one)]

    def _documents(self, paths: list[str], mentioning: str = "") -> Iterator[Field]:
        for path in paths:
            if not path.endswith(EXTENSIONS) or not self._tree.is_file(path):
                continue
            file = self._tree.read(path)
            if not file.problem and mentioning.encode(errors="replace") not in file.data:
                continue
            documents, problems = file.decoded if file.problem else decode(file.data)
            for problem in problems[:1]:
                cause = f"{os.path.normpath(path)}:{problem.line}: {problem.message}"
                self._notices.append(f"{cause}; an update that the file declares may not be judged")
            yield from (Document(file, chunk, value).at() for value, chunk, _ in documents)


def _schema_of(blob: Field) -> str:
    return blob["schema"].text or blob["Schema"].text


def _edges_in(entry: Field) -> Edges:
    return Edges(entry["replaces"].text, tuple(entry["skips"].texts), entry["skipRange"].text)
