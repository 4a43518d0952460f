"""Every cluster that gets a ClusterOperator must run the Deployment that reports it."""

from collections.abc import Iterator

from payload_lint.model.conditions.profiles import hosted, standalone
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.manifest.overrides import unmanaged_by
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break, each
from payload_lint.model.workloads.operators import Reporter, operators_of, reporters, signs, statuses

NO_STATUS = "nothing will report the ClusterOperator"


def reporter_breaks(payload: Payload) -> Iterator[Break]:
    """Where the Deployment is missing, the `workload` of the break is the ClusterOperator itself."""
    if kind_may_be_unread(payload, "Deployment"):
        return
    for status, reporter in reporters(payload).items():
        own = [variant for variant in reporter.variants if not variant.indexed]
        if (status.indexed and not own) or status.annotation(keys.DELETE):
            continue
        absent = _absent(status, reporter, payload)._replace(within=standalone(payload.release))
        rivals = [other for other in reporter.others if any(signs(other, status))]
        if not absent._replace(cures=each([*reporter.variants, *rivals])).witness(payload, as_meant=False):
            absent = absent._replace(evidence="guess")  # other Deployments, nearly as likely, cover those clusters
        yield absent
        if not absent.witness(payload) and status.name not in payload.release.names("hosted_cluster_operators"):
            yield absent._replace(code="hosted", within=hosted(payload.release), evidence="guess")
    for operator in statuses(payload):
        yield from _idle(operator)


def _idle(operator: Manifest) -> Iterator[Break]:
    """A Deployment that makes no pod. One that is paused from the start never makes its first ReplicaSet."""
    replicas, paused = operator["spec"]["replicas"], operator["spec"]["paused"]
    if replicas.value == 0:
        yield Break("no-pods", operator, replicas, f"{operator} is scaled to zero", NO_STATUS, "write replicas: 1")
    elif paused.value is True:
        yield Break("no-pods", operator, paused, f"{operator} is paused", NO_STATUS, "remove the field")


def override_breaks(payload: Payload) -> Iterator[Break]:
    """Operators that an override leaves unmanaged, while the CVO still waits for their ClusterOperators."""
    overrides = payload.overrides or []
    for operator, reported in statuses(payload).items():
        override = unmanaged_by(overrides, operator.identity)
        for status in reported if override else ():
            if override and not unmanaged_by(overrides, status.identity):
                yield Break(
                    "operator",
                    operator,
                    override.at if operator.indexed else operator.title,
                    f"an override leaves {operator}, the operator of {status}, unmanaged",
                    "a new cluster will not get the operator, and a running one will keep the old version of it",
                    "drop the override before installing or updating, or override the ClusterOperator too",
                    related=[(operator.title, str(operator)) if operator.indexed else (override.at, "the override")],
                    given=[status],
                    fingerprint=operator.identity.qualified if operator.indexed else "",
                )


def _absent(status: Manifest, reporter: Reporter, payload: Payload) -> Break:
    variants = reporter.variants if reporter.sure else [*reporter.variants, *reporter.others]
    deleted = [
        tombstone
        for tombstone in payload.tombstones
        if tombstone.is_a("Deployment")
        and tombstone.file.component == status.file.component
        and (tombstone.identity in {v.identity for v in variants} or (not variants and any(signs(tombstone, status))))
    ]
    places = [(variant.metadata["annotations"], f"{variant} is left out there") for variant in variants]
    places += [(tombstone.annotation(keys.DELETE), f"{tombstone} is deleted") for tombstone in deleted]
    if variants:
        message = f"{status} will be awaited on clusters that do not get its operator, {variants[0]}"
        remedy = "give the ClusterOperator and its operator the same annotations"
    else:
        message = f"{status} will be awaited, but " + (
            f"its operator, {deleted[0]}, is deleted" if deleted else "no Deployment reports it"
        )
        remedy = "ship the operator, or drop the ClusterOperator"
    at = status.title
    if status.indexed:  # point at what the user can change
        at, places = next(v.title for v in variants if not v.indexed), [(status.title, f"{status} is awaited")]
    proven = payload.whole or deleted or variants or _had_operator(status, payload)
    return Break(
        "left-out" if variants else "deleted" if deleted else "absent",
        status,
        at,
        message,
        NO_STATUS,
        remedy,
        related=places,
        cures=each(variants),
        evidence="guess" if not proven else "index" if any(variant.indexed for variant in variants) else "files",
    )


def _had_operator(status: Manifest, payload: Payload) -> bool:
    """Whether the previous release shipped the operator with the ClusterOperator, so that it has been removed."""
    before = payload.previous.payload if payload.previous else None
    return before is not None and any(operators_of(before, old) for old in before.live_variants(status.identity))
