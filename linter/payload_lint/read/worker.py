"""A forked process that decodes files."""

import contextlib
import os
import pickle
import signal

from payload_lint.read.source import SourceFile


class Worker:
    """A child that decodes some files. If it cannot start or dies, the parent does its share."""

    def __init__(self, files: list[SourceFile]) -> None:
        self._files = files
        self._pid = None
        reader, writer = os.pipe()
        self._results = os.fdopen(reader, "rb")
        with contextlib.suppress(OSError):
            self._pid = os.fork()
        if self._pid == 0:
            try:
                self._results.close()
                with os.fdopen(writer, "wb") as stream:
                    stream.write(pickle.dumps([file.decode(file.data) for file in files], pickle.HIGHEST_PROTOCOL))
            finally:
                os._exit(0)
        os.close(writer)

    def collect(self) -> None:
        try:
            results = pickle.loads(self._results.read())
        except (EOFError, pickle.UnpicklingError):
            results = [file.decode(file.data) for file in self._files]
        for file, decoded in zip(self._files, results, strict=True):
            file.decoded = decoded

    def stop(self) -> None:
        self._results.close()
        if self._pid:
            with contextlib.suppress(OSError):
                os.kill(self._pid, signal.SIGKILL)
                os.waitpid(self._pid, 0)
