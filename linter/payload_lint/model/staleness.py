"""Where a release that is newer than our data may differ from it, so that a finding is not proven."""

from payload_lint.model.conditions.condition import CUSTOM, Cluster
from payload_lint.model.finding import Finding, manifests_of
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.inclusion import ignored_selectors
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.schema.keywords import fields_of
from payload_lint.model.schema.walk import schema_at
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.facts import Release, is_past_data, may_gain_names
from payload_lint.util.wording import near_miss

KEEP_IF_NEW = "if it is new in this release, keep it and ignore this finding; otherwise correct it"


def may_be_newer(payload: Payload, manifest: Manifest) -> bool:
    """Whether a name that we do not know may have been added to OpenShift since our facts were written."""
    return payload.release.outdated or (manifest.origin.is_source and may_gain_names(payload.release))


def involves_something_new(finding: Finding, payload: Payload) -> bool:
    """Whether a finding may be wrong because of an annotation, a capability, a gate or a field that is new."""
    release, witness = payload.release, finding.witness
    if witness:
        manifests = manifests_of(finding)
        if _may_not_exist(witness, manifests, release) or _hangs_on_old_gates(witness, manifests, payload):
            return True
        if release.outdated and any(_may_be_selected_anew(manifest, release) for manifest in manifests):
            return True
    return is_past_data(release) and isinstance(finding.at, Field) and _is_beside_new_field(finding.at, payload)


def _may_not_exist(witness: Cluster, manifests: list[Manifest], release: Release) -> bool:
    """No input says whether hosted clusters can have a new capability, or exactly which custom gates bring it."""
    named = {name for manifest in manifests for name in manifest.condition.capabilities}
    for entry in release.entries("capabilities"):
        if entry.get("learnt") and named.intersection(entry["names"]):
            is_preview = "gates" in entry or "feature_sets" in entry
            if release.is_hosted(witness.profile) or (is_preview and witness.feature_set == CUSTOM):
                return True
    return False


def _hangs_on_old_gates(witness: Cluster, manifests: list[Manifest], payload: Payload) -> bool:
    """Whether a gate parts the manifests, and only the index of an earlier release says where that gate is on.

    A witness that lacks a capability is one wherever the gate is on.
    """
    gates, release = payload.solver.gates, payload.release
    if not is_past_data(release) or gates.indexed_for in ("", release.version) or not witness.any_capabilities:
        return False
    indexed = gates.known.difference(gate.name for gate in release.learnt.gates)
    conditions = [manifest.condition for manifest in manifests]
    return len({(condition.gates_on & indexed, condition.gates_off & indexed) for condition in conditions}) > 1


def _may_be_selected_anew(manifest: Manifest, release: Release) -> bool:
    """Whether a later CVO may pick the manifest's clusters by an annotation or a capability that we do not know."""
    unknown = (key for key in manifest.annotations if key.startswith(keys.CVO_PREFIX) and key not in keys.CVO_KEYS)
    if any(unknown) or any(ignored_selectors(manifest.annotations, release)):
        return True
    return not manifest.inclusion.as_provider.capabilities <= set(release.capabilities)


def _is_beside_new_field(at: Field, payload: Payload) -> bool:
    """A new field changes what its neighbours need, as a new source of a volume does."""
    holder = at.path[:-1]
    return any(path[: len(holder)] == holder for path in _new_fields(payload).get(at.source, ()) if holder)


@once_per_payload
def _new_fields(payload: Payload) -> dict[object, list[KeyPath]]:
    """By manifest, the unknown fields of built-in kinds that are not in the metadata and are no misspelling."""
    paths: dict[object, list[KeyPath]] = {}
    for violation in payload.violations:
        path = violation.at.path
        if violation.kind == "unknown" and not violation.crd and "metadata" not in path:
            if not near_miss(str(path[-1]), fields_of(schema_at(violation.schema, path[:-1]))):
                paths.setdefault(violation.manifest, []).append(path)
    return paths
