"""Services, NetworkPolicies and webhooks."""

import re

from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.checks.names import SUBDOMAIN, Refusals, labels, repeats, selector


def service_refusals(service: Manifest) -> Refusals:
    spec, seen = service["spec"], set()
    ports, kind = list(spec["ports"]), spec["type"].text or "ClusterIP"
    headless = "None" in (spec["clusterIP"].text, *spec["clusterIPs"].texts)
    yield from labels(spec["selector"])
    yield from repeats(port["name"] for port in ports)
    if not ports and not headless and kind != "ExternalName":
        yield spec["ports"], "is required"
    if headless and kind in ("NodePort", "LoadBalancer"):
        yield spec["type"], f"cannot be {kind} beside clusterIP: None"
    if kind == "ExternalName" and not spec["externalName"]:
        yield spec["externalName"], "is required"
    for port in ports:
        if len(ports) > 1 and not port["name"]:
            yield port["name"], "is required when there are several ports"
        key = (str(port["port"].value), port["protocol"].text or "TCP")
        if key in seen and port["port"]:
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
            if type(last) is int and (type(first) is not int or last < first):
                yield port["endPort"], "needs a numbered port that is not above it"
        for peer in (*rule["from"], *rule["to"]):
            selectors = [peer[key] for key in ("podSelector", "namespaceSelector") if peer[key].value is not None]
            if bool(selectors) == (peer["ipBlock"].value is not None):
                yield peer, "needs either selectors or an ipBlock"
            yield from (refusal for one in selectors for refusal in selector(one))
            for block in (peer["ipBlock"]["cidr"], *peer["ipBlock"]["except"]):
                if block.text and not re.fullmatch(
                    r"(?:[0-9]+(?:\.[0-9]+){3}|[0-9a-fA-F.]*:[0-9a-fA-F:.]*)/[0-9]+", block.text
                ):
                    yield block, "must be an address with a prefix length"


def webhook_refusals(configuration: Manifest) -> Refusals:
    yield from repeats(hook["name"] for hook in configuration["webhooks"])
    for hook in configuration["webhooks"]:
        name, client = hook["name"], hook["clientConfig"]
        if name.text and (name.text.count(".") < 2 or not SUBDOMAIN.fullmatch(name.text)):
            yield name, "must be a domain name of at least three parts"
        if client and (client["url"].value is None) == (client["service"].value is None):
            yield client, "needs exactly one of url and service"
        versions = hook["admissionReviewVersions"]
        if versions and "v1" not in versions and "v1beta1" not in versions:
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
