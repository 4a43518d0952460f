"""Holds a manifest against the schema of its kind: a built-in table, or the CRDs that ship with it."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.condition import Cluster
from payload_lint.model.field import Field
from payload_lint.model.kinds import Kinds
from payload_lint.model.manifest import Manifest
from payload_lint.model.space import Space
from payload_lint.model.survey import Departure, survey
from payload_lint.release.tables import Schema

_COMMON = ("apiVersion", "kind", "metadata")


class Flaw(NamedTuple):
    """A departure from `schema`, which describes the whole manifest and comes from `crd` if that is set."""

    manifest: Manifest
    kind: Departure
    at: Field
    message: str
    schema: Schema
    crd: Manifest | None = None
    witness: Cluster | None = None


def flaws_of(manifest: Manifest, kinds: Kinds, space: Space) -> Iterator[Flaw]:
    """A tombstone is decoded but never sent, so only its types count; and only on the typed path."""
    typed = kinds.is_typed(manifest)
    for flaw in _all_flaws(manifest, kinds, space):
        path = flaw.at.path
        if flaw.kind == "type" and path[:2] == ("metadata", "annotations"):
            continue  # the CVO sees no annotations, and never gets this far
        if flaw.kind == "type" and typed and flaw.at.value is None:
            continue  # Go reads a null as the zero value
        # The server discards a status, and a Go type sends every required field.
        unsent = manifest.tombstone or path[:1] == ("status",) or (typed and flaw.crd and flaw.kind == "missing")
        counts_anyway = flaw.kind == "unknown" and manifest.is_a("ClusterOperator")
        if not unsent or (typed and flaw.kind == "type") or counts_anyway:
            yield flaw


def _all_flaws(manifest: Manifest, kinds: Kinds, space: Space) -> Iterator[Flaw]:
    schema = kinds.built_in_schema(manifest)
    common: Schema = {
        "properties": {"metadata": kinds.table.schema("meta.v1.ObjectMeta")},
        "additionalProperties": True,
    }
    for kind, path, message in survey(manifest.body, schema or common, go_types=True):
        yield Flaw(manifest, kind, manifest.at(*path), message, schema or common)
    if schema or not (definition := kinds.of(manifest)):
        return

    body = {key: value for key, value in manifest.body.items() if key not in _COMMON}
    by_variant: list[list[Flaw]] = []
    for crd in definition.crds:
        witness = space.witness([manifest.condition, crd.condition])
        if witness and (schema := crd.schema(manifest.version)):
            found = [d for d in survey(body, schema, go_types=False) if not d.path or d.path[0] not in _COMMON]
            whole = schema | {"properties": {**_fields(schema), **common["properties"]}}
            by_variant.append(
                [Flaw(manifest, k, manifest.at(*path), text, whole, crd, witness) for k, path, text in found]
            )
    seen = set()
    for flaw in (flaw for flaws in by_variant for flaw in flaws):
        # A field that some variant knows is there for that variant's feature set.
        everywhere = all(any(other.at.path == flaw.at.path for other in flaws) for flaws in by_variant)
        if flaw.at.path not in seen and (flaw.kind != "unknown" or everywhere):
            seen.add(flaw.at.path)
            yield flaw


def _fields(schema: Schema) -> Schema:
    fields = schema.get("properties")
    return fields if type(fields) is dict else {}
