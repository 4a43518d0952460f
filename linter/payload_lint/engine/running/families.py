"""Runs the rules family by family, as a family's rules share most of their work.

For a large payload the families are shared among processes, and their findings are cached, so that looking at it again
with other filters or in another format is quick.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from payload_lint.engine.finding import Finding
from payload_lint.engine.locations import Locator, Regions
from payload_lint.engine.rule import Rule
from payload_lint.model.payload import Payload
from payload_lint.read.yaml.cache import Cache
from payload_lint.util.grouping import grouped
from payload_lint.util.parallel import Progress, run_jobs

LEAST_BYTES = 1 << 20  # below this size, the rules run in one process, and nothing is cached
# Rules and families that share a slow analysis count as one family, so that no two processes repeat it.
_SHARED_WORK = {
    **dict.fromkeys(
        ("contradictory-schema", "cvo-panic", "invalid-field", "reconcile-fight", "unknown-field"), "schemas"
    ),
    **dict.fromkeys(("inclusion", "needs", "operator", "order", "unschedulable-pod"), "chains"),
    "embedded-text": "monitoring",
}
# These go first, so that the processes end together.
_SLOWEST = ("update", "chains", "schemas", "admission", "monitoring", "apply")
RuleRun = tuple[list[Finding], str]  # a rule's findings, and what it crashed with, so that its bug silences no other
FamilyRun = tuple[list[RuleRun], list[str], Regions]  # also the analyses that gave up, and where the findings stand


def run_families(
    payload: Payload, rules: list[Rule], locator: Locator, cache: Cache, progress: Progress | None
) -> dict[str, RuleRun]:
    """Each rule's findings, and what it crashed with if it did."""
    by_name = grouped(rules, lambda rule: _SHARED_WORK.get(rule.name) or _SHARED_WORK.get(rule.family, rule.family))
    families = [by_name.pop(name) for name in _SLOWEST if name in by_name] + list(by_name.values())
    size = sum(len(file.data) for file in payload.files)
    if size < LEAST_BYTES:
        answers = [_run(family, payload) for family in families]
    else:
        answers = _run_large(families, payload, size, cache, progress)
    by_rule: dict[str, RuleRun] = {}
    for family, (outcomes, cut_offs, regions) in zip(families, answers, strict=True):
        by_rule.update(zip((rule.name for rule in family), outcomes, strict=True))
        payload.solver.cut_offs.update(cut_offs)
        locator.regions.update(regions)
    return by_rule


def _run(rules: list[Rule], payload: Payload) -> FamilyRun:
    outcomes = []
    for rule in rules:
        findings: list[Finding] = []
        try:
            findings.extend(rule.check(payload if "operand" in rule.origins else payload.without_operands))
            outcomes.append((findings, ""))
        except Exception as error:
            if os.environ.get("PAYLOAD_LINT_DEBUG"):
                raise
            outcomes.append((findings, f"{type(error).__name__}: {error}"))
    return outcomes, sorted(payload.solver.cut_offs), {}


def _run_and_locate(rules: list[Rule], payload: Payload) -> FamilyRun:
    """Finding the lines means parsing again, which is worth sharing and caching too."""
    outcomes, cut_offs, _ = _run(rules, payload)
    locator = Locator()
    for rule, (findings, _) in zip(rules, outcomes, strict=True):
        with suppress(Exception):  # the runner reports a malformed finding
            for finding in findings:
                locator.diagnose(rule, finding)
    return outcomes, cut_offs, locator.regions


def _run_large(
    families: list[list[Rule]], payload: Payload, size: int, cache: Cache, progress: Progress | None
) -> list[FamilyRun]:
    from payload_lint.engine.running.findings_cache import FindingsCache
    from payload_lint.engine.running.portable import Codec, Unportable

    codec = Codec(payload)
    memory = FindingsCache(payload, families, cache)

    def job(family: list[Rule]) -> bytes | None:
        with suppress(Unportable):
            return codec.dump(_run_and_locate(family, payload))
        return None

    contents = [memory.get(number) for number in range(len(families))]
    missing = [number for number, content in enumerate(contents) if content is None]
    jobs: list[Callable[[], Any]] = [partial(job, families[number]) for number in missing]
    jobs.append(memory.keys)  # on a first run, nothing has been hashed yet
    *results, keys = run_jobs(jobs, size, lambda done: progress and progress("checking", done, len(jobs)))
    for number, content in zip(missing, results, strict=True):
        contents[number] = content
    answers: list[FamilyRun] = []
    worth_keeping = {}
    for number, content in enumerate(contents):
        if content is None:
            answers.append(_run(families[number], payload))
            continue
        outcomes, cut_offs, regions = codec.load(content)
        answers.append((outcomes, cut_offs, regions))
        if number in missing and not any(crash for _, crash in outcomes):
            worth_keeping[number] = content
    # Families share their analyses, so one that gave up cannot be laid at the door of any one of them.
    if not any(cut_offs for _, cut_offs, _ in answers):
        memory.put(worth_keeping, keys)
    return answers
