"""Runs the rules family by family, as a family's rules share most of their work.

For a large payload the families are shared among processes, and their findings are cached, so that looking at it again
with other filters or in another format is quick.
"""

import os
from contextlib import suppress
from functools import partial

from payload_lint.engine.finding import Finding
from payload_lint.engine.rule import Rule
from payload_lint.model.payload import Payload
from payload_lint.read.yaml.cache import Cache
from payload_lint.util.grouping import grouped
from payload_lint.util.parallel import Progress, run_jobs

LEAST_BYTES = 1 << 20  # the rules take a smaller payload in their stride
_SLOWEST = ("apply", "needs", "operator", "monitoring")  # these start first, so that the processes end together
# Each rule's findings and what it crashed with, so that its bug silences no other; and the analyses that gave up.
Answer = tuple[list[tuple[list[Finding], str]], list[str]]


def run_families(
    payload: Payload, rules: list[Rule], cache: Cache, progress: Progress | None
) -> dict[str, tuple[list[Finding], str]]:
    """Each rule's findings, and what it crashed with if it did."""
    families = sorted(grouped(rules, lambda rule: rule.family).values(), key=_longest_first)
    size = sum(len(file.data) for file in payload.files)
    if size < LEAST_BYTES:
        answers = [_run(family, payload) for family in families]
    else:
        answers = _run_large(families, payload, size, cache, progress)
    payload.solver.cut_offs.update(*(cut_offs for _, cut_offs in answers))
    pairs = (zip(family, outcomes, strict=True) for family, (outcomes, _) in zip(families, answers, strict=True))
    return {rule.name: outcome for family in pairs for rule, outcome in family}


def _run(rules: list[Rule], payload: Payload) -> Answer:
    outcomes = []
    for rule in rules:
        findings: list[Finding] = []
        try:
            findings.extend(rule.check(payload))
            outcomes.append((findings, ""))
        except Exception as error:
            if os.environ.get("PAYLOAD_LINT_DEBUG"):
                raise
            outcomes.append((findings, f"{type(error).__name__}: {error}"))
    return outcomes, sorted(payload.solver.cut_offs)


def _run_large(
    families: list[list[Rule]], payload: Payload, size: int, cache: Cache, progress: Progress | None
) -> list[Answer]:
    from payload_lint.engine.findings_cache import FindingsCache
    from payload_lint.engine.portable import Codec, Unportable

    codec = Codec(payload)
    memory = FindingsCache(payload, cache)

    def job(family: list[Rule]) -> bytes | None:
        with suppress(Unportable):
            return codec.dump(_run(family, payload))
        return None

    contents = [memory.get(family) for family in families]
    missing = [number for number, content in enumerate(contents) if content is None]
    jobs = [partial(job, families[number]) for number in missing]
    results = run_jobs(jobs, size, lambda done: progress and progress("checking", done, len(jobs)))
    for number, content in zip(missing, results, strict=True):
        contents[number] = content
    answers: list[Answer] = [
        codec.load(content) if content else _run(family, payload)
        for family, content in zip(families, contents, strict=True)
    ]
    sound = (number for number in missing if not any(crash for _, crash in answers[number][0]))
    memory.put([(families[number], content) for number in sound if (content := contents[number])], size)
    return answers


def _longest_first(family: list[Rule]) -> int:
    return _SLOWEST.index(family[0].family) if family[0].family in _SLOWEST else len(_SLOWEST)
