"""Safe access to decoded documents, which may hold anything at any key."""

from collections.abc import Iterator, Mapping
from typing import Any, Final, NamedTuple

from payload_lint.model.manifest.answers import NO, UNKNOWN, YES, Answer, is_among
from payload_lint.read.files.source import SourceFile
from payload_lint.read.templates.unknowns import MORE, UnknownValue, is_open
from payload_lint.read.yaml.documents import KeyPath, path_text


class Identity(NamedTuple):
    """What makes two manifests the same object. With no name, it stands for the kind itself."""

    group: str
    kind: str
    namespace: str = ""
    name: str = ""

    def __str__(self) -> str:
        if self.name:
            return f'{self.kind} "{self.name}"'
        return f"the kind {self.kind}.{self.group or 'core'}"

    @property
    def qualified(self) -> str:
        """`Kind "namespace/name"`."""
        if self.namespace:
            return f'{self.kind} "{self.namespace}/{self.name}"'
        return str(self)

    @property
    def address(self) -> str:
        """`Kind/namespace/name`, which is not wording, and so may be part of a fingerprint."""
        if self.namespace:
            return f"{self.kind}/{self.namespace}/{self.name}"
        return f"{self.kind}/{self.name}"

    @property
    def api(self) -> "Identity":
        return Identity(self.group, self.kind)


class Document:
    """A decoded document, and the file and chunk that it came from. Indexing it gives a Field.

    `repeated` lists the keys that it has twice. `root` is its key path in the chunk, if it is only a part of that.
    `written_at` has the key paths below `root` of the fields that are written under other keys.
    """

    identity: Identity | None = None
    root: KeyPath = ()
    written_at: Mapping[KeyPath, KeyPath] = {}

    def __init__(self, file: SourceFile, chunk: int, body: Any, repeated: tuple[KeyPath, ...] = ()) -> None:
        self.file: Final = file
        self.chunk: Final = chunk
        self.body: Final = body
        self.repeated: Final = repeated

    def __getitem__(self, key: str) -> "Field":
        return Field(self, (key,), _value_at(self.body, key))

    def at(self, *path: str | int) -> "Field":
        """The field at a key path; with none, the whole document."""
        return Field(self, (), self.body).at(*path)


