"""The keys that a ConfigMap or a Secret has on a cluster."""

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import Manifest


def known_keys(holder: Manifest) -> set[str] | None:
    """The keys that a ConfigMap or Secret will have; None if something else may add more."""
    written = {key for section in ("data", "binaryData", "stringData") for key in holder[section].mapping}
    if injected := injected_keys(holder):
        return written | injected
    filled_later = holder.create_only or holder["type"].text == "kubernetes.io/service-account-token"
    return None if holder.indexed or filled_later else written


def injected_keys(holder: Manifest) -> set[str]:
    trusted = {"ca-bundle.crt"} if keys.INJECT_TRUSTED_CA in holder.labels else set()
    return trusted | {"service-ca.crt" for key in keys.INJECT_SERVICE_CA if key in holder.annotations}
