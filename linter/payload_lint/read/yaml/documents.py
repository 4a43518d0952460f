"""What reading a file yields, and the limits on it."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

# The largest real manifest has 1.5 MB, and the deepest has 40 levels.
MAX_BYTES = 32 << 20
MAX_DEPTH = 200
MAX_ALIAS_BYTES = 4 << 20

TOO_BIG = f"the file is larger than {MAX_BYTES >> 20} MB"
TOO_DEEP = f"nesting is deeper than {MAX_DEPTH} levels"
TOO_MANY_ALIASES = f"aliases expand to more than {MAX_ALIAS_BYTES >> 20} MB"

KeyPath = tuple[str | int, ...]


class Dialect(NamedTuple):
    """How a file is decoded. Releases differ in the first two.

    The CVO's own files are a Go `template`. One that renders differently for each profile is read once for each, with
    that `profile`. An `operand` may be a template too, and is then read once for each `variant`.
    """

    comments_separate: bool = True
    template_has_images: bool = True
    template: bool = False
    profile: str = ""
    operand: bool = False
    variant: int = 0

    @property
    def without_templates(self) -> "Dialect":
        """How the output of a template is decoded."""
        return Dialect(self.comments_separate)

    def may_render(self, data: bytes) -> bool:
        """Whether the content has anything that a template would replace."""
        if self.operand:
            return b"{{" in data or b"${" in data or b" <" in data
        return self.template and b"{{" in data


NEWEST = Dialect()

# "refused": the CVO or oc rejects the file. "bad-template": its Go template has an error.
# "lost": it loads, but an object is dropped. "unread": we could not read it, because of a limit or an I/O error.
# "unknown": we cannot tell what the CVO makes of it.
ProblemKind = Literal["refused", "bad-template", "lost", "unread", "unknown"]


class Problem(NamedTuple):
    """Something wrong with a file as a whole. Lines and columns count from 1."""

    kind: ProblemKind
    message: str
    line: int = 1
    column: int = 1


class Refusal(Exception):
    """Decoding cannot go on."""

    def __init__(self, message: str, line: int = 1, column: int = 1, kind: ProblemKind = "refused") -> None:
        super().__init__(message)
        self.problem = Problem(kind, message, line, column)


class DecodedDocument(NamedTuple):
    """One decoded value, the number of the chunk that it came from, and the keys that it repeats."""

    value: Any
    chunk: int
    repeated: tuple[KeyPath, ...] = ()


class Decoded(NamedTuple):
    """A file's documents, empty ones left out."""

    documents: list[DecodedDocument]
    problems: list[Problem]


def path_text(path: Iterable[str | int]) -> str:
    """A key path, as in `spec.ports[0].name`."""
    return "".join(f"[{step}]" if type(step) is int else f".{step}" for step in path).removeprefix(".")
