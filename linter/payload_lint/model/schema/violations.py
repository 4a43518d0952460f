"""Checks a manifest against the schema of its kind: a built-in table, or the CRDs that ship with it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.images import ImageReferences, released_body
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.built_in import BuiltInValidator
from payload_lint.model.schema.custom import custom_faults
from payload_lint.model.schema.custom_resources import discards_status, faults_on_create
from payload_lint.model.schema.json_schema import ViolationKind
from payload_lint.model.schema.keywords import fields_of
from payload_lint.model.schema.kinds import Kinds
from payload_lint.release.kubernetes import Schema


class SchemaViolation(NamedTuple):
    """A place where a manifest breaks `schema`, which describes all of it and comes from `crd` if that is set."""

    manifest: Manifest
    kind: ViolationKind
    at: Field
    message: str
    schema: Schema
    crd: Manifest | None = None
    witness: Cluster | None = None


def find_violations(
    manifests: Iterable[Manifest], kinds: Kinds, solver: Solver, images: ImageReferences | None
) -> Iterator[SchemaViolation]:
    """The violations that have an effect.

    A tombstone is never sent to the server. Only its types matter, and only if the CVO decodes it into a Go type.
    """
    for violation in _all_violations(manifests, kinds, solver, images):
        manifest, path, typed = violation.manifest, violation.at.path, kinds.is_typed(violation.manifest)
        if not manifest.origin.is_for_cvo:
            if _shows_without_cvo(violation):
                yield violation
            continue
        if violation.kind == "type" and path[:2] == ("metadata", "annotations"):
            continue  # the CVO sees no annotations, and never gets this far
        if violation.kind == "type" and typed and violation.at.value is None:
            continue  # Go reads a null as the zero value
        is_sent_anyway = typed and violation.crd and violation.kind == "missing"  # a Go type has every required field
        unsent = manifest.tombstone or is_sent_anyway or _is_about_discarded_status(violation)
        counts_anyway = violation.kind == "unknown" and manifest.is_a("ClusterOperator")
        if not unsent or (typed and violation.kind == "type") or counts_anyway:
            yield violation


def _is_about_discarded_status(violation: SchemaViolation) -> bool:
    """Only a custom resource with no status subresource has its status validated, and nothing misses a pruned one."""
    if violation.at.path[:1] != ("status",):
        return False
    crd = violation.crd
    return not crd or violation.kind == "unknown" or discards_status(crd, violation.manifest.version)


def _shows_without_cvo(violation: SchemaViolation) -> bool:
    """An operator may fill in an empty value, and OLM's Go types read one as absent."""
    if violation.at.path[:1] == ("status",):
        return False
    if violation.kind == "missing" and violation.crd and violation.crd.origin.is_index:
        return False  # OpenShift's own kinds have Go types, which send every required field
    if violation.kind in ("unknown", "missing"):
        return True
    return violation.at.value not in (None, "")


def _all_violations(
    manifests: Iterable[Manifest], kinds: Kinds, solver: Solver, images: ImageReferences | None
) -> Iterator[SchemaViolation]:
    built_in = BuiltInValidator()
    metadata = {"metadata": kinds.table.schema("meta.v1.ObjectMeta")}
    any_object: Schema = {"properties": metadata, "additionalProperties": True}
    for manifest in manifests:
        schema = kinds.built_in_schema(manifest) or any_object
        for kind, path, message in built_in.faults(manifest.body, schema):
            yield SchemaViolation(manifest, kind, manifest.at(*path), message, schema)
        definition = kinds.of(manifest)
        if schema is any_object and definition:
            yield from _custom_violations(manifest, released_body(manifest, images), definition.crds, metadata, solver)


def _custom_violations(
    manifest: Manifest, body: dict[str, Any], crds: Iterable[Manifest], metadata: Schema, solver: Solver
) -> Iterator[SchemaViolation]:
    by_variant: list[list[SchemaViolation]] = []
    for crd in crds:
        witness = solver.find_cluster([manifest.condition, crd.condition])
        schema = witness and crd.schema(manifest.version)
        if schema:
            runs_rules = not manifest.origin.is_operand  # a rule may read any field that an operator's code sets
            faults = faults_on_create(body, crd, manifest.version, solver.release, runs_rules)
            if "status" in body and discards_status(crd, manifest.version):  # the CVO may still decode it
                status_faults = custom_faults({"status": body["status"]}, {"properties": fields_of(schema)})
                faults += [fault for fault in status_faults if fault.kind == "type"]
            whole = schema | {"properties": fields_of(schema) | metadata}
            by_variant.append(
                [
                    SchemaViolation(manifest, k, manifest.at(*path), text, whole, crd, witness)
                    for k, path, text in faults
                ]
            )
    if manifest.origin.is_operand and not all(by_variant):
        return  # the operator may apply it only where the CRD takes it
    yield from _across_variants(by_variant)


def _across_variants(by_variant: list[list[SchemaViolation]]) -> Iterator[SchemaViolation]:
    """The violations that the variants of a CRD found, with each field reported once."""
    seen = set()
    for violation in (violation for violations in by_variant for violation in violations):
        # A field that some variant knows is there for that variant's feature set.
        everywhere = all(any(other.at.path == violation.at.path for other in violations) for violations in by_variant)
        if violation.at.path not in seen and (violation.kind != "unknown" or everywhere):
            seen.add(violation.at.path)
            yield violation
