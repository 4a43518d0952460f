"""The variables that a check's expressions can name, and their values for one part of a manifest."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from payload_lint.cel.types import DYN, STRING, Type
from payload_lint.cel.values import UNKNOWN, OpenList, Partial
from payload_lint.model.manifest.annotations import as_written
from payload_lint.model.manifest.field import Field, short_path
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.read.templates.unknowns import MORE, is_unknown
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.util.wording import near_miss, shortened

PARTS = ("self", "object", "template")
VARIABLES: dict[str, Type] = dict.fromkeys((*PARTS, *(f"written.{part}" for part in PARTS)), DYN)
VARIABLES |= dict.fromkeys(("title", "path", "text", "meant"), STRING)


class Subject(NamedTuple):
    """What a check is asked about: `at` is a manifest, its pod, a container, or a field of one of them."""

    manifest: Manifest
    at: Field

    def part(self, name: str) -> Field:
        """The field that one of PARTS stands for."""
        return {"self": self.at, "object": self.manifest.at(), "template": self.manifest.template}[name]


class Scope(Mapping[str, Any]):
    """The values of some variables. Each is worked out only if it is read, as an object may be large."""

    def __init__(
        self, names: Iterable[str], subject: Subject, payload: Payload, facts: dict[str, str], near: list[str]
    ) -> None:
        self._names = set(names)
        self._subject = subject
        self._payload = payload
        self._facts = facts
        self._near = near

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        manifest, at = self._subject
        if name in self._facts:
            return list(self._payload.release.names(self._facts[name]))
        if name == "title":
            return str(manifest)
        if name == "path":
            return short_path(at)
        if name == "text":
            return shortened(str(as_written(at.value)))
        if name == "meant":
            return self._word_meant()
        return self._part(name)

    def _part(self, name: str) -> Any:
        manifest, at = self._subject.manifest, self._subject.part(name.removeprefix("written."))
        if at.value is None:
            return {}
        is_as_written = name.startswith("written.")
        converted, key = _converted_parts(self._payload), (manifest, at.path, is_as_written)
        if key not in converted:
            if is_as_written:
                converted[key] = _as_text(at.value)
            else:
                left_to_code = self._payload.release.names("operands/filled_in") if manifest.origin.is_operand else ()
                converted[key] = _as_known(at.value, at.path, frozenset(left_to_code))
        return converted[key]

    def _word_meant(self) -> Any:
        at = self._subject.at
        if at.is_unknown:
            return UNKNOWN
        text = as_written(at.value)
        if text in self._near:
            return ""
        return near_miss(text, self._near) or ""


class WrittenScope(Scope):
    """For messages. An unknown value is the text that stands in its place."""

    def _part(self, name: str) -> Any:
        return super()._part("written." + name.removeprefix("written."))


@once_per_payload
def _converted_parts(payload: Payload) -> dict[object, Any]:
    """Many checks read one pod, and some read it for each of its mounts."""
    return {}


def _as_known(value: Any, path: KeyPath, left_to_code: frozenset[str]) -> Any:
    """A value as the API server will have it: with no nulls, and unknown where an operator's code decides."""
    if is_unknown(value):
        return UNKNOWN
    if type(value) is list:
        items = [_as_known(item, (*path, index), left_to_code) for index, item in enumerate(value) if item != MORE]
        return OpenList(items) if MORE in value else items
    if type(value) is not dict:
        return value
    unknown_keys: frozenset[str] = frozenset()
    if _is_filled_in(path):
        unknown_keys = frozenset(key for key in left_to_code if value.get(key) in (None, "", {}))
    entries = {
        key: _as_known(entry, (*path, key), left_to_code)
        for key, entry in value.items()
        if entry is not None and not is_unknown(key) and key not in unknown_keys
    }
    if any(map(is_unknown, value)):
        return Partial(entries)
    return Partial(entries, unknown_keys) if unknown_keys else entries


def _is_filled_in(path: KeyPath) -> bool:
    """Whether operators add fields to the mapping at a path: an object, its metadata, its spec, or a container."""
    return path in ((), ("metadata",), ("spec",)) or path[-2:-1] in (("containers",), ("initContainers",))


def _as_text(value: Any) -> Any:
    if type(value) is list:
        return [_as_text(item) for item in value]
    if type(value) is dict:
        return {str(key): _as_text(entry) for key, entry in value.items() if entry is not None}
    return str(value) if is_unknown(value) else value
