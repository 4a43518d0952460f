"""Our own JSON, which schemas/report.schema.json describes."""

import json
from typing import Any

from payload_lint.engine.finding import SEVERITIES
from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.runner import Result
from payload_lint.model.conditions.condition import Cluster
from payload_lint.report.common import as_utf8, cut_offs, examined, fix_kind

FORMAT_VERSION = 1


def render(result: Result) -> str:
    return json.dumps(content(result), indent=2) + "\n"


def content(result: Result) -> dict[str, Any]:
    target, (files, objects) = result.target, examined(result)
    summary = {
        "mode": target.given.form,
        "release": target.payload.release.name,
        "component": target.component if target.component_known else None,
        "index_date": target.release_index.date if target.release_index else None,
        "files": files,
        "objects": objects,
        **{f"{level}s": sum(diagnostic.severity == level for diagnostic in result.findings) for level in SEVERITIES},
        "ignored": len(result.hidden.get("ignored", [])),
        "baselined": len(result.hidden.get("in the baseline", [])),
        "already_there": len(result.hidden.get("already there", [])),
        "dockerfile": as_utf8(target.given.dockerfile) or None,
        "rules_without_input": [rule.name for rule in result.skipped],
        "crashed_rules": list(result.crashes),
        "notices": [*target.notices, *(f"given up: {what}" for what in cut_offs(result))],
    }
    findings = [_finding(diagnostic, result) for diagnostic in result.findings]
    return {"version": FORMAT_VERSION, "findings": findings, "summary": summary}


def _finding(diagnostic: Diagnostic, result: Result) -> dict[str, Any]:
    finding = diagnostic.finding
    return {
        "rule": diagnostic.rule.name,
        "code": finding.code or None,
        "severity": diagnostic.severity,
        "evidence": finding.evidence,
        "blocks": finding.blocks,
        "message": finding.message,
        **_place(diagnostic.location),
        "related": [
            {**_place(place), "message": place.label, "indexed": place.region is None} for place in diagnostic.related
        ],
        "witness": _witness(finding.witness) if finding.witness else None,
        "effect": finding.effect or None,
        "remedy": finding.remedy or None,
        "generated_from": diagnostic.location.file.generated_from or None,
        "fix": fix_kind(diagnostic, result),
    }


def _place(place: Location) -> dict[str, Any]:
    line, column, end_column = place.region[:3] if place.region else (None, None, None)
    return {
        "path": as_utf8(place.file.path),
        **({"ref": place.file.ref} if place.file.ref else {}),
        "line": line,
        "column": column,
        "end_column": end_column,
        "object": place.identity._asdict() if place.identity else None,
        "component": place.file.component or None,
    }


def _witness(cluster: Cluster) -> dict[str, Any]:
    return {
        "profile": cluster.profile,
        "feature_set": cluster.feature_set,
        "feature_gates": [gate for gate, on in cluster.forced if on],
        "disabled_feature_gates": [gate for gate, on in cluster.forced if not on],
        "capabilities": sorted(cluster.capabilities),
    }
