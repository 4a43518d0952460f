"""Shares jobs between processes, if there is enough work to make that worth while."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # what is being done, how much of it is done, and of how much

_BYTES_PER_PROCESS = 1 << 20
_MOST_PROCESSES = 4
_inherited_jobs: list[Callable[[], Any]] = []  # in a worker. A fork inherits the jobs, so only results are pickled.


def run_jobs(jobs: Sequence[Callable[[], T]], input_bytes: int, activity: str, progress: Progress | None) -> list[T]:
    """Each job's result. If a worker dies, or none can be started, the remaining jobs are run in this process."""
    results: list[T] = []

    def collect(next_result: Callable[[], T]) -> None:
        if progress:
            progress(activity, len(results), len(jobs))
        results.append(next_result())

    processes = min(_useful_processes(input_bytes), len(jobs))
    if processes > 1:
        with suppress(BrokenExecutor, OSError, NotImplementedError):
            pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start_worker, (jobs,))
            try:
                with _signals_held_back():
                    futures = [pool.submit(_run_job, number) for number in range(len(jobs))]
                for future in futures:
                    collect(future.result)
            finally:
                pool.shutdown(cancel_futures=True)
    for job in jobs[len(results) :]:
        collect(job)
    return results


def _useful_processes(input_bytes: int) -> int:
    if not hasattr(os, "fork") or len(sys._current_frames()) > 1:  # forking is not safe beside other threads
        return 1
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cpus, _MOST_PROCESSES, input_bytes // _BYTES_PER_PROCESS)


@contextmanager
def _signals_held_back() -> Iterator[None]:
    """A Ctrl-C during a fork would be lost. The pool's threads keep the mask, so a worker's broken pipe is harmless."""
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(jobs: Sequence[Callable[[], Any]]) -> None:
    """A worker ends quietly on a signal, and never outlives the program."""
    _inherited_jobs[:] = jobs
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)


def _run_job(number: int) -> Any:
    return _inherited_jobs[number]()
