"""The public API: the stable names in api.py, and the older ones in compat.py. docs/api.md describes it.

The names load on first use, so that the program starts, and can be interrupted, before anything heavy is imported.
"""

TYPE_CHECKING = False  # importing typing for its own constant would slow the start

if TYPE_CHECKING:
    from payload_lint.api import *  # noqa: F403
else:

    def _names() -> dict[str, object]:
        from importlib import import_module

        api, compat = import_module("payload_lint.api"), import_module("payload_lint.compat")
        return {name: getattr(api, name) for name in api.__all__} | compat.NAMES

    def __getattr__(name: str) -> object:
        if "__all__" not in globals():
            globals().update(names := _names(), __all__=list(names))
        if name not in globals():
            raise AttributeError(f"module 'payload_lint' has no attribute '{name}'")
        return globals()[name]

    def __dir__() -> list[str]:
        return __getattr__("__all__")
