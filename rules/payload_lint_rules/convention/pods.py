"""What the conventions about pods share."""

from fnmatch import fnmatchcase

from payload_lint import WORKLOADS, Field, Manifest, Payload, Release


def budgeted(payload: Payload) -> list[Manifest]:
    exempt = payload.release.names("resource_convention_exempt")
    return [workload for workload in payload.of_kind(*WORKLOADS) if workload.namespace not in exempt]


def pod_annotation(workload: Manifest, key: str) -> Field:
    return workload.template["metadata"]["annotations"][key]


def replicas_of(deployment: Manifest) -> int:
    count = deployment["spec"]["replicas"].value
    return count if type(count) is int else 1


def is_proxy(container: Field, release: Release) -> bool:
    names = (container["name"].text, container["image"].text)
    return any(fnmatchcase(name, glob) for name in names for glob in release.names("conventions/proxy_containers"))
