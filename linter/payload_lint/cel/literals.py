"""The arguments that the server checks as it compiles, if they are written out."""

from payload_lint.cel.functions.overload import Overload
from payload_lint.cel.functions.strings import CLAUSE
from payload_lint.cel.tree import Call, Collection, CompileError, Literal
from payload_lint.cel.types import Type
from payload_lint.cel.values import Failure, Undecided
from payload_lint.util.go_regex import re2_error
from payload_lint.util.wording import counted

_CONVERSIONS = ("bool", "bytes", "double", "duration", "int", "string", "timestamp", "uint")
# The types that each verb of format() takes, other than %s.
_TAKEN_BY_VERB = {
    "d": ("int", "uint"),
    "f": ("double", "string"),
    "e": ("double", "string"),
    "b": ("int", "uint", "bool"),
    "o": ("int", "uint"),
    "x": ("int", "uint", "string", "bytes"),
    "X": ("int", "uint", "string", "bytes"),
}


def check_literals(node: Call, overload: Overload, types: dict[int, Type]) -> None:
    """Raises CompileError."""
    match node.function, node.arguments:
        case "matches" | "find" | "findAll", [_, Literal(offset, str() as pattern), *_]:
            error = re2_error(pattern)
            if error:
                raise CompileError(f"the regular expression is not one of Go's: {error}", offset)
        case function, [Literal(offset, value)] if function in _CONVERSIONS:
            try:
                overload.run(value)
            except Failure as failure:
                raise CompileError(str(failure), offset) from None
            except Undecided:
                return
        case "format", [Literal(offset, str() as text), Collection() as values]:
            _check_format(text, offset, [types[id(value)] for value in values.values])


def _check_format(text: str, offset: int, value_types: list[Type]) -> None:
    verbs = [clause[1] for clause in CLAUSE.finditer(text) if clause[0] != "%%"]
    if len(verbs) != len(value_types):
        raise CompileError(
            f"the format has {counted(len(verbs), 'clause')} for {counted(len(value_types), 'value')}", offset
        )
    for verb, one in zip(verbs, value_types, strict=True):
        if verb != "s" and one.name not in (*_TAKEN_BY_VERB.get(verb, ()), "dyn", "unset"):
            raise CompileError(f'"%{verb}" cannot format a value of the type {one}', offset)
