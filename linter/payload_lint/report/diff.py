"""What --diff prints: a patch that `git apply` and `patch -p1` take, with paths from the top of the repository."""

import difflib
import os
import re

from payload_lint.engine.fixes.passes import Fixed
from payload_lint.engine.triage.secret_lines import secret_lines
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.source import SourceFile


def patch(fixed: Fixed) -> tuple[bytes, list[str]]:
    """The patch, and the files that are left out of it because it would show a secret."""
    parts, withheld = [], []
    for path, after in sorted(fixed.after.items()):
        before = fixed.before[path]
        hunks = (_hunks(before or b"", after, context) for context in (3, 2, 1))
        body = next((text for text in hunks if text is not None), None)
        if body is None:
            withheld.append(path)
        else:
            parts.append(_header(path, is_new=before is None) + body)
    return b"".join(parts), withheld


def _header(path: str, is_new: bool) -> bytes:
    real = os.path.realpath(path)
    name = os.fsencode(os.path.relpath(real, repository_root(real) or "."))
    old, new = _quoted(b"a/" + name), _quoted(b"b/" + name)
    end = b"\n"
    if b" " in new and not new.startswith(b'"'):
        end = b"\t\n"  # as git marks the end of such a name
    source = b"--- " + old + end
    if is_new:
        source = b"new file mode 100644\n--- /dev/null\n"
    return b"diff --git " + old + b" " + new + b"\n" + source + b"+++ " + new + end


def _hunks(before: bytes, after: bytes, context: int) -> bytes | None:
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (before, after))
    lines = list(difflib.diff_bytes(difflib.unified_diff, old, new, n=context))[2:]
    secret = secret_lines(SourceFile("", before))
    for start, count in (match.groups() for line in lines if (match := re.match(rb"@@ -(\d+),?(\d*)", line))):
        if not secret.isdisjoint(range(int(start), int(start) + int(count or 1))):
            return None
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)


def _quoted(name: bytes) -> bytes:
    escaped = re.sub(rb'[\0-\x1f\x7f"\\]', lambda match: b"\\%03o" % match[0][0], name)
    return name if escaped == name else b'"' + escaped + b'"'
