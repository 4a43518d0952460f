"""Cuts a file into chunks where the CVO does: at `---` lines, or between JSON values."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.read.yaml.documents import TOO_DEEP, Refusal
from payload_lint.util.wording import shortened

_BLANKS = re.compile(r"[ \t\r\n]*")
_REST_OF_LINE = re.compile(rb"[ \t\r]*\n?")
_SNIFFED_BYTES = 1024  # the decoder looks this far for an opening brace


class Chunk(NamedTuple):
    """A byte range that is parsed alone. `line` is the number of its first line."""

    start: int
    end: int
    line: int
    json: bool = False
    json_error: Refusal | None = None  # why this part of the file, which opened as JSON, is read as YAML


def split(data: bytes, comments_separate: bool) -> Iterator[Chunk]:
    """The chunks in order. Raises Refusal on reaching a point that the decoder cannot pass."""
    if not data[:_SNIFFED_BYTES].lstrip().startswith(b"{"):
        yield from _yaml_chunks(data, 0, comments_separate)
        return
    done = count = 0
    try:
        for chunk in _json_chunks(data):
            done, count = chunk.end, count + 1
            yield chunk
    except Refusal as error:
        if count > 1 or error.problem.kind == "unread":  # after two values, the decoder is sure that this is JSON
            raise
        rest = _REST_OF_LINE.match(data, done)
        for number, chunk in enumerate(_yaml_chunks(data, rest.end() if rest else done, comments_separate)):
            yield chunk._replace(json_error=None if count or number else error)


def _yaml_chunks(data: bytes, start: int, comments_separate: bool) -> Iterator[Chunk]:
    line = data.count(b"\n", 0, start) + 1
    for begin, end in _dashed_lines(data, start):
        rest = data[begin + 3 : end].decode(errors="replace").strip()
        if rest and not comments_separate:
            continue
        at = line + data.count(b"\n", start, begin)
        if rest and not rest.startswith("#"):
            raise Refusal(f'text follows the document separator: "---{shortened(rest, 40)}"', at)
        if begin > start:  # a separator with nothing before it stays in the chunk, where YAML gets to see it
            yield Chunk(start, begin, line)
            start, line = end, at + 1
    if start < len(data):
        yield Chunk(start, len(data), line)


def _dashed_lines(data: bytes, start: int) -> Iterator[tuple[int, int]]:
    """Where each line that opens with `---` starts and ends."""
    while start < len(data):
        if data.startswith(b"---", start):
            end = data.find(b"\n", start) + 1 or len(data)
            yield start, end
            start = end
        else:
            start = data.find(b"\n---", start) + 1 or len(data)


def _json_chunks(data: bytes) -> Iterator[Chunk]:
    text = data.decode(errors="surrogateescape")
    decoder = json.JSONDecoder(parse_constant=_no_constant, parse_int=str)
    index = start = 0
    line = 1
    while blanks := _BLANKS.match(text, index):
        if blanks.end() == len(text):
            return
        start, line = start + len(blanks[0]), line + blanks[0].count("\n")
        try:
            _, index = decoder.raw_decode(text, blanks.end())
        except json.JSONDecodeError as error:
            raise Refusal(f"invalid JSON: {error.msg}", error.lineno, error.colno) from None
        except RecursionError:
            raise Refusal(TOO_DEEP, line, kind="unread") from None
        value = text[blanks.end() : index].encode(errors="surrogateescape")
        yield Chunk(start, start + len(value), line, json=True)
        start, line = start + len(value), line + value.count(b"\n")


def _no_constant(word: str) -> None:
    raise Refusal(f"invalid JSON: {word} is not a number")
