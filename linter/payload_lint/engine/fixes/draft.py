"""A file while it is being fixed."""

from itertools import pairwise

from payload_lint.engine.fixes.text import Unfixable
from payload_lint.engine.fixes.verified import Outdated, edited
from payload_lint.model.finding import Move, Quote, Remove, SetValue
from payload_lint.read.files.source import SourceFile

_MOST_DOCUMENTS_WHOLE = 20


class Draft:
    """Verifying an edit decodes the text around it, so a file of many documents is edited one document at a time."""

    def __init__(self, file: SourceFile) -> None:
        self._file, self.original = file, file.data
        layout = file.layout()
        chunks = layout.chunks
        self._in_parts = len(chunks) > _MOST_DOCUMENTS_WHOLE and not layout.is_template
        bounds = [bound for chunk in chunks for bound in (chunk.start, chunk.end)] if self._in_parts else []
        self.parts = [file.data[start:end] for start, end in pairwise([0, *bounds, len(file.data)])]

    def part_of(self, chunk: int) -> int:
        return 2 * chunk + 1 if self._in_parts else 0

    def edit(self, text: bytes, edit: SetValue | Quote | Remove | Move) -> bytes:
        """The text of a part after an edit. Raises Unfixable if that cannot be made."""
        result = edited(edit.at.source.file, text, 0 if self._in_parts else edit.at.source.chunk, edit)
        if result == text:
            raise Outdated("it is already done")
        return result

    def content(self) -> bytes:
        """The whole file. Raises Unfixable if its parts mean something else together than alone."""
        data = b"".join(self.parts)
        if self._in_parts:
            alone = [one.value for part in self.parts[1::2] for one in self._file.decode(part).documents]
            if alone != [one.value for one in self._file.decode(data).documents]:
                raise Unfixable("the edited file would not parse to the intended documents")
        return data
