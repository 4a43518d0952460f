"""The keys that a ConfigMap or a Secret has on a cluster."""

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.answers import NO
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest

CERTIFICATE_KEYS = ("tls.crt", "tls.key")  # of the Secret that the service CA makes for a Service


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


def late_keys(provider: Manifest, source: Field) -> set[str]:
    """The keys that a volume's source gains only later, and that the kubelet does not wait for.

    It waits for an object, and for each key under `items`, unless the source is optional.
    """
    is_optional = source["optional"].value is True
    if source["items"].is_open or (source["items"] and not is_optional):
        return set()
    if provider.is_a("Service"):
        return set(CERTIFICATE_KEYS) if is_optional else set()
    return {key for key in injected_keys(provider) if provider["data"].has(key) is NO}
