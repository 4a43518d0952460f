"""The sub-codes that were split or retired after a release. Users have stored them in ignores and baselines."""

# By rule and released sub-code, the other sub-codes of that rule that now report some of its findings. A sub-code
# that its rule no longer declares is retired: it is still taken as a name, and matches only these.
SUCCESSORS: dict[tuple[str, str], tuple[str, ...]] = {
    ("contradictory-schema", "int-or-string"): (),
    ("missing-tombstone", "dropped"): ("create-only",),
    ("missing-tombstone", "preview-only"): ("create-only",),
}


def stored_names(rule: str, code: str) -> list[str]:
    """The sub-codes under which a finding may have been stored: today's, and then any former ones."""
    former = [old for (owner, old), successors in SUCCESSORS.items() if owner == rule and code in successors]
    return [code, *former]
