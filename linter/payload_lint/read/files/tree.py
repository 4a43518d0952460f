"""Where files come from: the disk, a commit (in git.py), or either of these under text that is not yet saved."""

import io
import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Mapping

from payload_lint.errors import LintError
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.documents import MAX_BYTES, TOO_BIG, Problem


class Tree(ABC):
    """A hierarchy of files to read."""

    @abstractmethod
    def is_directory(self, path: str) -> bool: ...

    @abstractmethod
    def is_file(self, path: str) -> bool:
        """True for a regular file, and for a broken link, since reading it gives the reason. False for a FIFO."""

    @abstractmethod
    def is_link(self, path: str) -> bool: ...

    @abstractmethod
    def names(self, directory: str) -> list[str]:
        """The sorted names in a directory."""

    @abstractmethod
    def read(self, path: str) -> SourceFile:
        """The file, not yet decoded. A failure to read it becomes its `problem`."""

    def real_path(self, path: str) -> str:
        """One name for a file or a directory, by whichever links it is reached."""
        return os.path.realpath(path)

    def exists(self, path: str) -> bool:
        return self.is_file(path) or self.is_directory(path)

    def files(self, directory: str) -> list[str]:
        """The paths of the files at the top of a directory."""
        return [path for name in self.names(directory) if self.is_file(path := join(directory, name))]


class Disk(Tree):
    """The file system."""

    def is_directory(self, path: str) -> bool:
        return os.path.isdir(path or ".")

    def is_file(self, path: str) -> bool:
        try:
            return stat.S_ISREG(os.stat(path).st_mode)
        except PermissionError:
            return True
        except (OSError, ValueError):
            return os.path.islink(path)

    def is_link(self, path: str) -> bool:
        return os.path.islink(path)

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def names(self, directory: str) -> list[str]:
        try:
            return sorted(os.listdir(directory or "."))
        except OSError as error:
            raise LintError(f"{directory}: cannot list the directory: {error.strerror}") from None

    def read(self, path: str) -> SourceFile:
        try:
            with open(path, "rb", buffering=0) as stream:
                size = os.fstat(stream.fileno()).st_size
                if size > MAX_BYTES:
                    return unreadable(path, TOO_BIG)
                data = stream.readall() if size else io.BufferedReader(stream).read(MAX_BYTES + 1)  # a pipe has no size
        except OSError as error:
            cause = error.strerror
            if os.path.islink(path) and not os.path.exists(path):
                cause = f'it links to "{os.readlink(path)}", which does not exist'
            return unreadable(path, f"cannot read the file: {cause}")
        return _bounded(path, data)


class Unsaved(Tree):
    """Another tree as it will be once some contents are saved. However a path is spelt, it finds its contents."""

    def __init__(self, saved: Tree, contents: Mapping[str, bytes]) -> None:
        self._saved = saved
        self._contents = {os.path.realpath(path): data for path, data in contents.items()}
        self._entries: dict[str, set[str]] = {}
        for path in self._contents:
            while (parent := os.path.dirname(path)) != path:
                self._entries.setdefault(parent, set()).add(os.path.basename(path))
                path = parent

    def is_directory(self, path: str) -> bool:
        return self._saved.is_directory(path) or os.path.realpath(path) in self._entries

    def is_file(self, path: str) -> bool:
        return self._saved.is_file(path) or os.path.realpath(path) in self._contents

    def is_link(self, path: str) -> bool:
        return self._saved.is_link(path)

    def real_path(self, path: str) -> str:
        return self._saved.real_path(path)

    def exists(self, path: str) -> bool:
        return self._saved.exists(path) or super().exists(path)

    def names(self, directory: str) -> list[str]:
        saved = self._saved.names(directory) if self._saved.is_directory(directory) else []
        return sorted({*saved, *self._entries.get(os.path.realpath(directory), ())})

    def read(self, path: str) -> SourceFile:
        data = self._contents.get(os.path.realpath(path))
        return self._saved.read(path) if data is None else _bounded(path, data)


DISK = Disk()


def unreadable(path: str, reason: str) -> SourceFile:
    return SourceFile(path, problem=Problem("unread", reason))


def _bounded(path: str, data: bytes) -> SourceFile:
    return SourceFile(path, data) if len(data) <= MAX_BYTES else unreadable(path, TOO_BIG)


def join(directory: str, name: str) -> str:
    """Join paths, adding no leading `./`."""
    return name if directory in ("", ".") else os.path.join(directory, name)
