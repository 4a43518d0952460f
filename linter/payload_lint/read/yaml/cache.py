"""Decoded files, kept by their content so that they need not be decoded again."""

import marshal
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property

import ruamel.yaml

from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import Decoded, DecodedDocument, Dialect, Problem
from payload_lint.util.parallel import run_in_background
from payload_lint.util.store import Store, digest_of, stamp_of
from payload_lint.version import __version__

_RUNS_KEPT = 16
_LEAST_INPUT = 256 << 10  # less is decoded in the time that it takes to open the store
_LEAST_BYTES = 1 << 10  # a smaller file is decoded faster than it is stored

CachedFile = tuple[bytes, Dialect, Decoded]


class Cache:
    """This one keeps nothing."""

    def get(self, data: bytes, dialect: Dialect) -> Decoded | None:
        return None

    def put(self, entries: Sequence[CachedFile]) -> None:
        """Keep what some files decode to."""

    def for_input(self, size: int) -> "Cache":
        """The cache that is worth using for so many bytes."""
        return self


class Preloaded(Cache):
    """Knows some files that have just been decoded, as most of them are the same in another release."""

    def __init__(self, files: Iterable[CachedFile], behind: Cache) -> None:
        self._known = {(data, dialect): decoded for data, dialect, decoded in files}
        self._behind = behind

    def get(self, data: bytes, dialect: Dialect) -> Decoded | None:
        return self._known.get((data, dialect)) or self._behind.get(data, dialect)

    def put(self, entries: Sequence[CachedFile]) -> None:
        self._behind.put(entries)

    def for_input(self, size: int) -> Cache:
        narrowed = copy(self)
        narrowed._behind = self._behind.for_input(size)
        return narrowed


class MemoryCache(Cache):
    """For a process that lints the same files again and again. It holds what its last few runs have used."""

    def __init__(self, behind: Cache) -> None:
        self._behind = behind
        self._run = 0
        self._entries: dict[tuple[bytes, Dialect], tuple[Decoded, int]] = {}

    def get(self, data: bytes, dialect: Dialect) -> Decoded:
        known = self._entries.get((data, dialect))
        found = known[0] if known else self._behind.get(data, dialect) or decode(data, dialect)
        self._entries[data, dialect] = found, self._run
        return found

    def end_run(self) -> None:
        self._run += 1
        self._entries = {key: entry for key, entry in self._entries.items() if self._run - entry[1] <= _RUNS_KEPT}


class DiskCache(Cache):
    """Keeps them in a store. marshal runs no code as it loads, and what a file repeats comes back as one object."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def get(self, data: bytes, dialect: Dialect) -> Decoded | None:
        if not self.store.may_have_records:
            return None
        key = self._key(data, dialect)
        content = key and self.store.read(key)
        if not content:
            return None
        documents, problems = marshal.loads(content)
        return Decoded(list(map(DecodedDocument._make, documents)), list(map(Problem._make, problems)))

    def put(self, entries: Sequence[CachedFile]) -> None:
        def records() -> Iterator[tuple[str, bytes]]:
            for data, dialect, (documents, problems) in entries:
                key = self._key(data, dialect)
                if key:
                    yield key, marshal.dumps([list(map(tuple, documents)), list(map(tuple, problems))])

        if any(len(data) >= _LEAST_BYTES for data, _, _ in entries):
            run_in_background(lambda: self.store.write(records()), sum(len(data) for data, _, _ in entries))

    def for_input(self, size: int) -> Cache:
        return self if size >= _LEAST_INPUT else NO_CACHE

    def _key(self, data: bytes, dialect: Dialect) -> str | None:
        if len(data) < _LEAST_BYTES:
            return None
        return digest_of(f"{self._decoder} {dialect} {digest_of(data)}".encode())

    @cached_property
    def _decoder(self) -> str:
        """Users pin commits between which the version does not change, so the decoder's own files count too."""
        code = stamp_of(os.path.dirname(os.path.dirname(__file__)))
        return ascii([__version__, sys.version, ruamel.yaml.__version__, code])


NO_CACHE = Cache()


def user_cache() -> Cache:
    """The cache under $XDG_CACHE_HOME, or ~/.cache."""
    homes = (os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache"))
    return next(
        (DiskCache(Store(os.path.join(home, "payload-lint"))) for home in homes if os.path.isabs(home)), NO_CACHE
    )
