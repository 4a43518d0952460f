"""What a YAML scalar becomes on its way through Go's YAML 1.1 decoder and into JSON."""

import base64
import math
import re
import struct

from payload_lint.util.wording import shortened

Scalar = str | int | float | bool | None

_WORDS: dict[str, Scalar] = {
    spelling: value
    for value, spellings in (
        (True, "y Y yes Yes YES true True TRUE on On ON"),
        (False, "n N no No NO false False FALSE off Off OFF"),
        (None, "~ null Null NULL "),  # the last is the empty scalar
        (math.nan, ".nan .NaN .NAN"),
        (math.inf, ".inf .Inf .INF +.inf +.Inf +.INF"),
        (-math.inf, "-.inf -.Inf -.INF"),
    )
    for spelling in spellings.split(" ")
}
_INTEGER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]+|0[bB][01]+|0[oO][0-7]+|(?P<octal>0[0-7]*)|[1-9][0-9]{0,19})")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_TAG = "tag:yaml.org,2002:"
_TAG_TYPES: dict[str, tuple[type, ...]] = {
    "int": (int,),
    "float": (int, float),
    "bool": (bool,),
    "null": (type(None),),
}


def resolve(text: str) -> Scalar:
    """The value of an unquoted scalar."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    digits = text if text[0] == "." else text.replace("_", "")
    match = _INTEGER.fullmatch(digits)
    if match:
        whole = int(digits, 8 if match["octal"] else 0)
        if -(2**63) <= whole < 2**64:
            return whole
    if _FLOAT.fullmatch(digits) and math.isfinite(float(digits)):
        return as_json_number(float(digits))
    return text


def as_json_number(number: float) -> int | float:
    """Go writes a whole float with no fraction, so it reads back as an integer."""
    return int(number) if number.is_integer() and abs(number) < 2**63 else number


def resolve_tagged(text: str, tag: str) -> Scalar:
    """The value of a scalar with an explicit tag. Raises ValueError if the two disagree."""
    name = tag.removeprefix(_TAG)
    if name == "binary":
        try:
            return base64.b64decode(text.replace("\n", "").replace("\r", ""), validate=True).decode(errors="replace")
        except ValueError:
            raise ValueError("a !!binary value is not base64") from None
    if name not in _TAG_TYPES:
        return text
    if type(value := resolve(text)) not in _TAG_TYPES[name]:
        raise ValueError(f'"{shortened(text)}" cannot be read as !!{name}')
    return value


def key_text(key: object) -> str:
    """A mapping key as JSON has it. Raises ValueError for one that JSON cannot have."""
    if isinstance(key, bool):
        return str(key).lower()
    if isinstance(key, str | int):
        return str(key)
    if isinstance(key, float):
        return _single_precision(key)
    if key is None:
        raise ValueError("a mapping key is null")
    raise ValueError("a mapping or list is used as a key; an unquoted {{ template }} reads like that")


def _single_precision(number: float) -> str:
    if math.isnan(number):
        return ".nan"
    if abs(number) > 3.4e38:
        return ".inf" if number > 0 else "-.inf"
    packed = struct.pack("f", number)
    texts = (f"{number:.{digits}g}" for digits in range(1, 10))
    return next((text for text in texts if struct.pack("f", float(text)) == packed), repr(number))
