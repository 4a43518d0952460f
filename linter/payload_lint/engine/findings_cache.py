"""Keeps each family's findings on a payload, where they follow from the files, the release and our code alone."""

import os
import sys

from payload_lint.engine.rule import Rule
from payload_lint.model.payload import Payload
from payload_lint.read.yaml.cache import Cache, DiskCache
from payload_lint.util.store import key_of, stamp_of

_BUILT_IN = "payload_lint_rules"


class FindingsCache:
    """For one payload. The findings go in and come out as portable.py writes them."""

    def __init__(self, payload: Payload, cache: Cache) -> None:
        plain = payload.complete and not payload.solver.only and payload.previous is None and payload.overrides is None
        self._payload = payload
        self._cache = cache if plain and isinstance(cache, DiskCache) and _BUILT_IN in sys.modules else None
        self._inputs: bytes | None = None

    def get(self, family: list[Rule]) -> bytes | None:
        if self._cache and self._cache.store.may_have_records and _is_ours(family) and (inputs := self.inputs()):
            return self._cache.store.read(_key(family, inputs))
        return None

    def put(self, entries: list[tuple[list[Rule], bytes]], inputs: bytes | None) -> None:
        """`inputs` is what the method of that name gave, perhaps in another process."""
        if self._cache and inputs:
            self._cache.store.write((_key(family, inputs), data) for family, data in entries if _is_ours(family))

    def inputs(self) -> bytes | None:
        """A digest of all that the findings follow from; none if they cannot be kept."""
        if self._cache and not self._inputs:
            self._inputs = key_of(ascii(_inputs(self._payload, self._cache)).encode()).encode()
        return self._inputs


def _inputs(payload: Payload, cache: DiskCache) -> list[object]:
    release = payload.release
    files = [
        (f.path, f.name, f.component, f.in_repo, f.from_cvo, f.problem, cache.digest(f.data)) for f in payload.files
    ]
    code = [stamp_of(sys.modules[name].__path__[0]) for name in ("payload_lint", _BUILT_IN)]
    libraries = [os.stat(path).st_mtime_ns for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    return [release.name, release.major, release.outdated, release.declared, files, code, libraries]


def _key(family: list[Rule], inputs: bytes) -> str:
    return key_of(ascii([inputs, *(rule.name for rule in family)]).encode())


def _is_ours(family: list[Rule]) -> bool:
    return all(rule.check.__module__.startswith((f"{_BUILT_IN}.", "payload_lint.")) for rule in family)
