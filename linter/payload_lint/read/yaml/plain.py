"""Bytes to documents, exactly as the CVO decodes a manifest file that is no template."""

from payload_lint.read.templates.unknowns import has_stand_in
from payload_lint.read.yaml.builder import Builder, Built
from payload_lint.read.yaml.chunks import Chunk, split
from payload_lint.read.yaml.documents import Decoded, DecodedDocument, Dialect, Problem, Refusal
from payload_lint.read.yaml.events import as_text
from payload_lint.read.yaml.json_values import build_json
from payload_lint.read.yaml.repeats import Repeats


def decode_plain(data: bytes, dialect: Dialect, repeats: Repeats | None = None) -> Decoded:
    """Where the CVO stops at a bad document, we note it and go on to the next."""
    result, builder, repeats = Decoded([], []), Builder(), repeats or Repeats([data])
    try:
        for number, chunk in enumerate(split(data, dialect.comments_separate)):
            raw = data[chunk.start : chunk.end]
            try:
                built = _build(raw, chunk, builder, repeats)
            except Refusal as refusal:
                problem = refusal.problem._replace(line=refusal.problem.line + chunk.line - 1)
                if problem.kind == "unread":
                    return Decoded([], [problem])
                if chunk.json_error and not has_stand_in(raw.decode(errors="replace")):  # a stand-in is never JSON
                    problem = chunk.json_error.problem
                result.problems.append(problem)
                continue
            if built.value is not None:
                result.documents.append(DecodedDocument(built.value, number, built.repeated))
            if built.dropped is not None:
                result.problems.append(Problem("lost", _why_dropped(raw), built.dropped + chunk.line - 1))
    except Refusal as refusal:
        result.problems.append(refusal.problem)
    return result


def _build(raw: bytes, chunk: Chunk, builder: Builder, repeats: Repeats) -> Built:
    if chunk.json:
        return build_json(raw)
    # The decoder reads by lines, and ends every one, the last included, with a bare newline.
    lines = raw.replace(b"\r\n", b"\n") if b"\r" in raw else raw
    lines = lines if lines.endswith(b"\n") else lines + b"\n"
    return repeats.build(lines) or builder.build(as_text(lines))


def _why_dropped(raw: bytes) -> str:
    if raw[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return "the file is UTF-16, so the decoder does not see its separators"
    if b"\r---" in raw:
        return "lines end in a bare CR, so the decoder does not see the separators"
    if b"\n---" in raw:
        return 'in this release, a "---" with other text on its line does not separate documents'
    if b"\n..." in raw:
        return 'it follows "..." with no "---" between'
    return 'no "---" separates it from the document before'
