"""Keeps each family's findings on a payload, where they follow from the files, the release and our code alone."""

import os
import sys
from functools import cached_property

from payload_lint.engine.rule import Rule
from payload_lint.model.payload import Payload
from payload_lint.read.yaml.cache import Cache, DiskCache
from payload_lint.util.parallel import run_in_background
from payload_lint.util.store import key_of, stamp_of

_BUILT_IN = "payload_lint_rules"


class FindingsCache:
    """For one payload. The findings go in and come out as portable.py writes them."""

    def __init__(self, payload: Payload, cache: Cache) -> None:
        plain = payload.complete and not payload.solver.only and payload.previous is None and payload.overrides is None
        self._payload = payload
        self._cache = cache if plain and isinstance(cache, DiskCache) and _BUILT_IN in sys.modules else None

    def get(self, family: list[Rule]) -> bytes | None:
        if self._cache and self._cache.store.may_have_records and _is_ours(family):
            return self._cache.store.read(self._key(family))
        return None

    def put(self, entries: list[tuple[list[Rule], bytes]], size: int) -> None:
        """`size` is that of the payload's files."""
        if (cache := self._cache) and (ours := [entry for entry in entries if _is_ours(entry[0])]):
            run_in_background(lambda: cache.store.write((self._key(family), data) for family, data in ours), size)

    def _key(self, family: list[Rule]) -> str:
        return key_of(ascii([self._inputs, *(rule.name for rule in family)]).encode())

    @cached_property
    def _inputs(self) -> str:
        assert self._cache
        release, digest = self._payload.release, self._cache.digest
        files = [
            (f.path, f.name, f.component, f.in_repo, f.from_cvo, f.problem, digest(f.data)) for f in self._payload.files
        ]
        code = [stamp_of(sys.modules[name].__path__[0]) for name in ("payload_lint", _BUILT_IN)]
        libraries = [
            os.stat(path).st_mtime_ns for path in sys.path if path.endswith("-packages") and os.path.isdir(path)
        ]
        return key_of(
            ascii([release.name, release.major, release.outdated, release.declared, files, code, libraries]).encode()
        )


def _is_ours(family: list[Rule]) -> bool:
    return all(rule.check.__module__.startswith((f"{_BUILT_IN}.", "payload_lint.")) for rule in family)
