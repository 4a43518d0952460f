"""Keeps the findings on a payload, where they follow from its files, its release and our own code alone.

An entry is gzipped JSON, so a damaged one fails its checksum. Whatever goes wrong with an entry, it is merely absent.
"""

import gzip
import json
import os
import sys
import zlib
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from payload_lint.engine.rule import Rule
from payload_lint.engine.running.registry import BUILT_IN, built_in_rules
from payload_lint.errors import LintError
from payload_lint.model.payload import Payload
from payload_lint.util.atomic_write import write_file

MOST_ENTRIES = 32
_OUR_PACKAGES = ("payload_lint", BUILT_IN)


class FindingsCache:
    """The one entry for some rules on a payload. It holds nothing if that cannot be cached, or is not `wanted`."""

    def __init__(self, payload: Payload, rules: list[Rule], wanted: bool) -> None:
        self._path: Path | None = None
        if wanted and _follows_from_files(payload) and all(rule in built_in_rules() for rule in rules):
            directory = _private_directory()
            if directory:
                self._path = directory / f"{_key(payload, rules)}.json.gz"

    def read(self) -> list[Any] | None:
        if self._path:
            with suppress(OSError, EOFError, zlib.error, ValueError):
                name, content = json.loads(gzip.decompress(self._path.read_bytes()))
                if name == self._path.name:
                    self._path.touch()
                    return list(content)
        return None

    def write(self, content: list[Any]) -> None:
        if self._path:
            with suppress(OSError, LintError):
                write_file(str(self._path), gzip.compress(json.dumps([self._path.name, content]).encode()))
                _keep_only_newest_entries(self._path.parent)


def _follows_from_files(payload: Payload) -> bool:
    has_other_inputs = payload.solver.only or payload.cvo.starts or payload.cvo.overrides is not None
    return payload.is_full_payload and not has_other_inputs and not payload.component.listed_as


def _private_directory() -> Path | None:
    """Under $XDG_CACHE_HOME, or else ~/.cache. A directory that is not ours alone cannot be trusted."""
    home = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(home):
        home = os.path.expanduser("~/.cache")
    if not os.path.isabs(home):
        return None
    directory = Path(home, "payload-lint")
    try:
        directory.mkdir(0o700, parents=True, exist_ok=True)
        status = directory.stat()
    except OSError:
        return None
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        return None
    return directory


def _key(payload: Payload, rules: list[Rule]) -> str:
    release = payload.release
    inputs = [
        (release.version, release.major, release.outdated, release.declared),
        [rule.name for rule in rules],
        [(f.path, f.name, f.component, f.origin, f.problem, sha256(f.data).hexdigest()) for f in payload.files],
        _state_of_code(),
    ]
    return sha256(ascii(inputs).encode()).hexdigest()


def _state_of_code() -> list[object]:
    """Users pin commits between which the version does not change, so the sizes and times of our files count."""
    paths = [Path(path) for path in sys.path if path.endswith("-packages")]  # these change if a library does
    for package in _OUR_PACKAGES:
        paths += Path(sys.modules[package].__path__[0]).rglob("*.*")
    statuses = [path.stat() for path in sorted(paths) if path.suffix != ".pyc" and path.exists()]
    return [sys.version, *((status.st_size, status.st_mtime_ns) for status in statuses)]


def _keep_only_newest_entries(directory: Path) -> None:
    entries = sorted(directory.glob("*.json.gz"), key=lambda path: path.stat().st_mtime_ns, reverse=True)
    newest = set(entries[:MOST_ENTRIES])
    for path in directory.rglob("*"):
        if path.is_file() and path not in newest:
            path.unlink()
