"""The command line."""

import gc
import os
import signal
import sys
from collections.abc import Sequence

from payload_lint.errors import LintError


class Terminated(BaseException):
    """SIGTERM, raised so that temporary files and workers are cleaned up on the way out."""


def _terminate(*_: object) -> None:
    raise Terminated


def main() -> None:
    """The program. It builds one large graph and ends, so collecting it, during the run or after, is time lost."""
    try:
        gc.disable()
        if hasattr(signal, "SIGPIPE"):  # a closed pipe ends us as it ends any Unix filter
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, _terminate)
        if sys.stderr is None:
            sys.stderr = open(os.devnull, "w")  # noqa: SIM115
        if sys.stdout is None:
            print(
                "payload-lint: error: cannot write the output: standard output is closed", file=sys.stderr, flush=True
            )
            os._exit(2)
        code = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = 130
    except Terminated:
        code = 143
    except OSError:  # standard output has failed, which `run` has already said
        code = 2
    os._exit(code)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit code. The commands are imported here, after `main` has set up."""
    from payload_lint.cli.app import app
    from payload_lint.cli.terminal import say

    try:
        app(list(arguments), prog_name="payload-lint")
        return 0
    except SystemExit as end:
        return int(end.code or 0)
    except LintError as error:
        say(*f"payload-lint: error: {error}".split("\n  "), indent="  ")
    except Exception as error:
        if os.environ.get("PAYLOAD_LINT_DEBUG"):
            raise
        say(f"payload-lint: internal error: {type(error).__name__}: {error} (PAYLOAD_LINT_DEBUG=1 shows where)")
    return 2
