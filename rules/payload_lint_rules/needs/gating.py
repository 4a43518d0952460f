"""The edit that makes a manifest require more capabilities."""

from collections.abc import Iterable

from payload_lint import Manifest, SetValue, keys

RISK = "if the object has shipped without it, updating turns the capability on for clusters that opted out"


def with_capabilities(manifest: Manifest, capabilities: Iterable[str]) -> SetValue:
    at = manifest.annotation(keys.CAPABILITY)
    return SetValue(at, "+".join([*filter(None, at.text.split("+")), *sorted(capabilities)]))
