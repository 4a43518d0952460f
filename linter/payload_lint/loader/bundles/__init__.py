"""Finds OLM bundles and the bundles that they replace, and loads each into a Payload."""
