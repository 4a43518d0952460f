"""The one exception that reaches users."""


class LintError(Exception):
    """Linting could not be done. The message names the file or flag and the cause; the exit code is 2."""
