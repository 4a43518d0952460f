"""Tells from its text whether a file holds a Kubernetes object, since a template or a broken file does not decode."""

import re

from payload_lint.util.wording import near_miss

_KEY = re.compile(rb"""^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?( *)(?:\{\{.*\}\})?["']?(\w+)["']?[ \t]*:""", re.MULTILINE)
_FLOW_MAPPING = re.compile(rb"""^(?:\xef\xbb\xbf)?\{\s*["']?\w""", re.MULTILINE)


def holds_object(data: bytes) -> bool:
    """It takes `apiVersion`, `kind` and some content among the outermost keys. One may be lacking, and any misspelt."""
    keys = _outermost_keys(data.replace(b"\0", b""))  # UTF-16 has zeros between its letters
    has_version, has_kind, has_metadata = (
        key in keys or near_miss(key, keys) is not None for key in ("apiVersion", "kind", "metadata")
    )
    if has_version and has_kind:
        return has_metadata or "spec" in keys or "items" in keys
    return has_metadata and (has_version or has_kind)


def _outermost_keys(data: bytes) -> set[str]:
    if _FLOW_MAPPING.search(data):
        return {name.decode() for name in re.findall(rb"""\b(\w+)["']?\s*:""", data)}
    keys = _KEY.findall(data)
    outermost = min((len(indent) for indent, _ in keys), default=0)
    return {name.decode() for indent, name in keys if len(indent) == outermost}
