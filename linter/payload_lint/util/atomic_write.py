"""The one place where files are written."""

import contextlib
import os
import stat
from typing import BinaryIO

from payload_lint.errors import LintError


def write_file(path: str, data: bytes) -> None:
    """Replace a file all at once or not at all. A link stays a link, and a file keeps its mode.

    A stream, such as /dev/stdout, is written to, even where it leads to a regular file.
    """
    target = os.path.realpath(path)
    scratch = os.path.join(os.path.dirname(target), f".payload-lint-{os.getpid()}.tmp")
    try:
        existing = os.stat(path) if os.path.exists(path) else None
        stream = existing and _stream(path, existing)
        if stream:
            with stream:
                stream.write(data)
            return
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(scratch, "xb") as stream:
            if existing:
                with contextlib.suppress(OSError, AttributeError):
                    os.chown(scratch, existing.st_uid, existing.st_gid)
                os.chmod(scratch, stat.S_IMODE(existing.st_mode))
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(scratch, target)
    except OSError as error:
        raise LintError(f"{path}: cannot write the file: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
            os.unlink(scratch)


def _stream(path: str, status: os.stat_result) -> BinaryIO | None:
    directory, name = os.path.split(path)
    descriptors = [1, 2]
    if name.isdecimal() and os.path.realpath(directory) == os.path.realpath("/dev/fd"):
        descriptors.insert(0, int(name))
    for descriptor in descriptors:
        with contextlib.suppress(OSError):
            if os.path.samestat(status, os.fstat(descriptor)):
                return open(descriptor, "wb", closefd=False)
    if stat.S_ISREG(status.st_mode):
        return None
    return open(path, "wb")
