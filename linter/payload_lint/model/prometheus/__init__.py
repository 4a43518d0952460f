"""Prometheus's rules, read as each release's Prometheus reads them."""
