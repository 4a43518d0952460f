"""Compares two versions of payload-lint on public repositories: `make ecosystem`."""
