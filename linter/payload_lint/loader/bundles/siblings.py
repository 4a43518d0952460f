"""Finds, among the directories beside a bundle, the one that it replaces."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property, partial

from payload_lint.errors import LintError
from payload_lint.loader.bundles.catalogs import Edges
from payload_lint.loader.bundles.discovery import is_same_path, version_in_name
from payload_lint.model.bundles.facts import is_same_operator, name_of, share_a_channel, version_of
from payload_lint.read.files.bundles import Bundle, bundles_in, parent_of, subdirectories
from payload_lint.read.files.tree import Tree, join
from payload_lint.util.versions import Version, VersionRange


class Siblings:
    """The other bundles of one operator. It may have hundreds, so each is read only when its turn comes."""

    def __init__(self, tree: Tree, bundle: Bundle) -> None:
        self._tree = tree
        self._bundle = bundle
        self._version = version_of(bundle)
        self._bundles_in = cache(partial(_readable_bundles, tree))

    def replaced_by(self, edges: Edges) -> Bundle | None:
        """The bundle that the edges name, or else the next lower version, if that is what they go by."""
        if edges.replaces:
            return next((other for other in self._all() if _may_be_named(other, edges.replaces)), None)
        if not edges.by_version or not self._version:
            return None
        for other, version in self._lower():
            if edges.within_major and version.major != self._version.major:
                return None
            if share_a_channel(other, self._bundle):
                return other
        return None

    def skipped_by(self, edges: Edges) -> Bundle | None:
        """The highest bundle that the edges skip."""
        skipped: VersionRange | tuple[()] = ()
        with suppress(ValueError):  # OLM ignores a range that is malformed
            skipped = VersionRange(edges.skip_range)
        if not skipped and not edges.skips:
            return None
        return next((one for one, version in self._lower() if version in skipped or name_of(one) in edges.skips), None)

    def _lower(self) -> Iterator[tuple[Bundle, Version]]:
        for other in self._all():
            version = version_of(other) or version_in_name(other.directory)
            if version and self._version and version < self._version:
                yield other, version

    def _all(self) -> Iterator[Bundle]:
        for directory in self._directories:
            for other in sorted(self._bundles_in(directory), key=lambda one: version_of(one) or (), reverse=True):
                if name_of(other) != name_of(self._bundle) and is_same_operator(other, self._bundle):
                    yield other

    @cached_property
    def _directories(self) -> list[str]:
        """From the next lower version downwards, and then the others. A repository's top has no siblings."""
        own = self._bundle.directory
        if self._tree.exists(join(own, ".git")):
            return [own]
        others = [one for one in subdirectories(self._tree, parent_of(own)) if not is_same_path(one, own)]
        return [own, *sorted(others, key=self._rank, reverse=True)]

    def _rank(self, directory: str) -> tuple[bool, tuple[object, ...]]:
        version = version_in_name(directory)
        if version is None:
            version = max(filter(None, map(version_of, self._bundles_in(directory))), default=None)
        is_lower = version is not None and self._version is not None and version <= self._version
        return is_lower, version or ()


def _readable_bundles(tree: Tree, directory: str) -> list[Bundle]:
    """A bundle may lie beside other people's directories, as it does in /tmp."""
    with suppress(LintError):
        return bundles_in(tree, directory)
    return []


def _may_be_named(bundle: Bundle, name: str) -> bool:
    """A bundle that does not load is known only by its directory."""
    if name_of(bundle):
        return name_of(bundle) == name
    return name.endswith(tuple(prefix + os.path.basename(bundle.directory) for prefix in (".", ".v")))
