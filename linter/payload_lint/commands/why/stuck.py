"""What a running cluster itself says is wrong, and the links of the payload that explain it."""

from collections.abc import Iterator

from payload_lint.commands.why.chain import failing_links
from payload_lint.commands.why.lookup import all_objects
from payload_lint.commands.why.messages import waiting_behind
from payload_lint.config.running_cluster import ClusterObjects
from payload_lint.engine.locations import Locator
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest, identify
from payload_lint.model.messages import named_in
from payload_lint.model.payload import Payload
from payload_lint.report.common import condition_words, location_words


def own_report(running: ClusterObjects | None, manifest: Manifest) -> Iterator[str]:
    """The bad conditions of a ClusterOperator on the cluster."""
    if running and manifest.is_a("ClusterOperator"):
        yield from _said(str(manifest), running.unwell_operators.get(manifest.name, []))


def diagnosis(payload: Payload, running: ClusterObjects, cluster: Cluster) -> Iterator[str]:
    """The cluster's conditions, and then for each object that they name, only what fails."""
    if not running.complaints and not running.unwell_operators:
        yield "The cluster reports no failure."
        return
    yield from _said("The ClusterVersion", running.complaints)
    for name, conditions in running.unwell_operators.items():
        yield from _said(f'ClusterOperator "{name}"', conditions)
    if any(condition["type"].text == "ReleaseAccepted" for condition in running.complaints):
        yield "The release in spec.desiredUpdate was not loaded, so status.desired is the old one. Check the former."
    objects = all_objects(payload)
    named = [one for condition in running.complaints for one in named_in(condition["message"].text, objects)]
    unwell = [identify("ClusterOperator", "", name) for name in running.unwell_operators]
    for identity in dict.fromkeys(one for one in [*named, *unwell] if one in objects):
        yield from ("", identity.qualified)
        faults = [line for manifest in objects[identity] for line in _faults(payload, manifest, cluster)]
        yield from faults or ["  The manifests show no cause."]
        if identity in named:
            yield from waiting_behind(payload, objects[identity], cluster)


def _said(speaker: str, conditions: list[Field]) -> Iterator[str]:
    if conditions:
        yield f"{speaker} reports:"
        yield from (f"  {condition_words(condition)}" for condition in conditions)


def _faults(payload: Payload, manifest: Manifest, cluster: Cluster) -> Iterator[str]:
    if not manifest.inclusion.as_written.holds(cluster):
        return
    locator = Locator()
    for unmet in payload.unmet_needs:
        if unmet.need.manifest is manifest:
            place = location_words(locator.locate(unmet.need.at))
            yield f"  {place}: it needs {unmet.need.target.qualified}, which no manifest gives this cluster"
    for violation in payload.violations:
        if violation.manifest is manifest and violation.kind != "unknown":
            yield f"  {location_words(locator.locate(violation.at))}: {violation.at} {violation.message}"
    yield from failing_links(payload.without_operands, manifest, cluster, locator)
