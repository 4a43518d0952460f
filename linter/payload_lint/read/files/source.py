"""A file of manifests, and how it is read from disk."""

import io
import os
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.documents import MAX_BYTES, TOO_BIG, Decoded, Problem, Refusal
from payload_lint.util.parallel import MOST_JOBS, Progress, run_jobs

EXTENSIONS = (".yaml", ".yml", ".json")
IMAGE_REFERENCES = "image-references"
RELEASE_METADATA = "release-metadata"

# Contents to use in place of what is on disk, by path: the fixes that are not yet written.
Overlay = Mapping[str, bytes]


class Dialect(NamedTuple):
    """The ways in which releases differ in reading a file."""

    comments_separate: bool = True
    template_has_images: bool = True


class SourceFile:
    """One file: where it is, what it ships as, and what it decodes to.

    `path` is as the user would write it, and `name` is the file's name in a payload. `in_repo` is true for a
    component's file, which oc has yet to process, and `from_cvo` for one of the CVO's own, which is a Go template.
    `ref` is set if it was read from git and not from the work tree.
    """

    def __init__(self, path: str, data: bytes = b"", problem: Problem | None = None) -> None:
        self.path = path
        self.name = os.path.basename(path)
        self.data = data
        self.ref: str | None = None
        self.component = ""
        self.in_repo = False
        self.from_cvo = False
        self.dialect = Dialect()
        self.decoded = Decoded([], [problem] if problem else [])

    @property
    def loaded(self) -> bool:
        """Whether the CVO reads a file of this name."""
        return self.name.endswith(EXTENSIONS)

    def decode(self, data: bytes) -> Decoded:
        """What `data` would decode to as the content of this file."""
        if self.from_cvo and b"{{" in data:
            from payload_lint.read.yaml.template import render

            try:
                data = render(data, self.dialect.template_has_images).output
            except Refusal as refusal:
                return Decoded([], [refusal.problem])
        return decode(data, self.dialect.comments_separate)


def decode_all(files: Sequence[SourceFile], progress: Progress | None = None) -> None:
    """Fill in the `decoded` of each file that could be read."""
    largest_first = sorted((file for file in files if not file.decoded.problems), key=lambda file: -len(file.data))
    batches = [largest_first[start::MOST_JOBS] for start in range(min(MOST_JOBS, len(largest_first)))]
    jobs = [partial(_decode_batch, batch) for batch in batches]
    size = sum(len(file.data) for file in files)
    results = run_jobs(jobs, size, lambda done: progress and progress("reading", done, len(jobs)))
    for file, decoded in zip(chain(*batches), chain(*results), strict=True):
        file.decoded = decoded


def _decode_batch(files: list[SourceFile]) -> list[Decoded]:
    return [file.decode(file.data) for file in files]


def read_bytes(path: str) -> bytes:
    """Read a file of bounded size. Raises Refusal if that cannot be done."""
    try:
        with open(path, "rb", buffering=0) as stream:
            if (size := os.fstat(stream.fileno()).st_size) > MAX_BYTES:
                raise Refusal(TOO_BIG, kind="unread")
            data = stream.readall() if size else io.BufferedReader(stream).read(MAX_BYTES + 1)  # a pipe has no size
    except OSError as error:
        dangling = os.path.islink(path) and not os.path.exists(path)
        cause = f'it links to "{os.readlink(path)}", which does not exist' if dangling else error.strerror
        raise Refusal(f"cannot read the file: {cause}", kind="unread") from None
    if len(data) > MAX_BYTES:
        raise Refusal(TOO_BIG, kind="unread")
    return data


def read_source(path: str, overlay: Overlay) -> SourceFile:
    """Read a file, without decoding it. A failure becomes the file's problem."""
    try:
        return SourceFile(path, overlay[path] if path in overlay else read_bytes(path))
    except Refusal as refusal:
        return SourceFile(path, problem=refusal.problem)
