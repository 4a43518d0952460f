"""The Go templates in the CVO's own manifests: fields, string literals, `index .Images`, comments and `if`."""

import re
from typing import NamedTuple

from payload_lint.read.yaml.documents import Dialect, Refusal
from payload_lint.util.wording import did_you_mean, shortened

_STRING = rb'"(?:[^"\\\n]|\\.)*+"|`[^`]*+`'
_ACTION = re.compile(rb"\{\{(-\s)?((?:/\*.*?\*/|" + _STRING + rb'|[^"`])*?)(\s-)?\}\}', re.DOTALL)
_WORD = re.compile(_STRING + rb"|\S+")
_ESCAPES = {b"n": b"\n", b"t": b"\t"}
_IMAGE = b"release.invalid/payload@sha256:" + b"0" * 64
_FIELDS = {b".ReleaseImage": _IMAGE, b".ClusterProfile": b"self-managed-high-availability"}


class Rendered(NamedTuple):
    """A template's output, and its source with each action masked, which parses and keeps every position."""

    output: bytes
    layout: bytes


def render(data: bytes, dialect: Dialect) -> Rendered:
    """Render for the dialect's profile. Raises Refusal for an error, or for a construct that we do not evaluate."""
    output, layout = bytearray(), bytearray()
    branches: list[bool] = []
    done, trim = 0, False
    while True:
        start = data.find(b"{{", done)
        text = data[done:start] if start >= 0 else data[done:]
        layout += text if all(branches) else _blank(text)
        text = text.lstrip() if trim else text
        action = _ACTION.match(data, start) if start >= 0 else None
        if all(branches):
            output += text.rstrip() if action and action[1] else text
        try:
            if not action:
                if start >= 0 or branches:
                    raise Refusal('"{{" is never closed' if start >= 0 else '"if" has no "end"')
                return Rendered(bytes(output), bytes(layout))
            value = _run(action[2].strip(), branches, dialect)
        except Refusal as refusal:
            kind, message = refusal.problem[:2]
            kind = "bad-template" if kind == "refused" else kind
            raise Refusal(f"Go template: {message}", data.count(b"\n", 0, max(start, done)) + 1, kind=kind) from None
        shown = bool(value) and all(branches)
        output += value if shown else b""
        layout += _blank(action[0], b"x" if shown else b" ")
        done, trim = action.end(), bool(action[3])


def _run(action: bytes, branches: list[bool], dialect: Dialect) -> bytes:
    words = _WORD.findall(action)
    if action.startswith(b"/*"):
        return b""
    if words in ([b"else"], [b"end"]):
        if not branches:
            raise Refusal(f'"{action.decode()}" has no "if"')
        taken = branches.pop()
        branches += [not taken] if action == b"else" else []
        return b""
    if words[:1] == [b"if"]:
        branches.append(_evaluate(words[1:], dialect) != b"")
        return b""
    return _evaluate(words, dialect)


def _evaluate(words: list[bytes], dialect: Dialect) -> bytes:
    match words:
        case []:
            raise Refusal("an action is empty")
        case [b".ClusterProfile"] if dialect.profile:
            return dialect.profile.encode()
        case [word] if word in _FIELDS:
            return _FIELDS[word]
        case [word] if re.fullmatch(_STRING, word):
            if word.startswith(b"`"):
                return word[1:-1]
            return re.sub(rb"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), word[1:-1])
        case [b"index", b".Images", _] if dialect.template_has_images:
            return _IMAGE
        case [word] if dialect.template_has_images and word.startswith(b".Images"):
            return _IMAGE
        case [b"eq" | b"ne" as test, left, right]:
            same = _evaluate([left], dialect) == _evaluate([right], dialect)
            return b"true" if same == (test == b"eq") else b""
        case [word] | [b"index", word, _] if re.fullmatch(rb"[.$]\w[\w.]*", word):
            name, known = word.decode(), [field.decode() for field in _FIELDS]
            raise Refusal(f'"{shortened(name)}" is not defined{did_you_mean(name, known)}')
    shown = shortened(b" ".join(words).decode(errors="replace"), 40)
    raise Refusal(f'payload-lint cannot evaluate "{shown}"', kind="unknown")


def _blank(text: bytes, filler: bytes = b" ") -> bytes:
    return re.sub(rb"[^\r\n]", filler, text)
