"""URLs, IP addresses and CIDRs."""

import ipaddress
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import unquote

from payload_lint.cel.functions.overload import (
    STANDARD,
    Argument,
    Estimate,
    copy_cost,
    library,
    reading_cost,
    scan_cost,
)
from payload_lint.cel.values import Failure, Opaque, Undecided
from payload_lint.util.go_urls import parse_request_uri, parse_url

_LINK_LOCAL_MULTICAST_V4 = ipaddress.ip_network("224.0.0.0/24")
_LINK_LOCAL_SCOPE = 2  # of an IPv6 multicast address


def parses(parse: Callable[..., Any], *arguments: Any) -> bool:
    try:
        parse(*arguments)
    except Failure:
        return False
    return True


def _is_url(text: str) -> bool:
    url = parse_request_uri(text)
    if url and url.depends_on_go_version:
        raise Undecided
    return url is not None


def _url(text: str) -> Opaque:
    url = parse_url(text)
    if not _is_url(text) or url is None:
        raise Failure(f'"{text}" is not an absolute URL or path')
    return Opaque("URL", url)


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
    if ip.content.version == 4:
        return ip.content in _LINK_LOCAL_MULTICAST_V4
    scope = ip.content.packed[1] & 0xF
    return bool(ip.content.is_multicast and scope == _LINK_LOCAL_SCOPE)


def _is_canonical(text: str) -> bool:
    return str(_ip(text).content) == text


def _canonical_cost(text: Argument) -> Estimate:
    return Estimate(reading_cost(text.size, passes=2))


def _containment_cost(comparison_cost: int, _: Argument, other: Argument) -> Estimate:
    """An argument that is a text must be parsed first."""
    if other.type.name in ("IP", "CIDR"):
        return Estimate(comparison_cost)
    return Estimate(comparison_cost + reading_cost(other.size))


_CONTAINS_IP_COST = partial(_containment_cost, 4)
_CONTAINS_CIDR_COST = partial(_containment_cost, 7)


OVERLOADS = [
    *library(
        STANDARD,
        ("url(string) -> URL", _url, copy_cost),
        ("isURL(string) -> bool", _is_url),
        ("URL . getScheme() -> string", lambda url: url.content.scheme),
        ("URL . getHost() -> string", lambda url: unquote(url.content.host)),
        ("URL . getHostname() -> string", lambda url: url.content.hostname_and_port[0]),
        ("URL . getPort() -> string", lambda url: url.content.hostname_and_port[1]),
        ("URL . getEscapedPath() -> string", lambda url: url.content.escaped_path),
        ("URL . getQuery() -> map(string, list(string))", lambda url: url.content.parameters),
    ),
    *library(
        "IP and CIDR",
        ("ip(string) -> IP", _ip, scan_cost),
        ("isIP(string) -> bool", partial(parses, _ip), scan_cost),
        ("ip.isCanonical(string) -> bool", _is_canonical, _canonical_cost),
        ("IP . family() -> int", lambda ip: ip.content.version),
        ("IP . isUnspecified() -> bool", lambda ip: ip.content.is_unspecified),
        ("IP . isLoopback() -> bool", lambda ip: ip.content.is_loopback),
        ("IP . isLinkLocalUnicast() -> bool", lambda ip: ip.content.is_link_local),
        ("IP . isLinkLocalMulticast() -> bool", _is_link_local_multicast),
        ("IP . isGlobalUnicast() -> bool", _is_global_unicast),
        ("cidr(string) -> CIDR", _cidr, scan_cost),
        ("isCIDR(string) -> bool", partial(parses, _cidr), scan_cost),
        *((f"CIDR . containsIP({name}) -> bool", _contains_ip, _CONTAINS_IP_COST) for name in ("string", "IP")),
        *((f"CIDR . containsCIDR({name}) -> bool", _contains_cidr, _CONTAINS_CIDR_COST) for name in ("string", "CIDR")),
        ("CIDR . ip() -> IP", lambda cidr: Opaque("IP", cidr.content.ip)),
        ("CIDR . prefixLength() -> int", lambda cidr: cidr.content.network.prefixlen),
        ("CIDR . masked() -> CIDR", lambda cidr: _cidr(str(cidr.content.network))),
        *((f"string({name}) -> string", lambda value: str(value.content)) for name in ("IP", "CIDR")),
    ),
]
