"""YAML parser events, from a parser that accepts what Go's accepts.

ruamel.yaml's C parser is a cousin of Go's and differs in three things: it rejects a colon in a plain flow scalar
and the escape \\', and it accepts the escape \\/. The pure parser, adjusted below, covers the first two and is the
fallback. The builder refuses the third.
"""

import re
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.scanner import Scanner, ScannerError

from payload_lint.read.yaml.documents import Refusal

try:
    from _ruamel_yaml import CParser
except ImportError:
    CParser = None

T = TypeVar("T")
NextEvent = Callable[[], Any]

_GO_ACCEPTS = ("found unexpected ':'", "found unknown escape character")
UNPRINTABLE = "[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]"
_BREAKS = "\r\n\x85\u2028\u2029"


def parse(text: str, consume: Callable[[NextEvent], T]) -> T:
    """Give `consume` the events of `text`. It may be called twice. Raises Refusal for bad YAML."""
    try:
        if CParser is not None:
            try:
                return consume(CParser(text).get_event)
            except MarkedYAMLError as error:
                if error.problem not in _GO_ACCEPTS:
                    raise
        yaml = YAML(typ="safe", pure=True)
        yaml.Scanner = _GoScanner
        return consume(yaml.parse(text).__next__)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise Refusal(f"invalid YAML: {error.problem}", mark.line + 1, mark.column + 1) from None
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:  # the pure parser lets these through
        bad = re.search(UNPRINTABLE, text)
        if bad:
            line, column = text.count("\n", 0, bad.start()) + 1, bad.start() - text.rfind("\n", 0, bad.start())
            raise Refusal(f"the control character U+{ord(bad[0]):04X} is not allowed", line, column) from None
        raise Refusal(f"invalid YAML: {str(error).partition(chr(10))[0]}") from None


def as_text(chunk: bytes) -> str:
    """Decode a chunk as the parser would, less its byte-order mark. Raises Refusal if it would not."""
    wide = chunk[:2] in (b"\xff\xfe", b"\xfe\xff")
    try:
        return chunk.decode("utf-16" if wide else "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        advice = "is UTF-16, which the decoder cuts mid-character" if wide else "is not valid UTF-8"
        raise Refusal(f"the file {advice}; save it as UTF-8", chunk.count(b"\n", 0, error.start) + 1) from None


class _GoScanner(Scanner):
    """The pure scanner, with Go's rules for tabs, anchors and escapes."""

    ESCAPE_REPLACEMENTS: ClassVar[dict[str, str]] = {**Scanner.ESCAPE_REPLACEMENTS, "'": "'"}  # type: ignore[misc]

    @property
    def scanner_processing_version(self) -> tuple[int, int]:
        return (1, 1)

    def scan_to_next_token(self) -> None:
        super().scan_to_next_token()
        while self.reader.peek() == "\t" and not self.allow_simple_key:
            self.reader.forward()
            super().scan_to_next_token()

    def scan_plain_spaces(self, indent: int, start_mark: Any) -> list[str]:
        blanks, breaks = "", []
        while (char := self.reader.peek()) in " \t" + _BREAKS:
            if char in _BREAKS:
                breaks.append(self.scan_line_break())
                self.allow_simple_key = True
                if self.reader.prefix(3) in ("---", "...") and self.reader.peek(3) in "\0 \t" + _BREAKS:
                    return []
                continue
            if char == "\t" and breaks and self.reader.column < indent:
                raise self._error("found a tab character that violates indentation")
            blanks += char
            self.reader.forward()
        if not breaks:
            return [blanks] if blanks else []
        if breaks[0] == "\n":
            return breaks[1:] or [" "]
        return breaks

    def scan_anchor(self, TokenClass: Any) -> Any:
        start = self.reader.get_mark()
        self.reader.forward()
        name = ""
        while ((char := self.reader.peek()).isascii() and char.isalnum()) or char in "-_":
            name += char
            self.reader.forward()
        if not name or char not in "\0 \t?:,]}%@`" + _BREAKS:
            raise self._error("did not find expected alphabetic or numeric character")
        return TokenClass(name, start, self.reader.get_mark())

    def scan_flow_scalar(self, style: str) -> Any:
        token = super().scan_flow_scalar(style)
        if any("\ud800" <= char <= "\udfff" for char in token.value):
            raise self._error("found invalid Unicode character escape code")
        return token

    def _error(self, problem: str) -> ScannerError:
        return ScannerError(None, None, problem, self.reader.get_mark())
