"""The keys that a ConfigMap or a Secret has on a cluster."""

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import Manifest


def known_keys(holder: Manifest) -> set[str] | None:
    """The keys that a ConfigMap or Secret will have; None if something else may add more."""
    written = {key for section in ("data", "binaryData", "stringData") for key in holder[section].mapping}
    injected = injected_keys(holder)
    if holder.origin.is_operand:
        return None
    if injected:
        return written | injected
    if holder.origin.is_index or holder.create_only or holder["type"].text == "kubernetes.io/service-account-token":
        return None
    return written


def injected_keys(holder: Manifest) -> set[str]:
    injected = set()
    if keys.INJECT_TRUSTED_CA in holder.labels:
        injected.add("ca-bundle.crt")
    if any(key in holder.annotations for key in keys.INJECT_SERVICE_CA):
        injected.add("service-ca.crt")
    return injected
