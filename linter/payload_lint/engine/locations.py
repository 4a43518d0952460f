"""Turns a rule's key paths into lines and columns."""

import re
from typing import NamedTuple

from payload_lint.engine.former_codes import stored_names
from payload_lint.engine.rule import Code, Rule
from payload_lint.model.finding import Finding, Severity, file_of
from payload_lint.model.manifest.evidence import Blocks, Evidence
from payload_lint.model.manifest.field import Field, Identity, Position, path_in_chunk
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.positions import Layout, Region


class Location(NamedTuple):
    """Where something is. It has no region if it is known only from the release index."""

    file: SourceFile
    region: Region | None
    identity: Identity | None
    label: str


class Diagnostic(NamedTuple):
    """A finding as it is reported: with its lines, and at the level that the config gives it.

    One that does not hold as things stand `assumes` some evidence to be right, and `would_block` something if it is.
    A merged finding `stands_for` several, its own first. One that only some variants of a template have says `when`
    it is there. Whatever else it assumes, it `rests_on_data` if a newer release than our data may differ there.
    """

    rule: Rule
    severity: Severity
    finding: Finding
    location: Location
    related: tuple[Location, ...]
    assumes: Evidence | None = None
    would_block: Blocks = "nothing"
    stands_for: tuple["Diagnostic", ...] = ()
    when: str = ""
    rests_on_data: bool = False

    @property
    def own_severity(self) -> Severity:
        """The level that the finding has when the config sets none."""
        return self.finding.severity or self.severity

    @property
    def blocking(self) -> bool:
        """Whether it keeps an install or an update from finishing, on some cluster."""
        return self.finding.blocks != "nothing"

    @property
    def code(self) -> Code:
        """The branch of the rule that found it."""
        return self.rule.branch(self.finding.code)[1]

    @property
    def manifest(self) -> Manifest | None:
        """The manifest that it points into, unless it is about a file as such."""
        at = self.finding.at
        if isinstance(at, Field) and isinstance(at.source, Manifest):
            return at.source
        return None

    @property
    def is_about_another_component(self) -> bool:
        """Whether the linted component causes a fault in an object that only the release index has."""
        return file_of(self.finding.at).origin.is_index

    @property
    def qualified_code(self) -> str:
        """`rule[code]`, as an ignore names it."""
        return f"{self.rule.name}[{self.finding.code}]" if self.finding.code else self.rule.name

    @property
    def stored_codes(self) -> list[str]:
        """The sub-codes by which an ignore or a baseline may name it."""
        return stored_names(self.rule.name, self.finding.code)

    @property
    def key(self) -> tuple[str, Identity | None, str]:
        """What tells this finding from others, whatever becomes of file names and lines."""
        at, identity = self.finding.at, self.location.identity
        detail = self.finding.fingerprint
        if not detail and isinstance(at, Field):
            detail = re.sub(r"\[\d+\]", "", str(at))
        if identity is None:
            file = self.location.file
            detail = f"{file.name.removeprefix(f'0000_50_{file.component}_')}:{detail}".removesuffix(":")
        return self.rule.name, identity, detail


class Locator:
    """Finds the lines of findings, parsing each document at most once."""

    def __init__(self) -> None:
        self._layouts: dict[SourceFile, Layout] = {}

    def layout(self, file: SourceFile) -> Layout:
        if file not in self._layouts:
            self._layouts[file] = file.layout()
        return self._layouts[file]

    def diagnose(self, rule: Rule, finding: Finding) -> Diagnostic:
        """Find the lines of a finding."""
        related = tuple(self.locate(other.at, other.label, other.earlier) for other in finding.related)
        location = self.locate(finding.at, finding.label)
        if finding.offset is not None and isinstance(finding.at, Field) and location.region:
            source = finding.at.source
            before = finding.at.text[: finding.offset + 1]
            region = self.layout(source.file).find_in_text(source.chunk, path_in_chunk(finding.at), before)
            location = location._replace(region=region or location.region)
        return Diagnostic(rule, finding.severity or rule.severity, finding, location, related)

    def locate(self, at: Field | Position, label: str = "", earlier: bool = False) -> Location:
        if isinstance(at, Position):
            return Location(at.file, self.layout(at.file).line(at.line, at.column), None, label)
        source = at.source
        if source.file.origin.is_index:
            return Location(source.file, None, source.identity, label)
        region = self.layout(source.file).find(source.chunk, path_in_chunk(at), earlier)
        return Location(source.file, region, source.identity, label)
