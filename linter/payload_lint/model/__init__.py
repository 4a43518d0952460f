"""Manifests, conditions, needs and the CVO's task graph. Nothing here reads or writes the user's files."""
