"""Where files come from, and which of them are linted."""
