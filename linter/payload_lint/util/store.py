"""A private directory of small records, bounded in size. Whatever goes wrong with one, it is merely absent."""

import os
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

MOST_BYTES = 256 << 20
_SHARDS = 16  # a directory for each first digit of a key, so that pruning need not list every record
_BLOCK = 4096  # the least that a file takes up on disk


class Store:
    """A record is a checksum and then its content, in a file that is named for its key, which is in hexadecimal."""

    def __init__(self, directory: str) -> None:
        self._directory = directory
        self._existed = os.path.exists(directory)

    @property
    def may_have_records(self) -> bool:
        """False on a first run, which on a CI machine is every run. No key need be worked out then."""
        return self._existed and self._is_usable

    @cached_property
    def _is_usable(self) -> bool:
        """A directory that is not ours alone cannot be trusted."""
        try:
            os.makedirs(self._directory, 0o700, exist_ok=True)
            status = os.stat(self._directory)
        except OSError:
            return False
        return not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o077)

    def read(self, key: str) -> bytes | None:
        with suppress(OSError):
            path = self._path(key)
            with open(path, "rb", buffering=0) as stream:
                checksum, content = stream.read(8), stream.readall()
            if checksum == _checksum(key, content):
                with suppress(OSError):
                    os.utime(path)
                return content
        return None

    def write(self, records: Iterable[tuple[str, bytes]]) -> None:
        """Add some records by key, and bring the store back within its size."""
        if not self._is_usable:
            return
        shards = set()
        for key, content in records:
            if key[0] not in shards:
                shards.add(key[0])
                with suppress(OSError):
                    os.mkdir(os.path.join(self._directory, key[0]), 0o700)
            self._write(key, content)
        for shard in shards:
            self._prune(shard)

    def _write(self, key: str, content: bytes) -> None:
        """Unlike a user's file, a record is not worth waiting for the disk: its checksum shows if it was torn."""
        path = self._path(key)
        scratch = f"{path}.{os.getpid()}.tmp"
        try:
            with open(os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as stream:
                stream.writelines([_checksum(key, content), content])
            os.replace(scratch, path)
        except BaseException as error:
            with suppress(OSError):
                os.unlink(scratch)
            if not isinstance(error, OSError):
                raise

    def _prune(self, shard: str) -> None:
        """Drop the least recently used. Another writer may rename or drop a record meanwhile."""
        entries = []
        with suppress(OSError):
            for entry in os.scandir(os.path.join(self._directory, shard)):
                with suppress(OSError):
                    entries.append((entry.stat(), entry.path))
        room = MOST_BYTES // _SHARDS
        for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
            room -= max(status.st_size, _BLOCK)
            if room < 0:
                with suppress(OSError):
                    os.unlink(path)

    def _path(self, key: str) -> str:
        return f"{self._directory}/{key[0]}/{key[1:]}"


def digest_of(content: bytes) -> str:
    """A key for some content. Every file gets one, and BLAKE3 is many times as fast as the hashes in hashlib."""
    from blake3 import blake3

    return blake3(content).hexdigest()


def stamp_of(directory: str) -> list[tuple[str, int, int]]:
    """The size and time of every file under a directory, but for bytecode."""
    stamps = []
    for entry in sorted(os.scandir(directory), key=lambda entry: entry.name):
        if entry.is_file():
            stamps.append((entry.name, entry.stat().st_size, entry.stat().st_mtime_ns))
        elif entry.is_dir() and entry.name != "__pycache__":
            stamps += stamp_of(entry.path)
    return stamps


def _checksum(key: str, content: bytes) -> bytes:
    """It covers the key, so that a record under another's name is absent too."""
    return b"%08x" % zlib.crc32(content, zlib.crc32(key.encode()))
