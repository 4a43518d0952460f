"""What --diff prints: a patch that `git apply` and `patch -p1` take."""

import difflib
import os
import re

from payload_lint.engine.fixes.fixer import Fixed


def patch(fixed: Fixed) -> bytes:
    lines: list[bytes] = []
    for path, after in sorted(fixed.after.items()):
        before, name = fixed.before[path], os.fsencode(os.path.relpath(path))
        if b" " in name:
            name += b"\t"  # as git marks the end of such a name
        old_name = b"/dev/null" if before is None else b"a/" + name
        for line in difflib.diff_bytes(
            difflib.unified_diff, _lines(before or b""), _lines(after), old_name, b"b/" + name
        ):
            lines.append(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n")
    return b"".join(lines)


def _lines(data: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", data)
