"""Containers that guard a port by asking the API server who each caller is, and what the caller may do."""

import re

from payload_lint.model.manifest.answers import NO, any_of
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.callers import monitors_by_service
from payload_lint.model.workloads.pods import settings_of
from payload_lint.model.workloads.rbac import Request
from payload_lint.model.workloads.services import services_of

TOKEN_REVIEW = Request("create", "authentication.k8s.io", "tokenreviews")
ACCESS_REVIEW = Request("create", "authorization.k8s.io", "subjectaccessreviews")

# The flags with which kube-rbac-proxy can do without a review by the pod's own account.
_SPARED_BY = {
    TOKEN_REVIEW: ("--kubeconfig", "--client-ca-file", "--oidc-issuer"),
    ACCESS_REVIEW: ("--kubeconfig", "--client-ca-file", "--config-file"),  # the file may have static rules
}


def reviews_needed(container: Field, workload: Manifest, payload: Payload) -> list[Request]:
    """The proxy is known by its flags, which are the same in a script and under any name."""
    flags = set(re.findall(r"--[a-z][\w-]*", " ".join(at.text for at in settings_of(container))))
    if "--openshift-delegate-urls" in flags:  # oauth-proxy
        return [TOKEN_REVIEW, ACCESS_REVIEW]
    if "--upstream" not in flags or flags.isdisjoint(["--secure-listen-address", "--insecure-listen-address"]):
        return []

    def may_have(flag: str) -> bool:
        return flag in flags or any_of(container[key].has(flag) for key in ("command", "args")) is not NO

    reviews = [review for review, sparing in _SPARED_BY.items() if not any(map(may_have, sparing))]
    if ACCESS_REVIEW in reviews and _may_be_scraped(workload, payload):
        reviews.remove(ACCESS_REVIEW)  # OpenShift's build of the proxy lets the platform's Prometheus in without one
    return reviews


def _may_be_scraped(workload: Manifest, payload: Payload) -> bool:
    """An operator may make the Service and the monitor of an operand in its code."""
    is_monitored = any(service in monitors_by_service(payload) for service in services_of(payload, workload))
    return is_monitored or workload.origin.is_operand
