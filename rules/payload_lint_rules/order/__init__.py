"""File names that put a manifest before something it waits for."""
