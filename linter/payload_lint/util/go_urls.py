"""URLs as Go's net/url reads them. Python's urlsplit takes much that Go refuses, and refuses some that Go takes."""

import re
from ipaddress import IPv6Address
from typing import NamedTuple
from urllib.parse import parse_qs, quote, unquote, unquote_to_bytes

_PARTS = re.compile(r"(?:([A-Za-z][-+.A-Za-z0-9]*):)?([^?]*)(\?.*)?")
_CONTROL_CHARACTER = re.compile(r"[\0-\x1f\x7f]")
_BAD_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")
_PUNCTUATION = "!$&'()*+,;=:"
_USER = re.compile(rf"[-\w.~@%{_PUNCTUATION}]*", re.ASCII)
_HOST_CHARACTERS = re.compile(rf'(?:[-\w.~\[\]<>"{_PUNCTUATION}]|[^\0-\x7f]|%25|%[89A-Fa-f][0-9A-Fa-f])*', re.ASCII)
_HOST_AND_PORT = re.compile(r"\[.*\](?::[0-9]*)?|(?!\[)(?:[^:]*|.*:[0-9]*)")


class Url(NamedTuple):
    """The parts are as they are written. `query` begins with its question mark."""

    scheme: str
    user: str
    host: str
    path: str
    query: str
    fragment: str = ""

    @property
    def hostname_and_port(self) -> tuple[str, str]:
        hostname, colon, port = unquote(self.host).rpartition(":")
        if not colon or "]" in port:
            hostname, port = unquote(self.host), ""
        return re.sub(r"^\[(.*)\]$", r"\1", hostname), port

    @property
    def escaped_path(self) -> str:
        """The path as it is written if that needs no more escapes, and otherwise escaped afresh."""
        if not self.path.startswith(("/", "*")):
            return ""
        if quote(self.path, f"/%@[]{_PUNCTUATION}", errors="replace") == self.path:
            return self.path
        return quote(unquote_to_bytes(self.path.encode(errors="replace")), "/@$&+,;=:")

    @property
    def parameters(self) -> dict[str, list[str]]:
        pairs = [pair for pair in self.query[1:].split("&") if ";" not in pair and not _BAD_ESCAPE.search(pair)]
        return parse_qs("&".join(pairs), keep_blank_values=True)

    @property
    def depends_on_go_version(self) -> bool:
        """Newer versions refuse a second colon in a host, and brackets around anything but an IPv6 address."""
        if "[" not in self.host:
            return self.host.count(":") > 1
        try:
            IPv6Address(self.hostname_and_port[0])
        except ValueError:
            return True
        return False


def parse_request_uri(text: str) -> Url | None:
    """An absolute URL or an absolute path. It has no fragment, so `#` is a character like any other."""
    return _parse(text, has_host_without_scheme=False)


def parse_url(text: str) -> Url | None:
    """The same with a fragment, and with a host after two leading slashes."""
    text, _, fragment = text.partition("#")
    url = _parse(text, has_host_without_scheme=not text.startswith("///"))
    if url is None or _BAD_ESCAPE.search(fragment):
        return None
    return url._replace(fragment=fragment)


def _parse(text: str, has_host_without_scheme: bool) -> Url | None:
    parts = _PARTS.fullmatch(text)
    if not parts or _CONTROL_CHARACTER.search(text):
        return None
    scheme, path, query = parts.groups("")
    if not path.startswith("/"):
        return Url(scheme.lower(), "", "", path, query) if scheme or text == "*" else None
    user = host = ""
    if path.startswith("//") and (scheme or has_host_without_scheme):
        authority, slash, rest = path[2:].partition("/")
        user, _, host = authority.rpartition("@")
        path = slash + rest
    is_host = _HOST_CHARACTERS.fullmatch(host) and _HOST_AND_PORT.fullmatch(host)
    if not is_host or not _USER.fullmatch(user) or _BAD_ESCAPE.search(f"{user} {path}"):
        return None
    return Url(scheme.lower(), user, host, path, query)
