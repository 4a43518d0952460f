"""The keys of ConfigMaps and Secrets, and the references to keys that they lack."""

from collections.abc import Iterator

from payload_lint import Finding, Manifest, Payload, Related, keys
from payload_lint.model.manifest.manifest import WORKLOADS
from payload_lint.util.wording import did_you_mean


def missing_keys(payload: Payload) -> Iterator[Finding]:
    needs = (need for workload in payload.of_kind(*WORKLOADS) for need in payload.needs(workload) if need.key)
    for workload, at, target, _, key in needs:
        for holder in (variant for variant in payload.variants.get(target, []) if not variant.tombstone):
            present = known_keys(holder)
            if present is not None and key not in present and (witness := payload.find_cluster(workload, holder)):
                yield Finding(
                    at,
                    f'{workload} reads the key "{key}", which {holder} lacks{did_you_mean(key, present)}',
                    code="key",
                    related=[Related(holder["data"], "its keys")],
                    witness=witness,
                    effect="its pods will not start",
                    remedy="correct the key, or add it",
                    fingerprint=key,
                )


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
