"""Services, NetworkPolicies and webhooks."""

import re

from payload_lint.model.manifest.answers import NO, any_of
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.checks.names import SUBDOMAIN, Refusals, breaks_one_of, labels, repeats, selector

_ADDRESS_BLOCK = re.compile(r"(?:[0-9]+(?:\.[0-9]+){3}|[0-9a-fA-F.]*:[0-9a-fA-F:.]*)/[0-9]+")


def service_refusals(service: Manifest) -> Refusals:
    spec, seen = service["spec"], set()
    ports, kind = list(spec["ports"]), spec["type"].text or "ClusterIP"
    may_be_headless = any_of([spec["clusterIP"].equals("None"), spec["clusterIPs"].has("None")]) is not NO
    headless = "None" in (spec["clusterIP"].text, *spec["clusterIPs"].texts)
    yield from labels(spec["selector"])
    yield from repeats(port["name"] for port in ports)
    if not spec["ports"] and not may_be_headless and spec["type"].equals("ExternalName") is NO:
        yield spec["ports"], "is required"
    if headless and kind in ("NodePort", "LoadBalancer"):
        yield spec["type"], f"cannot be {kind} beside clusterIP: None"
    if kind == "ExternalName" and not spec["externalName"]:
        yield spec["externalName"], "is required"
    for port in ports:
        if len(ports) > 1 and not port["name"]:
            yield port["name"], "is required when there are several ports"
        key = (str(port["port"].value), port["protocol"].text or "TCP")
        if key in seen and port["port"] and not port["protocol"].is_unknown:
            yield port["port"], f"repeats the port {key[0]}"
        seen.add(key)
        if port["nodePort"] and kind == "ClusterIP":
            yield port["nodePort"], "may not be set when the type is ClusterIP"
        yield from _port(port["targetPort"])


def policy_refusals(policy: Manifest) -> Refusals:
    spec = policy["spec"]
    yield from selector(spec["podSelector"])
    for rule in (*spec["ingress"], *spec["egress"]):
        for port in rule["ports"]:
            yield from _port(port["port"])
            first, last = port["port"].value, port["endPort"].value
            if type(last) is int and not port["port"].is_unknown and (type(first) is not int or last < first):
                yield port["endPort"], "needs a numbered port that is not above it"
        for peer in (*rule["from"], *rule["to"]):
            yield from _peer(peer)


def _peer(peer: Field) -> Refusals:
    pods, namespaces, addresses = peer["podSelector"], peer["namespaceSelector"], peer["ipBlock"]
    has_both = addresses.is_present and (pods.is_present or namespaces.is_present)
    if has_both or all(at.value is None for at in (pods, namespaces, addresses)):
        yield peer, "needs either selectors or an ipBlock"
    yield from selector(pods)
    yield from selector(namespaces)
    for block in (addresses["cidr"], *addresses["except"]):
        if block.text and not _ADDRESS_BLOCK.fullmatch(block.text):
            yield block, "must be an address with a prefix length"


def webhook_refusals(configuration: Manifest) -> Refusals:
    yield from repeats(hook["name"] for hook in configuration["webhooks"])
    for hook in configuration["webhooks"]:
        name, client = hook["name"], hook["clientConfig"]
        if name.text and (name.text.count(".") < 2 or not SUBDOMAIN.fullmatch(name.text)):
            yield name, "must be a domain name of at least three parts"
        if client and breaks_one_of([client["url"], client["service"]]):
            yield client, "needs exactly one of url and service"
        versions = hook["admissionReviewVersions"]
        if versions and versions.has("v1") is NO and versions.has("v1beta1") is NO:
            yield versions, "must include v1 or v1beta1"
        path = client["service"]["path"]
        if path.text and not path.text.startswith("/"):
            yield path, 'must start with "/"'
        yield from selector(hook["namespaceSelector"])
        yield from selector(hook["objectSelector"])


def _port(port: Field) -> Refusals:
    """A port is a number, or a name that has a letter. A quoted number is neither."""
    if port.text and not (
        re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", port.text) and re.search("[a-z]", port.text) and len(port.text) <= 15
    ):
        yield port, "must be an unquoted number, or a name of at most 15 characters with a letter"
    elif type(port.value) is int and not 0 <= port.value <= 65535:
        yield port, "must be at most 65535"
