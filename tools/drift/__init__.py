"""Compares the release data with upstream: `make drift`."""
