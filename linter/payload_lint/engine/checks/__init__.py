"""Checks: rules that are written as data, and that look at one object at a time."""
