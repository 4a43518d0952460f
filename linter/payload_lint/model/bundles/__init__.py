"""OLM bundles: what OLM makes of their files."""
