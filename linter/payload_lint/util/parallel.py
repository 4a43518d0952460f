"""Runs jobs in this process and in forked ones, from one queue. multiprocessing would cost more than it saves."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO, TypeVar

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is done, and of how much

MOST_JOBS = 256  # so that a job's number is one byte, and reading it from a pipe is atomic
_BYTES_PER_PROCESS = 1 << 20
_MOST_PROCESSES = 4
_PIPE_BYTES = 1 << 20  # with the usual 64 KB, the reader of large results mostly waits
_in_background: list[int] = []


def run_jobs(jobs: Sequence[Callable[[], T]], size: int, report: Callable[[int], object]) -> list[T]:
    """Each job's result, the same however many processes there are. `size` is the bytes of input behind the work.

    Results are plain data, and are pickled on their way back. A job whose result does not arrive, because a child
    died, is run again here.
    """
    results: dict[int, T] = {}
    processes = min(_processes(size), len(jobs))
    if processes > 1:
        results = _run_forked(jobs[:MOST_JOBS], processes, report)
    for number, job in enumerate(jobs):
        if number not in results:
            report(number)
            results[number] = job()
    return [results[number] for number in range(len(jobs))]


def run_in_background(chore: Callable[[], None], size: int) -> None:
    """Have a child do something that the run does not depend on, if it is large and there is a core for it."""
    try:
        child = os.fork() if _processes(size) > 1 else None
    except OSError:
        child = None
    if child is None:
        chore()
    elif child:
        _in_background.append(child)
    else:
        try:
            chore()
        finally:
            os._exit(0)


def wait_for_background() -> None:
    """Let no child outlive the program."""
    while _in_background:
        with contextlib.suppress(OSError):
            os.waitpid(_in_background.pop(), 0)


def _processes(size: int) -> int:
    if not hasattr(os, "fork") or len(sys._current_frames()) > 1:  # forking is not safe beside other threads
        return 1
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cpus, _MOST_PROCESSES, size // _BYTES_PER_PROCESS)


def _run_forked(jobs: Sequence[Callable[[], T]], processes: int, report: Callable[[int], object]) -> dict[int, T]:
    import pickle

    def take() -> Iterator[int]:
        while token := os.read(queue, 1):
            yield token[0]

    def serve() -> Iterator[bytes]:
        for number in take():
            with contextlib.suppress(Exception):
                yield pickle.dumps((number, jobs[number]()), pickle.HIGHEST_PROTOCOL)

    queue, filler = os.pipe()
    os.write(filler, bytes(range(len(jobs))))
    os.close(filler)
    results: dict[int, T] = {}
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(os.close, queue)
        streams = [_start(serve, cleanup) for _ in range(processes - 1)]
        for number in take():
            report(number)
            results[number] = jobs[number]()
        for stream in streams:
            with contextlib.suppress(Exception):  # the stream ends, cleanly or not
                while True:
                    results.update([pickle.load(stream)])
    return results


def _start(serve: Callable[[], Iterator[bytes]], cleanup: contextlib.ExitStack) -> BinaryIO:
    """A stream of what a new child serves. It is empty if no child can be started."""
    import fcntl

    reader, writer = os.pipe()
    with contextlib.suppress(AttributeError, OSError):  # only Linux lets a pipe grow
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    with contextlib.suppress(OSError):
        child = os.fork()
        if child:
            cleanup.callback(_stop, child)
        else:
            try:
                os.close(reader)
                with os.fdopen(writer, "wb") as stream:
                    stream.writelines(list(serve()))  # all at the end, as nobody reads the pipe until then
            finally:
                os._exit(0)
    os.close(writer)
    return cleanup.enter_context(os.fdopen(reader, "rb"))


def _stop(child: int) -> None:
    import signal

    with contextlib.suppress(OSError):
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
