"""Decodes many files: from the cache where it has them, and otherwise in batches that processes share."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain

from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.cache import NO_CACHE, Cache
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import Decoded, Dialect
from payload_lint.read.yaml.repeats import Repeats
from payload_lint.util.grouping import grouped
from payload_lint.util.parallel import Progress, run_jobs

_LARGE_BYTES = 4 << 10
_LARGE_BATCHES, _SMALL_BATCHES = 4, 48


def decode_all(
    files: Sequence[SourceFile], dialect: Dialect, progress: Progress | None = None, cache: Cache = NO_CACHE
) -> list[SourceFile]:
    """The same files in the same order, with those decoded that the CVO or oc reads."""
    wanted = (f for f in files if f.is_read and not f.problem)
    dialects = {
        file: dialect._replace(template=file.origin.is_cvos_own, operand=file.origin.is_operand) for file in wanted
    }
    cache = cache.for_input(_size(list(dialects)))
    decoded = {file: found for file in dialects if (found := cache.get(file.data, dialects[file]))}
    missing = [file for file in dialects if file not in decoded]
    # Neighbouring CRDs repeat each other, so large files go in a few long runs. Small ones then even out the load.
    batches = [
        *_runs([file for file in missing if len(file.data) >= _LARGE_BYTES], _LARGE_BATCHES),
        *_runs([file for file in missing if len(file.data) < _LARGE_BYTES], _SMALL_BATCHES),
    ]
    jobs = [partial(_decode_batch, [(file.data, dialects[file]) for file in batch]) for batch in batches]
    results = run_jobs(jobs, _size(missing), lambda done: progress and progress("reading", done, len(jobs)))
    decoded.update(zip(chain(*batches), chain(*results), strict=True))
    cache.put([(file.data, dialects[file], decoded[file]) for file in missing])
    return [file.replace(dialect=dialects[file], decoded=decoded[file]) if file in decoded else file for file in files]


def _runs(files: list[SourceFile], most: int) -> list[list[SourceFile]]:
    """The files in runs of about the same size, the largest first."""
    share = _size(files) // most + 1
    ends = dict(zip(files, accumulate(len(file.data) for file in files), strict=True))
    return sorted(grouped(files, lambda file: ends[file] // share).values(), key=_size, reverse=True)


def _size(files: list[SourceFile]) -> int:
    return sum(len(file.data) for file in files)


def _decode_batch(contents: list[tuple[bytes, Dialect]]) -> list[Decoded]:
    repeats = Repeats(data for data, _ in contents)
    return [decode(data, dialect, repeats) for data, dialect in contents]
