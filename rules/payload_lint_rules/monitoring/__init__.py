"""Alerts and scrape targets that Prometheus never gets, or that cannot work."""
