"""The built-in rules. A directory is a family, and every rule in it is found without being listed."""
