"""The files that HyperShift takes out of a payload before a hosted cluster's CVO reads it."""

from payload_lint.model.conditions.condition import Condition
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.release.facts import Release


def omitted_when_hosted(manifest: Manifest, release: Release) -> bool:
    """Whether HyperShift takes its file out of the payload. IBM's service has the same profile, and does not."""
    return not manifest.origin.is_operand and manifest.file.name in release.names("hosted/omitted_files")


def applied_on(manifest: Manifest, release: Release) -> Condition:
    """The clusters that get a manifest: as its annotations say, but no hosted one if HyperShift omits its file."""
    if omitted_when_hosted(manifest, release):
        return manifest.inclusion.as_written & standalone(release)
    return manifest.inclusion.as_written


def hosted_profile_words(manifest: Manifest | None, release: Release) -> str:
    """The clusters with the hosted profile that get a manifest, for a message."""
    if manifest and omitted_when_hosted(manifest, release):
        return "IBM's managed service"
    return "hosted clusters"
