"""What a rule yields."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from payload_lint.model.conditions.condition import ALWAYS, Cluster, Condition
from payload_lint.model.manifest.evidence import Blocks, Evidence
from payload_lint.model.manifest.field import Field, Position
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.documents import KeyPath

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


class SetValue(NamedTuple):
    """Give a key a scalar value, adding the key and its parents if they are absent."""

    at: Field
    value: str | int | bool


class Quote(NamedTuple):
    """Put quotes round a scalar, as it is written."""

    at: Field


class Remove(NamedTuple):
    """Remove a key, and its parent if that leaves it empty."""

    at: Field


class Move(NamedTuple):
    """Rename a key, or move it elsewhere in its document."""

    at: Field
    to: KeyPath


class AddDocument(NamedTuple):
    """Append a document to a new file, `name`, beside the file of `at`. Lower ranks come first."""

    at: Field
    name: str
    body: dict[str, Any]
    rank: tuple[int, ...] = ()


Edit = SetValue | Quote | Remove | Move | AddDocument


class Fix(NamedTuple):
    """Edits that are made together or not at all. `risk` says why it needs --unsafe-fixes; a safe fix has none."""

    edits: Sequence[Edit]
    risk: str = ""


class Related(NamedTuple):
    """Another place that a finding involves. `earlier` picks the first of a repeated key rather than the last."""

    at: Field | Position
    label: str
    earlier: bool = False


class Finding(NamedTuple):
    """One fault.

    `code` names the branch of the rule, and `evidence` says what the finding rests on; the engine works out the level
    from these two. `witness` is a cluster on which the fault shows, and `remedy` is what to do. `effect` is what
    happens there. It need not say what that blocks, as reports add a line for that. If the evidence is a guess,
    `assumes` names what was guessed.

    `start` names what a cluster must update from, or have been installed with, to have the fault. `offset` points at
    one character of the text that it is at, as for a fault in an expression.

    `fingerprint` tells findings of one rule on one object apart in a baseline, where the key path does not. Users
    store it, so it is made of names and keys from the manifests, and never of wording or a release number.

    `severity` and `blocks` replace those of the code, for the rare finding that differs from its like. Warnings and
    notes of one code that name the same `cause` are reported as one. Findings of any level with the same `group` are
    one fault, and count as one in a baseline too, though an ignore still takes each by itself.

    The last four fields are for a fault that keeps a `workload` from working, and say which clusters have it. They
    are those `within` a condition that get the workload and all that the fault `requires`, and that get none of the
    groups of manifests that it is `fixed_by`. Such a group works only as a whole, as a binding and its role do.
    """

    at: Field | Position
    message: str
    label: str = ""
    severity: Severity | None = None
    related: Sequence[Related] = ()
    witness: Cluster | None = None
    effect: str = ""
    remedy: str = ""
    fix: Fix | None = None
    fingerprint: str = ""
    code: str = ""
    evidence: Evidence = "files"
    blocks: Blocks | None = None
    cause: str = ""
    group: str = ""
    start: str = ""
    offset: int | None = None
    workload: Manifest | None = None
    requires: Sequence[Manifest] = ()
    fixed_by: Sequence[Sequence[Manifest]] = ()
    within: Condition = ALWAYS
    assumes: str = ""


def file_of(at: Field | Position) -> SourceFile:
    return at.source.file if isinstance(at, Field) else at.file


def places_of(finding: Finding) -> list[Field | Position]:
    """Its own place, and then the related ones."""
    return [finding.at, *(related.at for related in finding.related)]


def manifests_of(finding: Finding) -> list[Manifest]:
    """The manifests that its places are in."""
    return [at.source for at in places_of(finding) if isinstance(at, Field) and isinstance(at.source, Manifest)]