class Field:
    """A place in a document, and the value there: None if it is absent.

    No access fails. A value of an unexpected type reads as empty, so a rule needs no type checks.

    In an operand, a value may be unknown, and a mapping or a list may be open to entries that are not written out.
    Whatever may be there is unknown too. An unknown field is true and its value is not None, so a rule that reports
    what is absent needs no care. One that reports what is there asks `is_set`, `equals` or `has`.
    """

    __slots__ = ("path", "source", "value")

    def __init__(self, source: Document, path: KeyPath, value: Any) -> None:
        self.source = source
        self.path = path
        self.value = value

    def __getitem__(self, step: str | int) -> "Field":
        """The field at a key of a mapping, or at a position in a list. A negative position counts from the end."""
        value = self.value
        if type(value) is list and type(step) is int and -len(value) <= step < len(value):
            return Field(self.source, (*self.path, step % len(value)), value[step])
        return Field(self.source, (*self.path, step), _value_at(value, step))

    def at(self, *path: str | int) -> "Field":
        """The field some steps further down."""
        field = self
        for step in path:
            field = field[step]
        return field

    def __len__(self) -> int:
        """How many items a list has, or how many keys a mapping has."""
        return len(self.value) if type(self.value) in (list, dict) else 0

    def __iter__(self) -> Iterator["Field"]:
        """The items of a list, less those of which nothing is known."""
        if type(self.value) is list:
            for index, item in enumerate(self.value):
                if not _may_be_anything(item):
                    yield Field(self.source, (*self.path, index), item)

    def items(self) -> Iterator[tuple[str, "Field"]]:
        """The known keys of a mapping, with their fields."""
        for key, value in self.mapping.items():
            if type(key) is not UnknownValue:
                yield key, Field(self.source, (*self.path, key), value)

    def __contains__(self, key: str) -> bool:
        """Whether the key is written out in a mapping, or the item in a list."""
        return type(self.value) in (dict, list) and key in self.value

    def __bool__(self) -> bool:
        return bool(self.value)

    def __str__(self) -> str:
        """The key path, as in `spec.ports[0].name`."""
        return path_text(self.path)

    @property
    def text(self) -> str:
        """For an unknown, this is the text that stands in its place."""
        return self.value if isinstance(self.value, str) else ""

    @property
    def known_text(self) -> str:
        """Empty for an unknown. It is for judging the form of a value."""
        return self.value if type(self.value) is str else ""

    @property
    def texts(self) -> list[str]:
        if self.is_unknown:
            return [MORE]
        if type(self.value) is not list:
            return []
        return [item for item in self.value if isinstance(item, str)]

    @property
    def mapping(self) -> dict[str, Any]:
        if self.is_unknown:
            return {MORE: MORE}
        return self.value if type(self.value) is dict else {}

    @property
    def is_unknown(self) -> bool:
        """Whether the value, or a part of its text, is up to an operator's code."""
        return type(self.value) is UnknownValue

    @property
    def is_open(self) -> bool:
        """Whether a mapping or a list may have other entries than those that are written out."""
        return is_open(self.value)

    @property
    def is_present(self) -> bool:
        """Whether it surely has a value, though that may be empty, false or 0."""
        return self.value is not None and not _may_be_anything(self.value)

    @property
    def is_set(self) -> bool:
        """Whether it surely has a value that is not empty, false or 0."""
        return bool(self.value) and not _may_be_anything(self.value)

    def column(self, *path: str) -> list[Any]:
        """The scalar at a key path in each item of a list that has one, with an unknown if the list may have more."""
        values = [item.at(*path).value for item in self]
        scalars = [value for value in values if isinstance(value, str | int | float)]
        return [*scalars, MORE] if self.is_open else scalars

    def equals(self, *values: Any) -> Answer:
        """Whether it is one of some scalars."""
        return is_among(self.value, values)

    def has(self, entry: str) -> Answer:
        """Whether a mapping has the key, or a list has the item."""
        if entry in self and entry != MORE:
            return YES
        if self.is_unknown:
            return UNKNOWN
        return is_among(entry, self.value) if type(self.value) in (dict, list) else NO

    @property
    def parent(self) -> "Field":
        return self.source.at(*self.path[:-1])

    def strings(self) -> Iterator["Field"]:
        """Every string at or below this field."""
        pending = [(self.path, self.value)]
        while pending:
            path, value = pending.pop()
            if isinstance(value, str):
                yield Field(self.source, path, value)
            elif type(value) is dict or type(value) is list:
                children = value.items() if type(value) is dict else enumerate(value)
                pending += reversed([((*path, step), child) for step, child in children])


def _value_at(holder: Any, step: str | int) -> Any:
    if type(holder) is dict:
        return holder.get(step, holder.get(MORE))
    return MORE if is_open(holder) else None


def _may_be_anything(value: Any) -> bool:
    return type(value) is UnknownValue and value.may_be_anything


def short_path(at: Field) -> str:
    """A key path, less the start of a long one."""
    return str(at) if len(at.path) <= 6 else "..." + path_text(at.path[-5:])


def path_in_chunk(at: Field) -> KeyPath:
    """The key path at which a field is written."""
    for path, written in at.source.written_at.items():
        if at.path[: len(path)] == path:
            return at.source.root + written + at.path[len(path) :]
    return at.source.root + at.path


def first_document(file: SourceFile) -> Document:
    """A file's first document; its body is None if the file has none."""
    for value, chunk, repeated in file.decoded.documents:
        return Document(file, chunk, value, repeated)
    return Document(file, 0, None)


class Position(NamedTuple):
    """A place in a file that is not a key of a document."""

    file: SourceFile
    line: int = 1
    column: int = 1
