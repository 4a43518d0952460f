"""Our own JSON, which schemas/report.schema.json describes."""

import json
from typing import Any

from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.result import Result
from payload_lint.loader.bundles.loading import LoadedBundle
from payload_lint.model.bundles.facts import name_of
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.finding import SEVERITIES
from payload_lint.model.payload import Payload
from payload_lint.report.closing import examined, given_up, mode_of, not_judged, operand_objects
from payload_lint.report.common import as_utf8, assumption, fix_kind

FORMAT_VERSION = 1


def render(result: Result) -> str:
    return json.dumps(content(result), indent=2) + "\n"


def content(result: Result) -> dict[str, Any]:
    target, (files, objects) = result.target, examined(result)
    summary = {
        "mode": mode_of(result),
        "release": target.payload.release.version,
        "release_data": target.payload.release.name,
        "component": target.component if target.component_known else None,
        "index_date": target.release_index.date if target.release_index else None,
        "previous": _starts(target.payload),
        "files": files,
        "objects": objects,
        "operand_objects": operand_objects(result),
        "operands": [as_utf8(place) for place in target.inputs.operand_places],
        "operands_left_out": [as_utf8(place) for place in target.inputs.operands_left_out],
        "bundles": [_bundle(loaded) for loaded in target.bundles],
        "bundles_left_out": [as_utf8(directory) for directory in target.inputs.bundles_left_out],
        **{f"{level}s": sum(diagnostic.severity == level for diagnostic in result.findings) for level in SEVERITIES},
        "ignored": len(result.hidden.get("ignored", [])),
        "baselined": len(result.hidden.get("baseline", [])),
        "already_there": len(result.hidden.get("not-new", [])),
        "dockerfile": as_utf8(target.inputs.dockerfile) or None,
        "rules_without_input": [rule.name for rule in result.skipped],
        "crashed_rules": list(result.crashes),
        "not_judged": not_judged(result),
        "notices": [*target.notices, *(f"given up: {what}" for what in given_up(result))],
    }
    findings = [_finding(diagnostic, result) for diagnostic in result.findings]
    return {"version": FORMAT_VERSION, "findings": findings, "summary": summary}


def _bundle(loaded: LoadedBundle) -> dict[str, Any]:
    bundle, payload = loaded
    return {
        "path": as_utf8(bundle.directory),
        "name": name_of(bundle) or None,
        "objects": len(payload.manifests),
        "previous": _starts(payload),
    }


def _starts(payload: Payload) -> list[dict[str, Any]]:
    """What clusters update from, in one step or in several, the oldest first."""
    starts = {one.name: one for start in payload.cvo.starts for one in (*start.earlier, start)}
    return [
        {"name": as_utf8(name), "release": start.release, "patch": bool(start.same_minor), "source": start.source}
        for name, start in starts.items()
    ]


def _finding(diagnostic: Diagnostic, result: Result) -> dict[str, Any]:
    finding = diagnostic.finding
    return {
        "rule": diagnostic.rule.name,
        "code": finding.code or None,
        "severity": diagnostic.severity,
        "evidence": finding.evidence,
        "blocks": finding.blocks,
        "origin": diagnostic.location.file.origin.name,
        "when": diagnostic.when or None,
        "update_from": finding.start or None,
        "message": diagnostic.finding.message,
        **_place(diagnostic.location),
        "related": [
            {**_place(place), "message": place.label, "indexed": place.region is None} for place in diagnostic.related
        ],
        "witness": _witness(finding.witness) if finding.witness else None,
        "effect": finding.effect or None,
        "assumes": assumption(diagnostic, result) or None,
        "would_block": diagnostic.would_block,
        "remedy": finding.remedy or None,
        "generated_from": diagnostic.location.file.generated_from or None,
        "fix": fix_kind(diagnostic, result),
    }


def _place(place: Location) -> dict[str, Any]:
    content: dict[str, Any] = {"path": as_utf8(place.file.path)}
    if place.file.ref:
        content["ref"] = place.file.ref
    content |= {"line": None, "column": None, "end_column": None, "object": None}
    if place.region:
        content |= {"line": place.region.line, "column": place.region.column, "end_column": place.region.end_column}
    if place.identity:
        content["object"] = place.identity._asdict()
    return content | {"component": place.file.component or None}


def _witness(cluster: Cluster) -> dict[str, Any]:
    return {
        "profile": cluster.profile,
        "feature_set": cluster.feature_set,
        "feature_gates": [gate for gate, on in cluster.forced if on],
        "disabled_feature_gates": [gate for gate, on in cluster.forced if not on],
        "capabilities": sorted(cluster.capabilities),
    }
