"""Why the API server refuses some CEL."""

from typing import Literal, NamedTuple

from payload_lint.model.manifest.field import Field

FaultKind = Literal[
    "expression", "unknown-function", "new-library", "entry", "old-self", "cost", "default", "unguarded"
]


class CelFault(NamedTuple):
    """`place` names what the expression is about, and `subject` tells it from others there."""

    kind: FaultKind
    at: Field
    message: str
    place: str = ""
    offset: int | None = None
    remedy: str = ""
    subject: str = ""
