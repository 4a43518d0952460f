"""Manifests, conditions, needs and the CVO's task graph. Nothing here reads or writes a file of the user's."""
