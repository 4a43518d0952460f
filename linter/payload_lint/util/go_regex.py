"""Regular expressions as Go reads them, through RE2."""

from functools import lru_cache
from typing import Any

import re2


def re2_error(pattern: str) -> str | None:
    """Why Go would not compile a regular expression, if it would not."""
    # With next to no memory RE2 parses the expression and then gives up, which saves nearly all of the time.
    error = compiled_regex(pattern, 1)
    if isinstance(error, str) and "too large" not in error:
        return error
    return None


def re2_matches(pattern: str, text: str) -> bool:
    """Whether Go finds a regular expression in a text. One that does not compile matches anything."""
    compiled = compiled_regex(pattern)
    return isinstance(compiled, str) or compiled.search(text) is not None


@lru_cache(maxsize=2048)
def compiled_regex(pattern: str, memory: int = 64 << 20) -> Any:
    """An RE2 expression, or the reason why there is none."""
    options = re2.Options()
    options.log_errors = False
    options.max_mem = memory
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        return error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error.args[0])
