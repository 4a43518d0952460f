"""The commands other than `check`, each with its own rendering."""
