"""A file while it is being fixed. Verifying an edit decodes the text around it, so that text is kept short."""

from bisect import bisect_left, insort
from itertools import pairwise
from typing import NamedTuple

from payload_lint.engine.fixes.text import Unfixable
from payload_lint.engine.fixes.verified import Outdated, edited
from payload_lint.model.finding import Move, Quote, Remove, SetValue
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.decode import decode
from payload_lint.read.yaml.positions import Layout
from payload_lint.read.yaml.template import variants_of

_MOST_DOCUMENTS_WHOLE = 20
KeyEdit = SetValue | Quote | Remove | Move


def draft_of(file: SourceFile) -> "Draft":
    if file.origin.is_operand and variants_of(file.data, file.dialect):
        return TemplateDraft(file)
    return PlainDraft(file)


class PlainDraft:
    """A file of many documents is edited one document at a time."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        layout = file.layout()
        chunks = layout.chunks
        self._in_parts = len(chunks) > _MOST_DOCUMENTS_WHOLE and not layout.is_template
        bounds = [bound for chunk in chunks for bound in (chunk.start, chunk.end)] if self._in_parts else []
        self._parts = [file.data[start:end] for start, end in pairwise([0, *bounds, len(file.data)])]
        self._pending: dict[int, bytes] = {}

    def propose(self, edits: list[KeyEdit]) -> None:
        """Work out some edits, for `accept` to make. Raises Unfixable if one cannot be made."""
        self._pending = {}
        for edit in edits:
            source = edit.at.source
            part, chunk = (2 * source.chunk + 1, 0) if self._in_parts else (0, source.chunk)
            self._pending[part] = edited(source.file, self._pending.get(part, self._parts[part]), chunk, edit)

    def accept(self) -> None:
        for part, text in self._pending.items():
            self._parts[part] = text

    def content(self) -> bytes:
        """The whole file. Raises Unfixable if its parts mean something else together than alone."""
        data = b"".join(self._parts)
        if self._in_parts:
            alone = [one.value for part in self._parts[1::2] for one in self.file.decode(part).documents]
            if alone != [one.value for one in self.file.decode(data).documents]:
                raise Unfixable("the edited file would not parse to the intended documents")
        return data


class _Replacement(NamedTuple):
    start: int
    end: int
    text: str


class TemplateDraft:
    """Each edit is made to one rendered document of an operand's template, and is then carried back to the template."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self._variants = variants_of(file.data, file.dialect)
        self._layouts: dict[int, Layout] = {}
        self._replacements: list[_Replacement] = []  # sorted
        self._pending: list[_Replacement] = []

    def propose(self, edits: list[KeyEdit]) -> None:
        """Work out some edits, for `accept` to make. Raises Unfixable if one cannot be made."""
        self._pending = []
        for edit in edits:
            replacement = self._replacement(edit)
            if _touches(replacement, self._replacements) or _touches(replacement, self._pending):
                raise Outdated("another fix changed the same text")
            insort(self._pending, replacement)

    def _replacement(self, edit: KeyEdit) -> _Replacement:
        source, plain = edit.at.source, self.file.dialect.without_templates
        number = source.file.dialect.variant
        rendering = self._variants[number]
        if number not in self._layouts:
            self._layouts[number] = Layout(_encoded(rendering.output), plain)
        start, end = self._layouts[number].span(source.chunk)
        before = rendering.output[start:end]
        after = edited(source.file.replace(dialect=plain), _encoded(before), 0, edit).decode(errors="surrogateescape")
        change = _difference(before, after)
        in_template = rendering.copied_from(start + change.start, start + change.end)
        if in_template is None:
            raise Unfixable("the edit would touch a template's action")
        return _Replacement(in_template, in_template + change.end - change.start, change.text)

    def accept(self) -> None:
        for replacement in self._pending:
            insort(self._replacements, replacement)

    def content(self) -> bytes:
        """The whole file. Raises Unfixable if an edit that suits one variant breaks another."""
        source, parts, done = self._variants[0].source, [], 0
        for start, end, text in self._replacements:
            parts += [source[done:start], text]
            done = end
        data = _encoded("".join([*parts, source[done:]]))
        before, after = self._flaws(self.file.data), self._flaws(data)
        if len(after) != len(before) or any(new > old for old, new in zip(before, after, strict=True)):
            raise Unfixable("the edited file would not parse to the intended documents")
        return data

    def _flaws(self, data: bytes) -> list[int]:
        """How many problems and repeated keys each variant of a template has."""
        counts = []
        for number in range(len(variants_of(data, self.file.dialect))):
            documents, problems = decode(data, self.file.dialect._replace(variant=number))
            counts.append(len(problems) + sum(len(document.repeated) for document in documents))
        return counts


Draft = PlainDraft | TemplateDraft


def _difference(before: str, after: str) -> _Replacement:
    """The one stretch in which two texts differ."""
    start = _shared_length(before, after)
    same_end = _shared_length(before[start:][::-1], after[start:][::-1])
    return _Replacement(start, len(before) - same_end, after[start : len(after) - same_end])


def _shared_length(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((position for position, (a, b) in pairs if a != b), min(len(first), len(second)))


def _touches(replacement: _Replacement, others: list[_Replacement]) -> bool:
    position = bisect_left(others, replacement)
    neighbours = others[max(position - 1, 0) : position + 1]
    return any(other.start <= replacement.end and replacement.start <= other.end for other in neighbours)


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
