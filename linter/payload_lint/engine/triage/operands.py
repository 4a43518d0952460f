"""What only findings in operands need: none is about an unknown value, and one in a template says when it holds."""

from collections.abc import Iterator

from payload_lint.engine.locations import Diagnostic
from payload_lint.engine.triage.secret_lines import secret_lines
from payload_lint.engine.triage.secrets import without_constants
from payload_lint.model.finding import places_of
from payload_lint.model.manifest.field import Field, Position
from payload_lint.read.templates.pieces import Branch
from payload_lint.read.templates.rendering import Rendering
from payload_lint.read.templates.unknowns import is_unknown
from payload_lint.read.yaml.decode import variants_of
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import shortened

_MOST_TELLING = 3


def rests_on_unknown(diagnostic: Diagnostic) -> bool:
    """Whether it points at a key or a value that only the operator's code knows."""
    for at in places_of(diagnostic.finding):
        if isinstance(at, Position) or not at.source.file.origin.is_operand:
            continue
        if any(map(is_unknown, at.path)):
            return True
        if not diagnostic.code.about_key and any(map(is_unknown, _values(at))):
            return True
    return False


def _values(at: Field) -> list[object]:
    """An object's name stands for the whole object, which is there whatever it is called."""
    if at.path == ("metadata", "name"):
        return []
    if isinstance(at.value, dict):
        return [*at.value, *at.value.values()]
    return at.value if isinstance(at.value, list) else [at.value]


def across_variants(findings: list[Diagnostic]) -> Iterator[Diagnostic]:
    """Each finding once, however many variants of its template have it."""

    def place(one: Diagnostic) -> object:
        return one.location.file.path, one.location.region, one.qualified_code, one.key[2]

    for alike in grouped(findings, place).values():
        file = alike[0].location.file
        variants = variants_of(file.data, file.dialect)
        numbers = {one.location.file.dialect.variant for one in alike}
        lacking = [variant for number, variant in enumerate(variants) if number not in numbers]
        for one in (one for one in alike if one.location.file is file):
            yield _with_branch(one, [variants[number] for number in numbers], lacking) if lacking else one


def _with_branch(diagnostic: Diagnostic, having: list[Rendering], lacking: list[Rendering]) -> Diagnostic:
    """If it takes more than the branches that its line is in, the operator may never combine them: that is a guess."""
    source = having[0].source
    region = diagnostic.location.region
    line = region.line if region else 1

    def line_of(offset: int) -> int:
        return source.count("\n", 0, offset) + 1

    def in_words(branch: Branch) -> str:
        test = branch.test
        if secret_lines(diagnostic.location.file):
            test = without_constants(test)
        outcome = "does not hold" if branch.is_else else "holds"
        return f"`{shortened(test)}` {outcome} (line {line_of(branch.start)})"

    def holds(branch: Branch, number: int) -> bool:
        return line_of(branch.start) <= number <= line_of(branch.end)

    shared = sorted(set.intersection(*(variant.taken for variant in having)), key=lambda branch: branch.start)
    around = [branch for branch in shared if branch.written and holds(branch, line)]
    conditions = {(branch.test, branch.is_else) for branch in around}
    independent = [branch for branch in shared if branch.written and (branch.test, branch.is_else) not in conditions]
    unexplained = [variant for variant in lacking if variant.taken.issuperset(around)]
    finding = diagnostic.finding._replace(evidence="guess")
    # The variants are few, so a branch that the finding needs may never have been left out while its own was taken.
    rivals = [branch for branch in independent if any(holds(branch, other) for other in _other_lines(diagnostic))]
    if around and rivals:
        telling = rivals
        if (finding.severity or diagnostic.code.severity or diagnostic.severity) == "warning":
            finding = finding._replace(severity="note")  # two such branches are mostly alternatives
    elif unexplained:
        telling = [branch for branch in shared if all(branch not in variant.taken for variant in unexplained)]
    elif independent and diagnostic.code.about_several_fields:
        telling = []
    else:
        return diagnostic._replace(when=" and ".join(map(in_words, around)))
    telling.sort(key=lambda branch: abs(line_of(branch.start) - line))
    when = " and ".join(map(in_words, [*around, *telling[:_MOST_TELLING]])) or "some branches are taken together"
    return diagnostic._replace(when=when, finding=finding)


def _other_lines(diagnostic: Diagnostic) -> list[int]:
    """The lines of its other places in the same object."""
    own = diagnostic.location
    places = [place for place in diagnostic.related if (place.file, place.identity) == (own.file, own.identity)]
    return [place.region.line for place in places if place.region]
