"""The formats of text that Kubernetes checks. Where Go's parsers are hard to follow, these take more than they do."""

import re
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address
from urllib.parse import urlsplit

LABEL = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
SUBDOMAIN = rf"{LABEL}(?:\.{LABEL})*"
WORD = r"[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
QUALIFIED_NAME = f"(?:{SUBDOMAIN}/)?{WORD}"
_DATE = r"[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])"
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:.[0-9]+)?(?:[Zz]|[-+][0-9]{2}:[0-9]{2})"
_UUID = r"(?i)[0-9a-f]{8}-?(?:[0-9a-f]{4}-?){3}[0-9a-f]{12}"
Check = Callable[[str], object]


def _matching(pattern: str, longest: int | None = None) -> Check:
    return lambda text: (longest is None or len(text) <= longest) and re.fullmatch(pattern, text)


def _as_prefix(check: Check) -> Check:
    """More will be added to it, so it may end in a hyphen."""
    return lambda text: check(text[:-2] + "a" if len(text) > 1 and text.endswith("-") else text)


def _is_address(separator: str, text: str) -> bool:
    """Leading zeros are forgiven."""
    try:
        ip_address(re.sub(r"(?<![0-9a-fA-F])0+(?=[0-9])", "", text))
    except ValueError:
        return False
    return separator in text and "%" not in text


def _is_cidr(text: str) -> bool:
    address, _, length = text.partition("/")
    longest = 128 if ":" in address else 32
    return _is_address("", address) and bool(re.fullmatch("[0-9]{1,9}", length)) and int(length) <= longest


def _is_uri(text: str) -> bool:
    """An absolute URL or an absolute path, with a host and a port that can be made out."""
    try:
        host = urlsplit(text).netloc.rpartition("@")[2]
    except ValueError:
        return False
    is_absolute = text == "*" or re.match(r"/|[A-Za-z][-+.A-Za-z0-9]*:", text)
    is_host = text.startswith("/") or re.fullmatch(r"(?:\[.*\]|[^ :]*|\S*(?=:))(?::[0-9]*)?", host)
    return bool(is_absolute and is_host) and not re.search(r"[\0-\x1f\x7f]", text)


NAME_FORMATS: dict[str, Check] = {
    "dns1123Label": _matching(LABEL, 63),
    "dns1123Subdomain": _matching(SUBDOMAIN, 253),
    "dns1035Label": _matching(f"(?=[a-z]){LABEL}", 63),
    "qualifiedName": _matching(QUALIFIED_NAME, 253 + 64),
    "labelValue": _matching(f"(?:{WORD})?"),
}
NAME_FORMATS |= {f"{name}Prefix": _as_prefix(check) for name, check in NAME_FORMATS.items() if "dns" in name}

# By the name in a schema's `format`, less any hyphens. The server ignores a format that it does not know.
TEXT_FORMATS: dict[str, Check] = {
    "ipv4": partial(_is_address, "."),
    "ipv6": partial(_is_address, ":"),
    "cidr": _is_cidr,
    "mac": _matching(r"(?i)[0-9a-f]{2}(?:[:-][0-9a-f]{2}){5,19}|[0-9a-f]{4}(?:\.[0-9a-f]{4}){2,9}|[0-9a-f]{12,40}"),
    "uri": _is_uri,
    "email": _matching(r"(?s).+@.+"),
    "hostname": _matching(r"[^\s_/:@,*]+", 255),
    "byte": _matching(r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?"),
    "date": _matching(_DATE),
    "datetime": _matching(f"{_DATE}[Tt]{_TIME}"),
    "duration": _matching(r"(?s)[-+]?0|.*[0-9]\.?\s*[A-Za-z\u00b5\u03bc].*"),
    **dict.fromkeys(("uuid", "uuid3", "uuid4", "uuid5"), _matching(_UUID)),
}
