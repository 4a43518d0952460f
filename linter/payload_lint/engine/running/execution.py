"""Runs rules on a payload, and gives each finding its lines and its level.

For a large payload the rules are shared among processes, and their findings are cached, so that looking at it again
with other filters or in another format is quick.
"""

import os
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from payload_lint.engine.locations import Diagnostic, Locator
from payload_lint.engine.rule import Rule
from payload_lint.engine.running.findings_cache import FindingsCache
from payload_lint.engine.running.portable import Codec, Unportable
from payload_lint.engine.triage.evidence import weigh
from payload_lint.engine.triage.secrets import without_secrets
from payload_lint.engine.triage.variants import across_variants
from payload_lint.model.finding import SEVERITIES, Finding
from payload_lint.model.payload import Payload, is_bundle
from payload_lint.util.grouping import grouped
from payload_lint.util.parallel import Progress, run_jobs

LARGE_PAYLOAD_BYTES = 1 << 20  # below this size, the rules run in one process, and nothing is cached
# A batch is a family of rules. Those that share a slow analysis form one batch, so that no two processes repeat it.
_BATCH_OF = {
    **dict.fromkeys(
        ("contradictory-schema", "cvo-panic", "invalid-field", "reconcile-fight", "unknown-field"), "schemas"
    ),
    **dict.fromkeys(("inclusion", "needs", "operator", "order", "unschedulable-pod"), "chains"),
    "embedded-text": "monitoring",
}
# These go first, so that the processes end together.
_SLOWEST_BATCHES = ("update", "chains", "schemas", "admission", "monitoring", "apply")


class _BatchResult(NamedTuple):
    findings: list[Diagnostic]
    crashes: dict[str, str]  # by the name of the rule
    given_up: list[str]  # the analyses that gave up


def run_rules(
    payload: Payload,
    rules: list[Rule],
    crashes: dict[str, str],
    use_cache: bool = False,
    progress: Progress | None = None,
) -> list[Diagnostic]:
    """The findings, in the order of the rules. A rule that raises is added to `crashes`, and silences no other."""
    size = sum(len(file.data) for file in payload.files)
    if size < LARGE_PAYLOAD_BYTES:
        results = [_run_batch(rules, payload)]
    else:
        results = _run_large(rules, payload, size, use_cache, progress)
    findings = []
    for result in results:
        findings += result.findings
        crashes.update(result.crashes)
        payload.solver.given_up.update(result.given_up)
    positions = {rule.name: position for position, rule in enumerate(rules)}
    return sorted(findings, key=lambda diagnostic: positions[diagnostic.rule.name])


def run_on_bundles(payloads: list[Payload], rules: list[Rule], crashes: dict[str, str]) -> list[Diagnostic]:
    """Two bundles of one directory share their other files, and a fault in one of those is reported once."""
    for_bundles = [rule for rule in rules if "bundle" in rule.origins]
    findings = []
    for payload in payloads:
        findings += run_rules(payload, [rule for rule in for_bundles if not rule.lacks_input(payload)], crashes)
    return list({(d.qualified_code, _place_and_message(d)): d for d in findings}.values())


def _run_large(
    rules: list[Rule], payload: Payload, size: int, use_cache: bool, progress: Progress | None
) -> list[_BatchResult]:
    by_name = grouped(rules, lambda rule: _BATCH_OF.get(rule.name) or _BATCH_OF.get(rule.family, rule.family))
    batches = [by_name.pop(name) for name in _SLOWEST_BATCHES if name in by_name] + list(by_name.values())
    codec = Codec(payload, rules)
    cache = FindingsCache(payload, rules, use_cache)
    cached = cache.read()
    jobs = [partial(_run_and_encode, batch, payload, codec) for batch in batches]
    encoded = cached or run_jobs(jobs, size, "checking", progress)

    results = []
    for batch, content in zip(batches, encoded, strict=True):
        if content is None:
            results.append(_run_batch(batch, payload))
        else:
            results.append(_BatchResult(*codec.decode(content)))
    if not cached and not any(result.crashes for result in results):
        cache.write(encoded)
    return results


def _run_and_encode(rules: list[Rule], payload: Payload, codec: Codec) -> object:
    """None if the findings cannot leave this process, so that the batch must be run again where they are needed."""
    with suppress(Unportable):
        return codec.encode(tuple(_run_batch(rules, payload)))
    return None


def _run_batch(rules: list[Rule], payload: Payload) -> _BatchResult:
    locator = Locator()
    diagnostics = []
    crashes = {}
    for rule in rules:
        findings: list[Finding] = []
        try:
            findings.extend(rule.check(payload if "operand" in rule.origins else payload.without_operands))
        except Exception as error:
            if os.environ.get("PAYLOAD_LINT_DEBUG"):
                raise
            crashes[rule.name] = f"{type(error).__name__}: {error}"
        try:
            diagnostics += _diagnosed(rule, findings, payload, locator)
        except Exception as error:
            crashes[rule.name] = f"it yielded a malformed finding ({type(error).__name__}: {error})"
    return _BatchResult(diagnostics, crashes, sorted(payload.solver.given_up))


def _diagnosed(rule: Rule, findings: list[Finding], payload: Payload, locator: Locator) -> list[Diagnostic]:
    """The findings in the origins that the rule checks, without repeats."""
    located = [locator.diagnose(rule, finding) for finding in findings]
    located = [d for d in located if d.location.file.origin.name in rule.origins]
    if is_bundle(payload):  # the index around a bundle is not the bundle's to mend
        located = [d for d in located if d.location.file.origin.is_bundle]
    in_payload = [diagnostic for diagnostic in located if not diagnostic.location.file.origin.is_operand]
    in_operands = [diagnostic for diagnostic in located if diagnostic.location.file.origin.is_operand]
    weighed = [without_secrets(weigh(d, payload)) for d in (*in_payload, *across_variants(in_operands))]
    return [min(repeats, key=_weakness) for repeats in grouped(weighed, _place_and_message).values()]


def _place_and_message(diagnostic: Diagnostic) -> object:
    """A template has a file for each profile, all with one path."""
    place = diagnostic.location
    return place.file.address, place.region, place.identity, place.label, diagnostic.finding.message


def _weakness(diagnostic: Diagnostic) -> tuple[int, bool]:
    """Two previous releases may show the same fault. The graver finding counts, and then the one that is proven."""
    return SEVERITIES.index(diagnostic.severity), diagnostic.assumes is not None
