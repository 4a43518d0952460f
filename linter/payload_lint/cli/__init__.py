"""The command line."""

import gc
import os
import sys
from collections.abc import Sequence

from payload_lint.errors import LintError

_COMPLETING = "_PAYLOAD_LINT_COMPLETE"


class Terminated(BaseException):
    """SIGTERM, raised so that temporary files and workers are cleaned up on the way out."""


def _terminate(*_: object) -> None:
    raise Terminated


def main() -> None:
    """The program. It builds one large graph and ends, so collecting it, during the run or after, is time lost."""
    try:
        import signal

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
    """Run one command line, and return its exit code."""
    from payload_lint.cli.quick import quick_flags
    from payload_lint.cli.terminal import say
    from payload_lint.util.parallel import wait_for_background

    try:
        if _COMPLETING not in os.environ and (flags := quick_flags(arguments)) is not None:
            from payload_lint.cli.check import check_with

            return check_with(flags)
        from payload_lint.cli.app import dispatch

        return dispatch(arguments)
    except LintError as error:
        say(*f"payload-lint: error: {error}".split("\n  "), indent="  ")
    except Exception as error:
        if os.environ.get("PAYLOAD_LINT_DEBUG"):
            raise
        say(f"payload-lint: internal error: {type(error).__name__}: {error} (PAYLOAD_LINT_DEBUG=1 shows where)")
    finally:
        wait_for_background()
    return 2
