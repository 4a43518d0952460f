"""The commands, each with its own rendering. The formats of `check` are in report/."""
