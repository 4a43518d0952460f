"""Operators that do not come up, so that the CVO waits at their ClusterOperators for ever."""
