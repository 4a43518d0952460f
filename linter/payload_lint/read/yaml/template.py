"""Which manifest files are templates, and what they render to: the CVO's own, and an operator's operands."""

import re
from functools import lru_cache, partial
from typing import NamedTuple

from payload_lint.read.templates.pieces import PLACEHOLDER, Choice, Piece, Resolver, Value
from payload_lint.read.templates.rendering import Rendering
from payload_lint.read.templates.syntax import ACTION, Constant, Node, TemplateError, Text, parse
from payload_lint.read.templates.terms import Term, Unknown, name_of
from payload_lint.read.templates.variants import MOST_VARIANTS, cover
from payload_lint.read.yaml.documents import Dialect, Problem, Refusal
from payload_lint.util.wording import counted, did_you_mean, shortened

_IMAGE = "release.invalid/payload@sha256:" + "0" * 64
_DEFAULT_PROFILE = "self-managed-high-availability"
# A field of the operator's data, which those of an alert's are not; or an escape for the braces of an inner template.
_OPERATORS_ACTION = re.compile(r"""(?<![\w).])\.(?!Labels|Value\b|External[LU])[A-Z]|^\s*["`][^"`]*(?:\{\{|\}\})""")
_OPENS_BLOCK_SCALAR = re.compile(r"(?:[:-]|^) +[|>][-+0-9]*\s*(?:#.*)?$")
_STARTS_WITH_ACTION = re.compile(r"\s*(?:- +)*(?:[\w./-]+: +)?\{\{")


class Template(NamedTuple):
    """The variants of a file, and the problem if they leave some branches out."""

    variants: list[Rendering]
    unchecked: Problem | None = None


def template_of(data: bytes, dialect: Dialect) -> Template | None:
    """None for a file that is plain. Raises Refusal for a template that has an error, or that is beyond us."""
    try:
        if dialect.template:
            return _cvos_own(data, dialect)
        return _operand(data)
    except TemplateError as error:
        line = _as_text(data).count("\n", 0, error.offset) + 1
        raise Refusal(f"Go template: {error}", line, kind="unknown" if error.beyond_us else "bad-template") from None


def _as_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _cvos_own(data: bytes, dialect: Dialect) -> Template:
    """We know all of the data that the CVO gives its templates, so there is one variant."""
    text = _as_text(data)
    pieces = Resolver(text, partial(_cvos_data, dialect), placeholders=False).pieces(parse(text))
    _require_constants(pieces)
    return Template([Rendering(text, pieces, {})])


def _cvos_data(dialect: Dialect, name: str) -> Term:
    fields = {".ReleaseImage": _IMAGE, ".ClusterProfile": dialect.profile or _DEFAULT_PROFILE}
    if name in fields:
        return Constant(fields[name])
    if dialect.template_has_images and name == ".Images":
        return Unknown(name)
    if dialect.template_has_images and name.startswith(".Images."):
        return Constant(_IMAGE)
    raise TemplateError(f'"{shortened(name)}" is not defined{did_you_mean(name, fields)}')


def _require_constants(pieces: list[Piece]) -> None:
    for piece in pieces:
        if isinstance(piece, Value):
            _require_constant(piece.term, piece.start)
        elif isinstance(piece, Choice):
            for branch in piece.branches:
                _require_constant(branch.condition, branch.start)
                _require_constants(branch.body)


def _require_constant(term: Term, offset: int) -> None:
    if not isinstance(term, Constant):
        raise TemplateError(f"payload-lint cannot evaluate {shortened(name_of(term), 40)}", offset, beyond_us=True)


@lru_cache(maxsize=1024)  # each variant is decoded, and then laid out if it has findings
def _operand(data: bytes) -> Template | None:
    text = _as_text(data)
    nodes: list[Node] = [Text(0, len(text))]
    if _is_go_template(text):
        nodes = parse(text)
    elif not PLACEHOLDER.search(text):
        return None
    pieces = Resolver(text).pieces(nodes)
    assignments, unchecked = cover(pieces)
    variants = [Rendering(text, pieces, assignment) for assignment in assignments]
    if not unchecked:
        return Template(variants)
    message = (
        f"{counted(len(unchecked), 'branch', 'branches')} of the template did not fit into {MOST_VARIANTS} variants"
    )
    return Template(variants, Problem("unknown", message, text.count("\n", 0, unchecked[0].start) + 1))


def _is_go_template(text: str) -> bool:
    """Braces inside a block of text may be for the program that reads that text, so they alone do not count.

    In a JSON file, every string is such a block.
    """
    if "{{" not in text:
        return False
    is_json = re.match(r'\ufeff?\s*\{\s*"', text)
    block_indent = None
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip(" "))
        if block_indent is not None and (indent > block_indent or not line.strip()):
            continue
        block_indent = None
        if is_json:
            line = re.sub(r'"(?:[^"\\]|\\.)*+"', '""', line)
        if "{{" in line and _has_operators_action(line):
            return True
        if _OPENS_BLOCK_SCALAR.search(line):
            block_indent = len(line) - len(line.lstrip(" -"))
    return False


def _has_operators_action(line: str) -> bool:
    """An alert's text may go on over several lines, and so may start one with an action of its own."""
    if line.lstrip().startswith("#"):
        return False
    if any(_OPERATORS_ACTION.search(action) for action in ACTION.findall(line)):
        return True
    return line.startswith("{{") or (": {{" in line and _STARTS_WITH_ACTION.match(line) is not None and "$" not in line)


def in_source(problem: Problem, rendering: Rendering) -> Problem:
    """A problem of a variant, at the template's own line. Beside an unknown value, that value may be the cause."""
    line = rendering.line_in_source(problem.line)
    if problem.kind == "refused" and not rendering.lines_with_unknowns.isdisjoint([line - 1, line]):
        return Problem("unknown", f"the template does not render to YAML without its values: {problem.message}", line)
    return problem._replace(line=line)


def touches_action(before: str, after: str) -> bool:
    """Whether the stretch in which two texts differ holds a template's action, or lies in one."""
    start = _shared_length(before, after)
    end = len(before) - _shared_length(before[start:][::-1], after[start:][::-1])
    actions = (match for pattern in (ACTION, PLACEHOLDER) for match in pattern.finditer(before))
    return any(match.start() < end and start < match.end() for match in actions)


def _shared_length(first: str, second: str) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    return next((position for position, (a, b) in pairs if a != b), min(len(first), len(second)))
