"""Where files come from: the disk, or (in git.py) a commit."""

import os
import stat
from abc import ABC, abstractmethod
from fnmatch import fnmatchcase

from payload_lint.errors import LintError
from payload_lint.read.files.source import Overlay, SourceFile, read_source


class Tree(ABC):
    """A hierarchy of files to read."""

    @abstractmethod
    def is_directory(self, path: str) -> bool: ...

    @abstractmethod
    def is_file(self, path: str) -> bool:
        """True for a regular file, and a broken link, whose reading gives the reason. False for FIFOs and devices."""

    @abstractmethod
    def names(self, directory: str) -> list[str]:
        """The sorted names in a directory."""

    @abstractmethod
    def read(self, path: str) -> SourceFile: ...

    def files(self, directory: str) -> list[str]:
        """The paths of the files at the top of a directory."""
        return [path for name in self.names(directory) if self.is_file(path := join(directory, name))]

    def glob(self, base: str, pattern: str) -> list[str]:
        """The files and directories under `base` that a pattern names. A `*` does not cross a slash."""
        found = ["/" if pattern.startswith("/") else base]
        for step in pattern.split("/"):
            if any(char in step for char in "*?["):
                found = [
                    join(d, n) for d in found if self.is_directory(d) for n in self.names(d) if fnmatchcase(n, step)
                ]
            elif step:
                found = [join(directory, step) for directory in found]
        return [os.path.normpath(path) for path in found if self.is_file(path) or self.is_directory(path)]


class Disk(Tree):
    """The file system, as it will be once `overlay` is written."""

    def __init__(self, overlay: Overlay | None = None) -> None:
        self.overlay = overlay or {}

    def is_directory(self, path: str) -> bool:
        return os.path.isdir(path or ".")

    def is_file(self, path: str) -> bool:
        try:
            return stat.S_ISREG(os.stat(path).st_mode)
        except PermissionError:
            return True
        except (OSError, ValueError):
            return path in self.overlay or os.path.islink(path)

    def names(self, directory: str) -> list[str]:
        try:
            names = set(os.listdir(directory or "."))
        except OSError as error:
            raise LintError(f"{directory}: cannot list the directory: {error.strerror}") from None
        return sorted(
            names.union(name for path in self.overlay if path == join(directory, name := os.path.basename(path)))
        )

    def read(self, path: str) -> SourceFile:
        return read_source(path, self.overlay)


def join(directory: str, name: str) -> str:
    """Join paths, adding no leading `./`."""
    return name if directory in ("", ".") else os.path.join(directory, name)
