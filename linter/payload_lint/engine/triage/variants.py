"""Joins the findings of a template's variants, and says in which branches each one holds."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from payload_lint.engine.locations import Diagnostic, Location
from payload_lint.engine.triage.secret_lines import secret_lines
from payload_lint.engine.triage.secrets import without_constants
from payload_lint.model.manifest.field import Field
from payload_lint.read.files.source import SourceFile
from payload_lint.read.templates.pieces import Way
from payload_lint.read.yaml.template import variants_of
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import shortened

_MOST_TELLING = 3


def across_variants(findings: list[Diagnostic]) -> Iterator[Diagnostic]:
    """Each finding once, however many variants of its template have it, and however many rounds of a loop."""
    variants_with = {fault: _variant_numbers(alike) for fault, alike in grouped(findings, _fault).items()}
    templates: dict[str, _Template] = {}
    for alike in grouped(findings, _place).values():
        file = alike[0].location.file
        if file.path not in templates:
            templates[file.path] = _Template(file)
        template, having = templates[file.path], _variant_numbers(alike)
        for one in alike:
            if not template.variants:
                yield one
            elif one.location.file is file and _key_path(one) == _key_path(alike[0]):
                is_everywhere = template.numbers in (variants_with[_fault(one)], having)
                yield one if is_everywhere else _with_branch(one, template, having)


class _Template:
    """The variants of a file, which are known by their numbers. A plain file has none."""

    def __init__(self, file: SourceFile) -> None:
        self.file = file
        self.variants = variants_of(file.data, file.dialect)
        self.numbers = frozenset(range(len(self.variants)))
        self._ways: dict[tuple[frozenset[int], frozenset[int]], list[Way]] = {}

    def ways_of(self, having: frozenset[int], lacking: frozenset[int] = frozenset()) -> list[Way]:
        """The ways that all of some variants take, and none of some others, in the order of the text."""
        if (having, lacking) not in self._ways:
            shared = set.intersection(*(self.variants[number].taken for number in having))
            self._ways[having, lacking] = sorted(shared.difference(*(self.variants[n].taken for n in lacking)))
        return self._ways[having, lacking]

    def ways_around(self, location: Location, having: frozenset[int]) -> list[Way]:
        ways = self.variants[min(having)].ways_around(self.offset_of(location))
        return [way for way in ways if all(way in self.variants[number].taken for number in having)]

    def offset_of(self, location: Location) -> int:
        if location.region is None:
            return 0
        return self.variants[0].offset_of(location.region.line, location.region.column)

    @cached_property
    def has_secrets(self) -> bool:
        return bool(secret_lines(self.file))

    def in_words(self, ways: list[Way]) -> str:
        """Each test is named once. That a loop has a later round says that it has items too."""
        phrases = []
        for test, start, result in {outcome.start: outcome for way in ways for outcome in way.outcomes}.values():
            shown = without_constants(test) if self.has_secrets else test
            phrases.append(f"`{shortened(shown)}` {result} (line {self.variants[0].line_of(start)})")
        return " and ".join(phrases)


def _place(one: Diagnostic) -> object:
    return one.location.file.path, one.location.region, one.qualified_code, one.key[2]


def _fault(one: Diagnostic) -> object:
    """Two branches may each have the same fault, on a line of their own."""
    return one.location.file.path, one.qualified_code, one.key, one.finding.message


def _key_path(one: Diagnostic) -> object:
    at = one.finding.at
    return (at.source.chunk, at.path) if isinstance(at, Field) else None


def _variant_numbers(findings: list[Diagnostic]) -> frozenset[int]:
    return frozenset(one.location.file.dialect.variant for one in findings)


def _with_branch(diagnostic: Diagnostic, template: _Template, having: frozenset[int]) -> Diagnostic:
    """If it takes more than the branches that it stands in, the operator may never combine them: that is a guess."""
    around = template.ways_around(diagnostic.location, having)
    own_tests = set[tuple[str, str]]().union(*map(_tests, around))

    def is_independent(way: Way) -> bool:
        return way.is_written and not _tests(way) <= own_tests

    # The variants are few, so a branch that the finding needs may never have been left out while its own was taken.
    around_others = (way for place in _other_places(diagnostic) for way in template.ways_around(place, having))
    rivals = list(filter(is_independent, around_others))
    unexplained = frozenset(n for n in template.numbers - having if template.variants[n].taken.issuperset(around))
    finding = diagnostic.finding
    if finding.evidence != "guess":
        finding = finding._replace(evidence="guess", assumes="the operator sometimes takes these branches together")
    if around and rivals:
        telling = sorted(rivals)
        if (finding.severity or diagnostic.code.severity or diagnostic.severity) == "warning":
            finding = finding._replace(severity="note")  # two such branches are mostly alternatives
    elif unexplained:
        telling = template.ways_of(having, unexplained)
    elif diagnostic.code.about_several_fields and any(map(is_independent, template.ways_of(having))):
        telling = []
    else:
        return diagnostic._replace(when=template.in_words(around))
    when = template.in_words([*around, *_nearest(telling, template.offset_of(diagnostic.location))])
    return diagnostic._replace(when=when or "some branches are taken together", finding=finding)


def _nearest(ways: list[Way], offset: int) -> list[Way]:
    position = bisect_left(ways, offset, key=lambda way: way.start)
    neighbours = ways[max(position - _MOST_TELLING, 0) : position + _MOST_TELLING]
    return sorted(neighbours, key=lambda way: abs(way.start - offset))[:_MOST_TELLING]


def _tests(way: Way) -> set[tuple[str, str]]:
    """Two tests in the same words go the same way, wherever they stand."""
    return {(outcome.test, outcome.result) for outcome in way.outcomes}


def _other_places(diagnostic: Diagnostic) -> list[Location]:
    """Its other places in the same object."""
    own = diagnostic.location
    return [place for place in diagnostic.related if (place.file, place.identity) == (own.file, own.identity)]
