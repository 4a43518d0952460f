"""Decodes many files, in batches that processes share."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain

from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.decoded_files import DecodedFiles
from payload_lint.read.yaml.documents import Decoded, Dialect
from payload_lint.read.yaml.repeats import Repeats
from payload_lint.util.grouping import grouped
from payload_lint.util.parallel import Progress, run_jobs

_LARGE_BYTES = 4 << 10
_LARGE_BATCHES, _SMALL_BATCHES = 4, 48


def decode_all(
    files: Sequence[SourceFile], dialect: Dialect, memory: DecodedFiles, progress: Progress | None = None
) -> list[SourceFile]:
    """The same files in the same order. Each one that the CVO, oc or an operator reads is decoded."""
    dialects = {}
    for file in files:
        if file.is_read and not file.problem:
            dialects[file] = dialect._replace(template=file.origin.is_cvos_own, operand=file.origin.is_operand)
    missing = [file for file in dialects if memory.get(file.data, dialects[file]) is None]
    # Neighbouring CRDs repeat each other, so large files go in a few long batches. Small ones then even out the load.
    batches = [
        *_batches([file for file in missing if len(file.data) >= _LARGE_BYTES], _LARGE_BATCHES),
        *_batches([file for file in missing if len(file.data) < _LARGE_BYTES], _SMALL_BATCHES),
    ]
    jobs = [partial(_decode_batch, [(file.data, dialects[file]) for file in batch]) for batch in batches]
    results = run_jobs(jobs, _size(missing), "reading", progress)
    for file, decoded in zip(chain(*batches), chain(*results), strict=True):
        memory.put(file.data, dialects[file], decoded)

    def with_content(file: SourceFile) -> SourceFile:
        if file not in dialects:
            return file
        return file.replace(dialect=dialects[file], decoded=memory.get(file.data, dialects[file]))

    return [with_content(file) for file in files]


def _batches(files: list[SourceFile], most: int) -> list[list[SourceFile]]:
    """Batches of neighbouring files, of about the same size, the largest first."""
    share = _size(files) // most + 1
    ends = dict(zip(files, accumulate(len(file.data) for file in files), strict=True))
    return sorted(grouped(files, lambda file: ends[file] // share).values(), key=_size, reverse=True)


def _size(files: list[SourceFile]) -> int:
    return sum(len(file.data) for file in files)


def _decode_batch(contents: list[tuple[bytes, Dialect]]) -> list[Decoded]:
    repeats = Repeats(data for data, _ in contents)
    return [decode(data, dialect, repeats) for data, dialect in contents]
