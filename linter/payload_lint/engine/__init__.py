"""The rule API, and a run from the settings to its result."""
