"""Files that do not load, or do not load as they were written."""
