"""URLs, IP addresses and CIDRs."""

import ipaddress
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

from payload_lint.cel.functions.overload import Argument, Estimate, copies, library, scaled, scans
from payload_lint.cel.values import Failure, Opaque
from payload_lint.util.go_formats import TEXT_FORMATS


def parses(parse: Callable[..., Any], *arguments: Any) -> bool:
    try:
        parse(*arguments)
    except Failure:
        return False
    return True


def _url(text: str) -> Opaque:
    if not TEXT_FORMATS["uri"](text):
        raise Failure(f'"{text}" is not an absolute URL or path')
    return Opaque("URL", urlsplit(text))


def _host(url: Opaque) -> str:
    return str(url.content.netloc.rpartition("@")[2])


def _host_and_port(url: Opaque) -> tuple[str, str]:
    host, colon, port = _host(url).rpartition(":")
    if not colon or "]" in port:
        host, port = _host(url), ""
    return host.strip("[]"), port


def _ip(text: str) -> Opaque:
    """Kubernetes takes no zone, and no IPv4 address that is mapped into IPv6."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        raise Failure(f'"{text}" is not an IP address') from None
    if "%" in text or getattr(address, "ipv4_mapped", None):
        raise Failure(f'"{text}" is not a plain IP address')
    return Opaque("IP", address)


def _cidr(text: str) -> Opaque:
    address, _, length = text.partition("/")
    if length not in map(str, range(_ip(address).content.max_prefixlen + 1)):
        raise Failure(f'"{text}" is not a CIDR')
    return Opaque("CIDR", ipaddress.ip_interface(text))


def _contains_ip(cidr: Opaque, ip: Opaque | str) -> bool:
    address = _ip(ip) if isinstance(ip, str) else ip
    return address.content in cidr.content.network


def _contains_cidr(cidr: Opaque, other: Opaque | str) -> bool:
    inner = (_cidr(other) if isinstance(other, str) else other).content.network
    return inner.version == cidr.content.version and bool(inner.subnet_of(cidr.content.network))


def _is_global_unicast(ip: Opaque) -> bool:
    address = ip.content
    is_special = address.is_unspecified or address.is_loopback or address.is_multicast or address.is_link_local
    return not is_special and str(address) != "255.255.255.255"


def _is_link_local_multicast(ip: Opaque) -> bool:
    packed = ip.content.packed
    return bool(packed[:3] == b"\xe0\0\0" if len(packed) == 4 else packed[0] == 0xFF and packed[1] & 0xF == 2)


def _compares(cost: int, _: Argument, other: Argument) -> Estimate:
    return Estimate(cost if other.type.name in ("IP", "CIDR") else cost + scaled(other.size))


OVERLOADS = [
    *library(
        "",
        ("url(string) -> URL", _url, copies),
        ("isURL(string) -> bool", partial(parses, _url)),
        ("URL . getScheme() -> string", lambda url: url.content.scheme),
        ("URL . getHost() -> string", _host),
        ("URL . getHostname() -> string", lambda url: _host_and_port(url)[0]),
        ("URL . getPort() -> string", lambda url: _host_and_port(url)[1]),
        (
            "URL . getEscapedPath() -> string",
            lambda url: quote(url.content.path, "/%!$&'()*+,;=:@[]", errors="replace"),
        ),
        (
            "URL . getQuery() -> map(string, list(string))",
            lambda url: parse_qs(url.content.query, keep_blank_values=True),
        ),
    ),
    *library(
        "IP and CIDR",
        ("ip(string) -> IP", _ip, scans),
        ("isIP(string) -> bool", partial(parses, _ip), scans),
        (
            "ip.isCanonical(string) -> bool",
            lambda text: str(_ip(text).content) == text,
            lambda a: Estimate(scaled(a.size, 0.2)),
        ),
        ("IP . family() -> int", lambda ip: ip.content.version),
        ("IP . isUnspecified() -> bool", lambda ip: ip.content.is_unspecified),
        ("IP . isLoopback() -> bool", lambda ip: ip.content.is_loopback),
        ("IP . isLinkLocalUnicast() -> bool", lambda ip: ip.content.is_link_local),
        ("IP . isLinkLocalMulticast() -> bool", _is_link_local_multicast),
        ("IP . isGlobalUnicast() -> bool", _is_global_unicast),
        ("cidr(string) -> CIDR", _cidr, scans),
        ("isCIDR(string) -> bool", partial(parses, _cidr), scans),
        *((f"CIDR . containsIP({name}) -> bool", _contains_ip, partial(_compares, 4)) for name in ("string", "IP")),
        *(
            (f"CIDR . containsCIDR({name}) -> bool", _contains_cidr, partial(_compares, 7))
            for name in ("string", "CIDR")
        ),
        ("CIDR . ip() -> IP", lambda cidr: Opaque("IP", cidr.content.ip)),
        ("CIDR . prefixLength() -> int", lambda cidr: cidr.content.network.prefixlen),
        ("CIDR . masked() -> CIDR", lambda cidr: _cidr(str(cidr.content.network))),
        *((f"string({name}) -> string", lambda value: str(value.content)) for name in ("IP", "CIDR")),
    ),
]
