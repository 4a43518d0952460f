"""One object of a payload: its fields, its annotations, and how the CVO loads it."""
