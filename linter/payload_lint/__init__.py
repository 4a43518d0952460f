"""The public API, for rules and plug-ins: the names in api.py. docs/plugins.md shows it in use.

They load on first use, so that the program starts, and can be interrupted quietly, before anything heavy is imported.
"""

TYPE_CHECKING = False  # typing's own would cost its import

if TYPE_CHECKING:
    from payload_lint.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        api = import_module("payload_lint.api")
        if name != "__all__" and name not in api.__all__:
            raise AttributeError(f"module 'payload_lint' has no attribute '{name}'")
        return getattr(api, name)
