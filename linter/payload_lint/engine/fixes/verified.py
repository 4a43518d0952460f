"""Makes one edit, and proves that it changed the parsed file in the intended way and in no other."""

import json
from typing import Any

from payload_lint.engine.fixes.text import Editor, Unfixable
from payload_lint.model.finding import Move, Quote, Remove, SetValue
from payload_lint.model.manifest.field import Document, Field
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.read.yaml.positions import Layout


class Outdated(Unfixable):
    """An earlier fix has changed what this one is about. The next pass will look again."""


def edited(file: SourceFile, data: bytes, chunk: int, edit: SetValue | Quote | Remove | Move) -> bytes:
    """The content after the edit. Raises Unfixable rather than return anything that is not verified."""
    before = file.decode(data)
    # A round trip through JSON copies the values, and parts those that aliases share.
    expected = json.loads(json.dumps({document.chunk: document.value for document in before.documents}))
    at = Document(file, chunk, expected.get(str(chunk))).at(*edit.at.path)
    if at.value != edit.at.value or (not isinstance(edit, SetValue) and not _exists(at)):
        raise Outdated("another fix changed the same key")
    layout = file.layout(data)
    editor = Editor(layout, chunk)

    if isinstance(edit, Remove):
        text = editor.remove(take(at))
    elif isinstance(edit, Move):
        text = _moved(file, editor, at, edit.to)
    else:
        value = edit.value if isinstance(edit, SetValue) else editor.written(at.path)
        text = editor.set(at.path, value)
        put(at, value)

    result = text.encode(errors="surrogateescape")
    if result == data:
        raise Outdated("it is already done")
    after = file.decode(result)
    actual = {str(document.chunk): document.value for document in after.documents}
    if json.dumps(actual, sort_keys=True) != json.dumps(expected, sort_keys=True) or len(after.problems) != len(
        before.problems
    ):
        raise Unfixable("the edited file would not parse to the intended document")
    if _comments(file.layout(result), chunk) != _comments(layout, chunk):
        raise Unfixable("the edit would lose a comment")
    return result


def _moved(file: SourceFile, editor: Editor, at: Field, to: KeyPath) -> str:
    if _exists(at.source.at(*to)):
        raise Unfixable(f"{at.source.at(*to)} is already set")
    put(at.source.at(*to), at.value)
    if to[:-1] == at.path[:-1]:
        del at.parent.value[at.path[-1]]
        return editor.rename(at.path, str(to[-1]))
    lines = editor.lines_of(at.path)
    pasted = editor.paste(to, at.value, lines)
    editor = Editor(file.layout(pasted.encode(errors="surrogateescape")), at.source.chunk)
    gone = take(at)
    return editor.cut(gone) if lines else editor.remove(gone)


def _exists(at: Field) -> bool:
    step = at.path[-1] if at.path else None
    return step in at.parent.mapping if isinstance(step, str) else at.value is not None


def put(at: Field, value: Any) -> None:
    """Set a key in a decoded document, adding its parents."""
    parent = at.parent
    if parent.value is None and parent.path:
        put(parent, {})
    try:
        at.parent.value[at.path[-1]] = value
    except (TypeError, IndexError):
        raise Unfixable("there is no mapping to add the key to") from None


def take(at: Field) -> KeyPath:
    """Delete a key from the expected document, or its parent if it has no other; and return which went."""
    parent = at.parent
    if len(parent.mapping) == 1 and parent.path and isinstance(parent.path[-1], str):
        at = parent
    del at.parent.value[at.path[-1]]
    return at.path


def _comments(layout: Layout, chunk: int) -> list[str]:
    return sorted(comment for _, comment in layout.comments(chunk))
