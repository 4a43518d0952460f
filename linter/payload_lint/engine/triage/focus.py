"""Narrows the findings to what the user asked about: some files, some components, one cluster, or one change."""

import os

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.triage.baseline import as_baseline, subtract
from payload_lint.errors import LintError
from payload_lint.loader.target import LintTarget
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.overrides import unmanaged_by
from payload_lint.model.payload import Payload
from payload_lint.read.files.source import SourceFile
from payload_lint.util.wording import did_you_mean, listed


def in_named_files(findings: list[Diagnostic], target: LintTarget, paths: tuple[str, ...]) -> list[Diagnostic]:
    """A file of an earlier commit counts as named if its directory is among the `paths`, since it may be gone."""
    named = target.inputs.named
    if named is None:
        return findings
    directories = set(map(os.path.abspath, paths))

    def is_named(file: SourceFile) -> bool:
        if file.ref:
            return os.path.dirname(os.path.abspath(file.path)) in directories
        return file.path in named

    return [d for d in findings if any(is_named(place.file) for place in (d.location, *d.related))]


def check_components(names: tuple[str, ...], *payloads: Payload) -> None:
    """Raise LintError for a name that owns no file."""
    owners = {file.component for payload in payloads for file in payload.files if file.loaded}
    for name in (name for name in names if name not in owners):
        alike = sorted(owner for owner in owners if name in owner or owner in name) or sorted(owners)
        hint = did_you_mean(name, owners) or f"; there are {listed(alike, most=60)}"
        raise LintError(f'--only-component: no file belongs to "{name}"{hint}')


def of_components(findings: list[Diagnostic], names: tuple[str, ...]) -> list[Diagnostic]:
    return [d for d in findings if not names or d.location.file.component in names]


def on_the_cluster(findings: list[Diagnostic], target: LintTarget) -> list[Diagnostic]:
    """With one cluster given, what concerns it."""
    cluster = target.payload.solver.only
    if cluster is None:
        return findings
    return [diagnostic for diagnostic in findings if _concerns(diagnostic, cluster, target)]


def _concerns(diagnostic: Diagnostic, cluster: Cluster, target: LintTarget) -> bool:
    manifest = diagnostic.manifest
    if manifest is None:
        return True  # a file that does not load concerns every cluster
    blocks = diagnostic.finding.blocks if diagnostic.blocking else diagnostic.code.blocks
    if target.installed and blocks == "installs":
        return False
    if diagnostic.code.even_if_excluded and diagnostic.blocking:
        return True
    if diagnostic.rule.requires != "overrides" and unmanaged_by(target.payload.cvo.overrides or [], manifest.identity):
        return False
    return diagnostic.finding.witness is not None or manifest.inclusion.as_provider.holds(cluster)


def for_installed_cluster(diagnostic: Diagnostic) -> Diagnostic:
    """On a cluster that is installed, only updates are left to block."""
    if diagnostic.finding.blocks == "both":
        return diagnostic._replace(finding=diagnostic.finding._replace(blocks="updates"))
    if diagnostic.would_block == "both":
        return diagnostic._replace(would_block="updates")
    return diagnostic


def new_findings(findings: list[Diagnostic], before: list[Diagnostic], target: LintTarget) -> list[Diagnostic]:
    """The findings that the other side lacks, or has only in a milder form. Renaming a file makes none new."""
    by_content = {file.data: file for file in target.own_files}
    before = [
        d._replace(location=d.location._replace(file=by_content.get(d.location.file.data, d.location.file)))
        for d in before
    ]
    # Two bundles may have a like finding. The one in a file that the change leaves alone is the old one.
    unchanged = {d.location.file.data for d in before}
    old_first = sorted(findings, key=lambda d: d.location.file.data not in unchanged)
    blocking, spare = subtract([d for d in old_first if d.blocking], as_baseline(d for d in before if d.blocking))
    rest, _ = subtract(
        [d for d in old_first if not d.blocking], spare + as_baseline(d for d in before if not d.blocking)
    )
    new = set(map(id, (*blocking, *rest)))
    return [diagnostic for diagnostic in findings if id(diagnostic) in new]
