"""Keeps each family's findings on a payload, where they follow from the files, the release and our code alone."""

import os
import sys

from payload_lint.engine.rule import Rule
from payload_lint.engine.running.registry import BUILT_IN
from payload_lint.model.payload import Payload
from payload_lint.read.yaml.cache import Cache, DiskCache
from payload_lint.util.store import digest_of, stamp_of


class FindingsCache:
    """For one payload. A family goes by its number, and its findings are as portable.py writes them."""

    def __init__(self, payload: Payload, families: list[list[Rule]], cache: Cache) -> None:
        self._payload = payload
        self._families = families
        self._cache: DiskCache | None = None
        if isinstance(cache, DiskCache) and _follows_from_files(payload) and BUILT_IN in sys.modules:
            self._cache = cache
        self._keys: dict[int, str] = {}

    def keys(self) -> dict[int, str]:
        """The key of each family whose findings can be kept. This hashes every file."""
        if self._cache and not self._keys:
            inputs = digest_of(ascii(_inputs(self._payload)).encode())
            self._keys = {
                number: digest_of(ascii([inputs, *(rule.name for rule in family)]).encode())
                for number, family in enumerate(self._families)
                if _is_ours(family)
            }
        return self._keys

    def get(self, number: int) -> bytes | None:
        if self._cache and self._cache.store.may_have_records and number in self.keys():
            return self._cache.store.read(self._keys[number])
        return None

    def put(self, contents: dict[int, bytes], keys: dict[int, str]) -> None:
        """`keys` are what the method of that name gave, perhaps in another process."""
        if self._cache:
            self._cache.store.write((keys[number], content) for number, content in contents.items() if number in keys)


def _inputs(payload: Payload) -> list[object]:
    release = payload.release
    files = [(f.path, f.name, f.component, f.origin, f.problem, digest_of(f.data)) for f in payload.files]
    code = [stamp_of(sys.modules[name].__path__[0]) for name in ("payload_lint", BUILT_IN)]
    libraries = [os.stat(path).st_mtime_ns for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    return [release.name, release.major, release.outdated, release.declared, files, code, libraries]


def _is_ours(family: list[Rule]) -> bool:
    return all(rule.check.__module__.startswith((f"{BUILT_IN}.", "payload_lint.")) for rule in family)


def _follows_from_files(payload: Payload) -> bool:
    has_other_inputs = payload.solver.only or payload.cvo.starts or payload.cvo.overrides is not None
    return payload.is_full_payload and not has_other_inputs
