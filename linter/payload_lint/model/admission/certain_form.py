"""An object as admission is certain to see it. Whatever the server may default, allocate or rewrite is unknown."""

from typing import Any, Literal, NamedTuple

from payload_lint.cel.shapes import as_untyped
from payload_lint.cel.values import UNKNOWN, Partial
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.schema.keywords import fields_of, required_of
from payload_lint.model.schema.walk import child_schema
from payload_lint.model.update.stored import Body, StoredForm
from payload_lint.release.facts import Release
from payload_lint.release.kubernetes import Schema
from payload_lint.util.quantities import is_canonical

# Whether an object is being created, or has been stored; or has been stored, and others may have edited it since.
Past = Literal["new", "stored", "edited"]


class Doubt(NamedTuple):
    """A field that the stored form is not certain of, and `how`, as stored.yaml describes that."""

    path: tuple[str, ...]
    how: str


# What controllers and administrators add to a stored object, and the CVO's merge keeps.
_EDITS = [Doubt(path, "extended") for path in [(), ("data",), ("metadata", "labels"), ("metadata", "annotations")]]


def certain_form(body: Body, manifest: Manifest, payload: Payload, past: Past = "new") -> dict[str, Any]:
    """A body of a manifest's kind, as a value for CEL."""
    form, types = StoredForm(manifest, payload), _go_types(payload)
    stored = form.stored(body)
    doubts = [Doubt(("status",), "rewritten")]
    if past != "new":  # a mapping that the server once filled in keeps those keys beside any that the CVO adds
        filled_in = [doubt for doubt in types.doubts_about(form.schema or {}) if doubt.how == "filled-in"]
        doubts += [doubt._replace(how="extended") for doubt in filled_in]
    if past == "edited":
        doubts += _EDITS
    if form.schema and not form.crd:
        seen = types.mapping(stored, body, form.schema, doubts)
    else:
        with_metadata = {"properties": {"metadata": payload.kinds.table.schema("meta.v1.ObjectMeta")}}
        seen = types.mapping(stored, body, with_metadata, doubts)
        if form.schema and payload.kinds.is_typed(manifest):  # its Go type adds and drops empty values
            seen = Partial(types.mapping(stored, body, form.schema, doubts) | seen)
        elif form.schema:
            seen = Partial(as_untyped(stored) | seen, None if past == "edited" else frozenset(["status"]))
    if not payload.kinds.stored_identity(manifest).namespace:
        seen.get("metadata", {}).pop("namespace", None)
    seen.update(apiVersion=manifest.api_version, kind=manifest.kind)
    return seen


class _GoTypes:
    def __init__(self, release: Release) -> None:
        self._complete = frozenset(release.names("stored/complete"))
        self._doubts: dict[str | None, list[Doubt]] = {}
        for entry in release.entries("stored/doubts"):
            paths = [(*entry.get("under", ()), name) for name in entry["names"]]
            self._doubts.setdefault(entry["at"], []).extend(Doubt(path, entry["how"]) for path in paths)

    def doubts_about(self, schema: Schema) -> list[Doubt]:
        return self._doubts.get(schema.get("title"), [])

    def mapping(self, stored: Body, written: Any, schema: Schema, doubts: list[Doubt]) -> dict[str, Any]:
        """A struct or a map of the stored form. `written` is the same part of the manifest, which has no defaults."""
        doubts = [*doubts, *self.doubts_about(schema)]
        written = written if type(written) is dict else {}
        is_struct = "properties" in schema
        is_incomplete = is_struct and schema.get("title") not in self._complete
        entries = {}
        for key, value in stored.items():
            field = child_schema(schema, key) or {}
            inner = [doubt._replace(path=doubt.path[1:]) for doubt in doubts if doubt.path[:1] == (key,)]
            if Doubt((), "gated") in inner or Doubt((), "rewritten") in inner:
                continue
            if (is_incomplete or Doubt((), "filled-in") in inner) and not written.get(key):
                continue
            holds_struct = bool(fields_of(field))
            if is_struct and (not field or value is None or (value == {} and not holds_struct)):
                continue  # Go drops these
            if is_incomplete and not holds_struct:
                inner.append(Doubt((), "extended"))
            entries[key] = self._value(value, written.get(key), field, inner)
        if is_incomplete or Doubt((), "extended") in doubts:
            return Partial(entries)
        doubted = [path[0] for path, how in doubts if path and (how != "gated" or path[0] in stored)]
        unknown_keys = frozenset([*doubted, *required_of(schema)]).difference(entries)
        return Partial(entries, unknown_keys) if unknown_keys else entries

    def _value(self, stored: Any, written: Any, schema: Schema, doubts: list[Doubt]) -> Any:
        if type(stored) is dict:
            return self.mapping(stored, written, schema, doubts)
        if type(stored) is list:
            written_items = dict(enumerate(written)) if type(written) is list else {}
            item_schema = child_schema(schema, 0) or {}
            return [self._value(item, written_items.get(at), item_schema, []) for at, item in enumerate(stored)]
        return _scalar(stored, schema.get("format"))


@once_per_payload
def _go_types(payload: Payload) -> _GoTypes:
    return _GoTypes(payload.release)


def _scalar(value: Any, format: str | None) -> Any:
    """Go makes an empty value of a null, and spells quantities, times and base64 in its own way."""
    if value is None or format == "date-time" or (format == "byte" and not str(value).isprintable()):
        return UNKNOWN
    if format == "quantity":
        return str(value) if is_canonical(str(value)) else UNKNOWN
    return as_untyped(value)
