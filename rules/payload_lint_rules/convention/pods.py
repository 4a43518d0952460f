"""What the conventions about pods share."""

from payload_lint import Field, Manifest, Payload
from payload_lint.model.manifest.manifest import WORKLOADS


def budgeted(payload: Payload) -> list[Manifest]:
    exempt = payload.release.names("resource_convention_exempt")
    return [workload for workload in payload.of_kind(*WORKLOADS) if workload.namespace not in exempt]


def pod_annotation(workload: Manifest, key: str) -> Field:
    return workload.template["metadata"]["annotations"][key]
