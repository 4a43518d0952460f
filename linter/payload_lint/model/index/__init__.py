"""Turns a payload into a release index, and an index back into manifests."""
