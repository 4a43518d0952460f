"""The public API, which is defined in api.py and described in docs/api.md.

It loads on first use. The program can then set itself up before anything else is imported, so that an early Ctrl-C
shows no traceback.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from payload_lint.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        api = import_module("payload_lint.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'payload_lint' has no attribute '{name}'")
        return getattr(api, name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
