"""Remedies that the rules about updates share."""

from payload_lint import Manifest
from payload_lint.model.update.effects import goes_with

NEW_NAME = "give the object a new name, and the old name a tombstone"


def unless_it_loses_data(remedy: str, deleted: Manifest, otherwise: str) -> str:
    """A remedy that calls for a tombstone, unless deleting the object would take others with it."""
    if goes_with(deleted):
        return f"{otherwise}; a tombstone would delete {goes_with(deleted)}"
    return remedy
