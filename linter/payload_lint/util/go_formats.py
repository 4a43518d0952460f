"""The formats of text that Kubernetes checks."""

import re
from collections.abc import Callable
from datetime import date
from ipaddress import ip_address

from payload_lint.util.go_regex import re2_matches
from payload_lint.util.go_urls import parse_request_uri

LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
SUBDOMAIN = rf"{LABEL}(?:\.{LABEL})*"
WORD = r"[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
QUALIFIED_NAME = f"(?:{SUBDOMAIN}/)?{WORD}"
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:.[0-9]+)?(?:z|[-+][0-9]{2}:[0-9]{2})"
_SHORT_TIME_UNIT = r"(?:[nu\u00b5\u03bcm]?s|[mhdw]|hr|wk)(?![a-z])"
_LONG_TIME_UNIT = "nano|micro|milli|sec|min|hour|day|week"
_BASE64 = "[A-Za-z0-9+/]"
_COLOUR_VALUE = r"\s*(?:[1-9]?[0-9]|1[0-9][0-9]|2[0-4][0-9]|25[0-5])\s*"
# A hostname with no dot may have a hyphen only as its second character. Any other ends in a label of letters.
_HOSTNAME = r"^(?:[C]-?[C]*|(?:[C](?:[C-]*[C])?\.)+\pL{2,})$".replace("C", r"0-9\pL\pS")
Check = Callable[[str], object]


def _matching(pattern: str, longest: int | None = None) -> Check:
    return lambda text: (longest is None or len(text) <= longest) and re.fullmatch(pattern, text)


def _as_prefix(check: Check) -> Check:
    """More will be added to it, so it may end in a hyphen."""
    return lambda text: check(text[:-2] + "a" if len(text) > 1 and text.endswith("-") else text)


def _is_address(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return "%" not in text


def _is_address_with_leading_zeros(text: str) -> bool:
    return _is_address(re.sub(r"(?<![0-9a-fA-F])0+(?=[0-9a-fA-F])", "", text))


def _is_cidr(text: str) -> bool:
    address, _, length = text.partition("/")
    longest = 128 if ":" in address else 32
    is_length = re.fullmatch("[0-9]{1,9}", length) and int(length) <= longest
    return bool(is_length) and _is_address_with_leading_zeros(address)


def _is_hostname(text: str) -> bool:
    data = text.encode(errors="replace")
    return len(data) <= 255 and max(map(len, data.split(b"."))) <= 63 and re2_matches(_HOSTNAME, text)


def _is_date(text: str) -> bool:
    try:
        date.fromisoformat(re.sub("^0000", "2000", text))  # Python has no year 0, which is a leap year as 2000 is
    except ValueError:
        return False
    return bool(re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", text))


def _is_date_and_time(text: str) -> bool:
    day, *times = text.lower().split("t")
    return _is_date(day) and bool(times and re.fullmatch(_TIME, times[0]))


def _uuid(version: str = "[0-9a-f]", variant: str = "[0-9a-f]") -> Check:
    digit = "[0-9a-f]"
    return _matching(f"(?i){digit}{{8}}-?{digit}{{4}}-?{version}{digit}{{3}}-?{variant}{digit}{{3}}-?{digit}{{12}}")


NAME_FORMATS: dict[str, Check] = {
    "dns1123Label": _matching(LABEL, 63),
    "dns1123Subdomain": _matching(SUBDOMAIN, 253),
    "dns1035Label": _matching(f"(?=[a-z]){LABEL}", 63),
    "qualifiedName": _matching(QUALIFIED_NAME, 253 + 64),
    "labelValue": _matching(f"(?:{WORD})?"),
}
NAME_FORMATS |= {f"{name}Prefix": _as_prefix(check) for name, check in NAME_FORMATS.items() if "dns" in name}

# These tables are by the name in a schema's `format`, less any hyphens. The server ignores a format that it lacks.
EXACT_FORMATS: dict[str, Check] = {
    "ipv4": lambda text: "." in text and _is_address_with_leading_zeros(text),
    "ipv6": lambda text: ":" in text and _is_address(text),
    "cidr": _is_cidr,
    "hostname": _is_hostname,
    "byte": _matching(f"(?=.)(?:{_BASE64}{{4}})*(?:{_BASE64}{{2}}==|{_BASE64}{{3}}=)?"),
    "date": _is_date,
    "datetime": _is_date_and_time,
    "uuid": _uuid(),
    "uuid3": _uuid("3"),
    "uuid4": _uuid("4", "[89ab]"),
    "uuid5": _uuid("5", "[89ab]"),
    "bsonobjectid": _matching("[0-9a-fA-F]{24}"),
    "hexcolor": _matching("#?(?:[0-9a-fA-F]{3}){1,2}"),
    "rgbcolor": _matching(rf"rgb\({_COLOUR_VALUE},{_COLOUR_VALUE},{_COLOUR_VALUE}\)"),
    "ssn": _matching("[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}"),
    "password": lambda text: True,
}
# These take some texts that the server, or some version of it, refuses.
_LENIENT_FORMATS: dict[str, Check] = {
    "uri": parse_request_uri,
    "mac": _matching(r"(?i)[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5,19}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2,9}|[0-9a-f]{12,40}"),
    "email": lambda text: "@" in text[1:-1],
    "duration": re.compile(rf"(?i)^[-+]?0\Z|[0-9]\.?\s*(?:{_SHORT_TIME_UNIT}|{_LONG_TIME_UNIT})").search,
    "creditcard": lambda text: 13 <= len(re.findall("[0-9]", text)) <= 16,
    "isbn": lambda text: len(re.sub(r"[\s-]", "", text)) in (10, 13),
    "isbn10": lambda text: len(re.sub(r"[\s-]", "", text)) == 10,
    "isbn13": lambda text: len(re.sub(r"[\s-]", "", text)) == 13,
}
TEXT_FORMATS = EXACT_FORMATS | _LENIENT_FORMATS
