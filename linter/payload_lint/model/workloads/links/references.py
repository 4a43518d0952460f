"""A pod needs its ServiceAccount, its PriorityClass, and the ConfigMaps and Secrets that it reads."""

from collections.abc import Iterator

from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.guesses import may_be_unread, refused_somewhere
from payload_lint.model.manifest.evidence import Evidence
from payload_lint.model.manifest.manifest import WORKLOADS, Manifest
from payload_lint.model.needs.config_keys import known_keys
from payload_lint.model.needs.needs import Need
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break, each
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import did_you_mean

NO_PODS = "its pods will not start"


def reference_breaks(payload: Payload) -> Iterator[Break]:
    refused = refused_somewhere(payload)
    for workload in payload.of_kind(*WORKLOADS):
        needs = [need for need in payload.needs(workload) if not need.hard]
        yield from (found for need in needs if need.key for found in _missing_key(need, payload))
        for need, *more in grouped((need for need in needs if not need.key), lambda need: need.target).values():
            found = _unprovided(need, payload)
            # If the same annotations also keep its namespace away, that is the one cause, and is reported.
            if found and not (found.code == "left-out" and workload in refused):
                yield found if any(map(_is_used, (need, *more))) else found._replace(evidence="guess", stops="nothing")


def _unprovided(need: Need, payload: Payload) -> Break | None:
    workload, target, sources = need.manifest, need.target, payload.providers.of(need.target)
    providers = [source.manifest for source in sources if source.manifest]
    if len(providers) < len(sources) or may_be_unread(payload, target):
        return None  # the cluster has it anyway, or a broken file may
    found = Break(
        "", workload, need.at, f"{workload} refers to {target}", NO_PODS, cures=each(providers), fingerprint=target.name
    )
    for tombstone in payload.providers.tombstones(target):
        deleted = found._replace(
            code="deleted",
            message=f"{found.message}, which is deleted",
            remedy="drop the reference, or the tombstone",
            related=[(tombstone.title, "its tombstone")],
            given=[tombstone],
        )
        if deleted.witness(payload):
            return deleted
    if providers:
        return found._replace(
            code="left-out",
            message=f"{found.message}, which some clusters that get it lack",
            remedy="give both the same annotations",
            related=[(providers[0].title, "is left out there")],
            evidence=_left_out_evidence(found, providers, payload),
        )
    reserved = target.kind == "PriorityClass" and target.name.startswith("system-")  # the server lets nobody add one
    known = payload.release.names("outside_objects", kind=target.kind)
    hint = payload.providers.hint(target) or did_you_mean(target.name, known)
    return found._replace(
        code="absent",
        message=f"{found.message}, which no manifest provides{hint}",
        remedy="correct the name, or ship the object",
        evidence="files" if reserved else "guess",
    )


def _left_out_evidence(found: Break, providers: list[Manifest], payload: Payload) -> Evidence:
    """HyperShift makes many of a hosted cluster's objects, and the installer makes Secrets for CredentialsRequests."""
    if not found.witness(payload, standalone(payload.release)) or any(m.is_a("CredentialsRequest") for m in providers):
        return "guess"
    return "index" if any(provider.indexed for provider in providers) else "files"


def _missing_key(need: Need, payload: Payload) -> Iterator[Break]:
    workload = need.manifest
    for holder in payload.live_variants(need.target):
        if (present := known_keys(holder)) is not None and need.key not in present:
            yield Break(
                "key",
                workload,
                need.at,
                f'{workload} reads the key "{need.key}", which {holder} lacks{did_you_mean(need.key, present)}',
                NO_PODS,
                "correct the key, or add it",
                related=[(holder["data"], "its keys")],
                given=[holder],
                evidence="files" if present and _is_used(need) else "guess",  # an empty one is there to be filled
                fingerprint=need.key,
            )


def _is_used(need: Need) -> bool:
    """False for a volume that no container mounts, which the kubelet skips."""
    workload, path = need.manifest, need.at.path[len(need.manifest.pod.path) :]
    if path[0] != "volumes":
        return True
    name = workload.pod.at(*path[:2])["name"].text
    return any(mount["name"].text == name for container in workload.containers for mount in container["volumeMounts"])
