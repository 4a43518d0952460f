"""Standard output and standard error: encoding, colour and progress."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from payload_lint.errors import LintError
from payload_lint.report.common import printable
from payload_lint.util.parallel import Progress

_QUIET_SECONDS = 0.5  # a run shorter than this shows no progress


def emit(output: str | bytes) -> None:
    """Write a command's result to standard output, as UTF-8 whatever the locale."""
    rest = memoryview(output if isinstance(output, bytes) else output.encode(errors="backslashreplace"))
    try:
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError as error:
        raise LintError(f"cannot write the output: {error.strerror}") from None


def say(first: str, *more: str, indent: str = "") -> None:
    """Write lines for the user to standard error."""
    with suppress(OSError):  # the report and the exit code do not depend on it
        print(printable(first), *(indent + printable(line) for line in more), sep="\n", file=sys.stderr, flush=True)


def notify(notices: list[str]) -> None:
    for notice in notices:
        say(f"payload-lint: notice: {notice}")


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    """On a terminal, a line that is rewritten as work goes on and wiped at the end."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield None
        return
    due, shown = time.monotonic() + _QUIET_SECONDS, False

    def show(what: str, done: int, total: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due, shown = time.monotonic() + 0.1, True
            print(f"\r{what} {100 * done // total}%\x1b[K", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
