"""The order in which the CVO applies manifests, and the deadlocks in it."""
