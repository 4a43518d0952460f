"""The kinds that the API server knows, and how manifests are checked against their schemas."""
