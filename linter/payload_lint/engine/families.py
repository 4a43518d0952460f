"""Runs the rules family by family, as a family's rules share most of their work.

For a large payload the families are shared among processes, and their findings are cached, so that looking at it again
with other filters or in another format is quick.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from payload_lint.engine.finding import Finding
from payload_lint.engine.rule import Rule
from payload_lint.model.payload import Payload
from payload_lint.read.yaml.cache import Cache, DiskCache
from payload_lint.util.grouping import grouped
from payload_lint.util.parallel import Progress, run_jobs
from payload_lint.util.store import key_of, stamp_of

LEAST_BYTES = 1 << 20  # the rules take a smaller payload in their stride
_BUILT_IN = "payload_lint_rules"
# Each rule's findings and what it crashed with, so that its bug silences no other; and the analyses that gave up.
Answer = tuple[list[tuple[list[Finding], str]], list[str]]


def run_families(
    payload: Payload, rules: list[Rule], cache: Cache, progress: Progress | None
) -> dict[str, tuple[list[Finding], str]]:
    """Each rule's findings, and what it crashed with if it did."""
    families = sorted(grouped(rules, lambda rule: rule.family).values(), key=len, reverse=True)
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
    from payload_lint.engine.portable import Codec, Unportable

    codec, family_key = Codec(payload), _keys(payload, cache)
    store = cache.store if isinstance(cache, DiskCache) else None

    def job(family: list[Rule]) -> bytes | None:
        answer = _run(family, payload)
        with suppress(Unportable):
            content = codec.dump(answer)
            if store and (key := family_key(family)) and not any(crash for _, crash in answer[0]):
                store.write(key, content)
            return content
        return None

    contents = [store.read(key) if store and (key := family_key(family)) else None for family in families]
    missing = [number for number, content in enumerate(contents) if content is None]
    jobs = [partial(job, families[number]) for number in missing]
    for number, content in zip(
        missing, run_jobs(jobs, size, lambda done: progress and progress("checking", done, len(jobs))), strict=True
    ):
        contents[number] = content
    cache.tidy()
    return [
        codec.load(content) if content else _run(family, payload)
        for family, content in zip(families, contents, strict=True)
    ]


def _keys(payload: Payload, cache: Cache) -> Callable[[list[Rule]], str | None]:
    """The key of a family's findings, if they follow from the files, the release and our code alone."""
    plain = payload.complete and not payload.solver.only and payload.previous is None and payload.overrides is None
    if not (plain and isinstance(cache, DiskCache) and cache.store.is_usable and _BUILT_IN in sys.modules):
        return lambda family: None
    release = payload.release
    files = [
        (f.path, f.name, f.component, f.in_repo, f.from_cvo, f.problem, cache.digest(f.data)) for f in payload.files
    ]
    code = [stamp_of(sys.modules[name].__path__[0]) for name in ("payload_lint", _BUILT_IN)]
    libraries = [os.stat(path).st_mtime_ns for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    common = key_of(
        ascii([release.name, release.major, release.outdated, release.declared, files, code, libraries]).encode()
    )

    def family_key(family: list[Rule]) -> str | None:
        ours = all(rule.check.__module__.startswith((f"{_BUILT_IN}.", "payload_lint.")) for rule in family)
        return key_of(ascii([common, *(rule.name for rule in family)]).encode()) if ours else None

    return family_key
