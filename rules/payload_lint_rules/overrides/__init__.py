"""Entries of `ClusterVersion.spec.overrides` that do more, or less, than their author thinks."""
