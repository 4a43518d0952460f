"""The commands, each with its own rendering. That of `check` is in report/."""

COMMANDS = ("check", "diff", "plan", "why", "explain", "init", "index", "server")
