"""The command line."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from payload_lint.cli.terminal import say
from payload_lint.errors import LintError

COMMANDS = ("check", "plan", "why", "explain", "init", "index")
_COMPLETING = "_PAYLOAD_LINT_COMPLETE"


def main() -> NoReturn:
    """The program. It builds one large graph and ends, so collecting it, during the run or after, is time lost."""
    gc.disable()
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except BrokenPipeError:
        code = 141
    os._exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        # A hook gives only paths, and importing typer would be a third of its run.
        if _COMPLETING not in os.environ and not any(word.startswith("-") or word in COMMANDS for word in arguments):
            from payload_lint.cli.check import Delivery, check
            from payload_lint.engine.options import Options

            return check(Options(tuple(arguments)), Delivery())
        from payload_lint.cli.app import dispatch

        return dispatch(arguments)
    except LintError as error:
        say(*f"payload-lint: error: {error}".split("\n  "), indent="  ")
    except BrokenPipeError:
        raise
    except Exception as error:
        if os.environ.get("PAYLOAD_LINT_DEBUG"):
            raise
        say(f"payload-lint: internal error: {type(error).__name__}: {error} (PAYLOAD_LINT_DEBUG=1 shows where)")
    return 2
