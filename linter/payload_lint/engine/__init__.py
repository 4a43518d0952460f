"""The rule API, and running rules: configuration, ignores, baselines and fixes."""
