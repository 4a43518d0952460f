"""Which manifest files are templates, and what they render to: the CVO's own, and an operator's operands."""

from functools import lru_cache, partial
from typing import NamedTuple

from payload_lint.read.templates.pieces import Choice, Piece, Value
from payload_lint.read.templates.rendering import Rendering
from payload_lint.read.templates.resolver import PLACEHOLDER, Resolver
from payload_lint.read.templates.syntax import Constant, Node, TemplateError, Text, parse
from payload_lint.read.templates.terms import Term, Unknown, name_of
from payload_lint.read.templates.variants import MOST_VARIANTS, cover
from payload_lint.read.yaml import braces
from payload_lint.read.yaml.documents import NEWEST, Decoded, Dialect, Problem, Refusal
from payload_lint.read.yaml.headers import holds_object
from payload_lint.read.yaml.plain import decode_plain
from payload_lint.util.wording import counted, did_you_mean, shortened

_IMAGE = "release.invalid/payload@sha256:" + "0" * 64
_DEFAULT_PROFILE = "self-managed-high-availability"


class Template(NamedTuple):
    """The variants of a file, and the problem if they leave some branches out."""

    variants: list[Rendering]
    unchecked: Problem | None = None


def template_of(data: bytes, dialect: Dialect) -> Template | None:
    """None for a file that is plain. Raises Refusal for a template that has an error, or that is beyond us."""
    if not dialect.may_render(data):
        return None
    try:
        if dialect.template:
            return _cvos_own(data, dialect)
        return _operand(data)
    except TemplateError as error:
        line = _as_text(data).count("\n", 0, error.offset) + 1
        raise Refusal(f"Go template: {error}", line, kind="unknown" if error.beyond_us else "bad-template") from None


def variants_of(data: bytes, dialect: Dialect) -> list[Rendering]:
    """What a file renders to. There is nothing if it is plain, or if it cannot be rendered."""
    try:
        template = template_of(data, dialect)
    except Refusal:
        return []
    return template.variants if template else []


def _as_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def _cvos_own(data: bytes, dialect: Dialect) -> Template:
    """We know all of the data that the CVO gives its templates, so there is one variant."""
    text = _as_text(data)
    pieces = Resolver(text, parse(text), partial(_cvos_data, dialect), placeholders=False).pieces()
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
                _require_constant(branch.condition, branch.way.start)
                _require_constants(branch.body)


def _require_constant(term: Term, offset: int) -> None:
    if not isinstance(term, Constant):
        raise TemplateError(f"payload-lint cannot evaluate {shortened(name_of(term), 40)}", offset, beyond_us=True)


@lru_cache(maxsize=1024)  # each variant is decoded, and then laid out if it has findings
def _operand(data: bytes) -> Template | None:
    """A file is a Go template if it parses as one. If that goes wrong, its braces may be for another program."""
    text = _as_text(data)
    without_go = _template(text, [Text(0, len(text))]) if PLACEHOLDER.search(text) else None
    if "{{" not in text:
        return without_go
    as_written = without_go.variants[0].output if without_go else text
    decoded = _decoded(as_written)
    if braces.are_for_prometheus(decoded):
        return without_go
    may_be_text = braces.may_be_text(as_written, decoded)
    try:
        template = _template(text, parse(text))
    except TemplateError:
        if may_be_text:
            return without_go
        raise
    if may_be_text and not decoded.problems:
        if template.unchecked or any(_decoded(variant.output).problems for variant in template.variants):
            return without_go
    return template


def _decoded(text: str) -> Decoded:
    return decode_plain(text.encode(errors="surrogateescape"), NEWEST)


def _template(text: str, nodes: list[Node]) -> Template:
    """A named template that holds an object and is not called here is read as a further document."""
    resolver = Resolver(text, nodes)
    pieces = resolver.pieces()
    for definition in resolver.uncalled_definitions():
        if holds_object(text[definition.start : definition.end].encode(errors="surrogateescape")):
            pieces.append(Value(definition.start, definition.start, Constant("\n---\n")))
            pieces += resolver.pieces_of(definition, Unknown(""))
    assignments, unchecked = cover(pieces)
    variants = [Rendering(text, pieces, assignment) for assignment in assignments]
    if not unchecked:
        return Template(variants)
    branches = counted(len(unchecked), "branch", "branches")
    message = f"{branches} of the template did not fit into {MOST_VARIANTS} variants"
    return Template(variants, Problem("unknown", message, variants[0].line_of(unchecked[0].start)))
