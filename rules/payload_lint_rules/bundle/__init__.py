"""Faults that only an OLM bundle can have."""
