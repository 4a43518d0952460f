"""Files that do not load, or do not load as they were written."""

from payload_lint_rules.syntax.duplicate_key import duplicate_key
from payload_lint_rules.syntax.ignored_file import ignored_file
from payload_lint_rules.syntax.lost_document import lost_document
from payload_lint_rules.syntax.unloadable import unloadable

__all__ = ["duplicate_key", "ignored_file", "lost_document", "unloadable"]
