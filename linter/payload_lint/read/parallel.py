"""Decodes many files, sharing the work with forked processes when there is enough of it."""

import os
import sys
from collections.abc import Callable, Sequence

from payload_lint.read.source import SourceFile

Progress = Callable[[str, int, int], None]  # what is being done, how much of it is done, and of how much

_BYTES_PER_PROCESS = 1 << 20
_MOST_PROCESSES = 4
_FILE_COST = 1500  # setting up the parser costs about as much as parsing this many bytes


def decode_all(files: Sequence[SourceFile], progress: Progress | None = None) -> None:
    """Fill in each file's `decoded`. The result does not depend on the number of processes."""
    readable = [file for file in files if not file.decoded.problems]
    mine, *others = _shares(readable, _processes(sum(len(file.data) for file in readable)))
    workers = []
    if others:
        from payload_lint.read.worker import Worker

        workers = [Worker(share) for share in others]
    try:
        for done, file in enumerate(mine):
            file.decoded = file.decode(file.data)
            if progress:
                progress("reading", done + 1, len(mine))
        for worker in workers:
            worker.collect()
    finally:
        for worker in workers:
            worker.stop()


def _processes(size: int) -> int:
    threading = sys.modules.get("threading")
    if not hasattr(os, "fork") or (threading and threading.active_count() > 1):
        return 1
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cpus, _MOST_PROCESSES, size // _BYTES_PER_PROCESS))


def _shares(files: list[SourceFile], count: int) -> list[list[SourceFile]]:
    """Deal out the files by cost, which follows lines more closely than bytes."""
    shares: list[list[SourceFile]] = [[] for _ in range(count)]
    loads = [0] * count
    for file in sorted(files, key=lambda file: -len(file.data)):
        lightest = loads.index(min(loads))
        shares[lightest].append(file)
        loads[lightest] += _FILE_COST + len(file.data) // 4 + 40 * file.data.count(b"\n")
    return shares
