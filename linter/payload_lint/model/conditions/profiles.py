"""The two kinds of cluster, as conditions."""

from payload_lint.model.conditions.condition import Condition
from payload_lint.release.facts import Release


def hosted(release: Release) -> Condition:
    return Condition(profiles=frozenset(filter(release.is_hosted, release.profiles)))


def standalone(release: Release) -> Condition:
    return Condition(profiles=frozenset(profile for profile in release.profiles if not release.is_hosted(profile)))


def sort_of(profile: str, release: Release) -> str:
    return "hosted" if release.is_hosted(profile) else "standalone"
