"""Write docs/rules.md from the rules' docstrings: `make docs`."""

from pathlib import Path

from payload_lint.commands.explain import reference
from payload_lint.engine.running.registry import built_in_rules

PAGE = Path(__file__).resolve().parent.parent / "docs/rules.md"


def text() -> str:
    """The reference for the built-in rules, whatever plug-ins are installed."""
    return reference(built_in_rules())


if __name__ == "__main__":
    PAGE.write_text(text(), encoding="utf-8")
