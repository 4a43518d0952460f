"""Holds a manifest against the schema of its kind: a built-in table, or the CRDs that ship with it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.solver import Space
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.keywords import fields_of
from payload_lint.model.schema.kinds import Kinds
from payload_lint.model.schema.validator import ENVELOPE, Departure, Surveyor
from payload_lint.release.kubernetes import Schema


class Flaw(NamedTuple):
    """A departure from `schema`, which describes the whole manifest and comes from `crd` if that is set."""

    manifest: Manifest
    kind: Departure
    at: Field
    message: str
    schema: Schema
    crd: Manifest | None = None
    witness: Cluster | None = None


def find_flaws(manifests: Iterable[Manifest], kinds: Kinds, space: Space) -> Iterator[Flaw]:
    """A tombstone is decoded but never sent, so only its types count; and only on the typed path."""
    for flaw in _all_flaws(manifests, kinds, space):
        manifest, path, typed = flaw.manifest, flaw.at.path, kinds.is_typed(flaw.manifest)
        if flaw.kind == "type" and path[:2] == ("metadata", "annotations"):
            continue  # the CVO sees no annotations, and never gets this far
        if flaw.kind == "type" and typed and flaw.at.value is None:
            continue  # Go reads a null as the zero value
        # The server discards a status, and a Go type sends every required field.
        unsent = manifest.tombstone or path[:1] == ("status",) or (typed and flaw.crd and flaw.kind == "missing")
        counts_anyway = flaw.kind == "unknown" and manifest.is_a("ClusterOperator")
        if not unsent or (typed and flaw.kind == "type") or counts_anyway:
            yield flaw


def _all_flaws(manifests: Iterable[Manifest], kinds: Kinds, space: Space) -> Iterator[Flaw]:
    built_in, custom = Surveyor(go_types=True), Surveyor(go_types=False)
    metadata = {"metadata": kinds.table.schema("meta.v1.ObjectMeta")}
    any_object: Schema = {"properties": metadata, "additionalProperties": True}
    for manifest in manifests:
        schema = kinds.built_in_schema(manifest) or any_object
        for kind, path, message in built_in.survey(manifest.body, schema):
            yield Flaw(manifest, kind, manifest.at(*path), message, schema)
        if schema is any_object and (definition := kinds.of(manifest)):
            yield from _custom_flaws(manifest, definition.crds, metadata, custom, space)


def _custom_flaws(
    manifest: Manifest, crds: Iterable[Manifest], metadata: Schema, surveyor: Surveyor, space: Space
) -> Iterator[Flaw]:
    body = {key: value for key, value in manifest.body.items() if key not in ENVELOPE}
    by_variant: list[list[Flaw]] = []
    for crd in crds:
        witness = space.witness([manifest.condition, crd.condition])
        if witness and (schema := crd.schema(manifest.version)):
            found = [d for d in surveyor.survey(body, schema) if not d.path or d.path[0] not in ENVELOPE]
            whole = schema | {"properties": fields_of(schema) | metadata}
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
