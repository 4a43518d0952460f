"""Tombstones that take away something which is still in use."""
