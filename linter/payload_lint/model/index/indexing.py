"""Builds the release index of a payload: the few facts about each manifest that other components depend on."""

from typing import Any

from payload_lint.model.conditions.condition import Condition
from payload_lint.model.index.compact_schemas import Shapes
from payload_lint.model.index.facts import facts_of
from payload_lint.model.manifest.manifest import CRD, Manifest
from payload_lint.model.payload import Payload
from payload_lint.model.schema.kinds import served_versions
from payload_lint.model.update.immutable import indexed_immutable_fields
from payload_lint.release.facts import Release
from payload_lint.release.index import Index
from payload_lint.util.grouping import grouped


def build_index(payload: Payload, date: str, kubernetes: dict[str, Any] | None = None) -> Index:
    """The facts about everything that the payload puts on some cluster. `kubernetes` is a cluster's field table."""
    conditions: dict[Condition, int] = {}
    shapes = Shapes()

    def entry(manifest: Manifest) -> dict[str, Any]:
        result: dict[str, Any] = {"id": [manifest.api_version, *manifest.identity[1:]]}
        result["when"] = conditions.setdefault(manifest.condition, len(conditions))
        facts = facts_of(manifest, indexed_immutable_fields(manifest, payload.release))
        if facts:
            result["facts"] = facts
        if manifest.is_a(CRD) and not manifest.tombstone:
            schemas = {version: manifest.schema(version) for version in sorted(served_versions(manifest))}
            result["shapes"] = {version: shapes.add(schema or {}) for version, schema in schemas.items()}
        return result

    applied = grouped((m for m in payload.checked if not m.excluded_by_mistake), lambda manifest: manifest.file)
    files = [
        {
            "name": file.name,
            "component": file.component,
            "cvo": file.origin.is_cvos_own,
            "objects": [*map(entry, manifests)],
        }
        for file, manifests in applied.items()
    ]
    gates = payload.solver.gates
    rows = [{"profile": p, "feature_set": s, "enabled": sorted(on)} for (p, s), on in sorted(gates.table.items())]
    written = [{k: sorted(v) for k, v in condition._asdict().items() if v is not None} for condition in conditions]
    gate_table = {"known": sorted(gates.known), "table": rows}
    release = payload.release
    return Index(release.version, date, gate_table, written, shapes.all, files, _capabilities(release), kubernetes)


def _capabilities(release: Release) -> list[dict[str, Any]]:
    """All of them, as whoever reads the index may have older data."""
    rules = [rule for rule in release.entries("capability_implications") if not rule.get("hosted")]
    return [
        {
            "name": name,
            "gates": entry.get("gates", []),
            "feature_sets": entry.get("feature_sets", []),
            "requires": [rule["implies"] for rule in rules if rule["capability"] == name],
        }
        for entry in release.entries("capabilities")
        for name in entry["names"]
    ]


def build_date(payload: Payload) -> str | None:
    """The day on which a payload was built, if its image-references says."""
    references = payload.image_references(in_repo=False)
    return references.source["metadata"]["creationTimestamp"].text[:10] if references else None
