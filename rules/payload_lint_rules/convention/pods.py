"""What the conventions about pods share."""

from payload_lint import Manifest


def replicas_of(deployment: Manifest) -> int:
    count = deployment["spec"]["replicas"].value
    return count if type(count) is int else 1
