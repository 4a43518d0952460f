"""Decodes a manifest file, which may be a template."""

import re
from bisect import bisect_left

from payload_lint.read.templates.rendering import Rendering
from payload_lint.read.templates.unknowns import STAND_IN
from payload_lint.read.yaml.documents import NEWEST, Decoded, Dialect, Problem, Refusal
from payload_lint.read.yaml.plain import decode_plain
from payload_lint.read.yaml.repeats import Repeats
from payload_lint.read.yaml.splices import with_splices
from payload_lint.read.yaml.template import template_of

# An unknown where it may bring syntax of its own: at the start of a line, unless it is a key; or right after a colon.
_MAY_BE_SYNTAX = re.compile(rf" *+{STAND_IN}(?!\S*:)|[ -]*+[\w./-]+:{STAND_IN}")
_WHOLE_ITEM = re.compile(rf"( *+)- ++{STAND_IN}")  # it may be the first entry of a mapping


def decode(data: bytes, dialect: Dialect = NEWEST, repeats: Repeats | None = None) -> Decoded:
    """`repeats` are those of several files that are decoded together. They save time, and never change the result."""
    try:
        template = template_of(data, dialect)
    except Refusal as refusal:
        return Decoded([], [refusal.problem])
    if template is None:
        return decode_plain(data, dialect, repeats)
    rendering = template.variants[dialect.variant]
    decoded = decode_plain(rendering.output.encode(errors="surrogateescape"), dialect)
    if rendering.splices:
        decoded = with_splices(decoded, rendering, dialect.without_templates)
    problems = [_in_source(problem, rendering) for problem in decoded.problems]
    if template.unchecked:
        problems.append(template.unchecked)
    return Decoded(decoded.documents, problems)


def _in_source(problem: Problem, rendering: Rendering) -> Problem:
    """A problem of a variant, at the template's own line."""
    line = rendering.line_in_source(problem.line)
    if problem.kind == "refused" and _may_be_mended(problem.line, rendering):
        return Problem("unknown", f"the template does not render to YAML without its values: {problem.message}", line)
    return problem._replace(line=line)


def _may_be_mended(line: int, rendering: Rendering) -> bool:
    """Whether an unknown on a bad line, or just before it, could make it YAML. One in a value's place is a scalar."""
    output, starts = rendering.output, rendering.output_line_starts
    start = starts[min(line, len(starts)) - 1]
    bad_line = output[start : starts[line] if line < len(starts) else None]
    indentation = bad_line[: len(bad_line) - len(bad_line.lstrip(" \t"))]
    if "\t" in indentation:
        return False
    end_of_last = start
    while end_of_last and output[end_of_last - 1].isspace():
        end_of_last -= 1
    last_line = output[output.rfind("\n", 0, end_of_last) + 1 : end_of_last]
    if _MAY_BE_SYNTAX.match(bad_line) or _MAY_BE_SYNTAX.match(last_line):
        return True
    item = _WHOLE_ITEM.fullmatch(last_line)
    if item and len(item[1]) < len(indentation):
        return True
    first = bisect_left(rendering.splices, end_of_last, key=lambda splice: splice.offset)
    last = bisect_left(rendering.splices, start + len(indentation) + 1, key=lambda splice: splice.offset)
    return any(splice.column is None or splice.column < len(indentation) for splice in rendering.splices[first:last])
