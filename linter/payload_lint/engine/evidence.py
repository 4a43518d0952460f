"""The one place that decides how sure a finding is, and so its level, its wording and what it blocks."""

import re
from typing import get_args

from payload_lint.engine.finding import SEVERITIES, Finding, Severity
from payload_lint.engine.rule import Rule
from payload_lint.model.guesses import may_be_selected_anew
from payload_lint.model.manifest.evidence import Blocks, Evidence
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload

_PROVISOS: dict[Evidence, str] = {
    "index": "if the release index is still right",
    "guess": "unless something outside these files prevents it",
    "excluded": "if the excluded manifest were applied",
}
_WILL = re.compile(r'("[^"]*")|(?<= )will(?= )')  # what stands in quotes is the user's text


def weigh(rule: Rule, finding: Finding, payload: Payload) -> Finding:
    """The finding with its code, level and what it blocks filled in. Raises ValueError if it is malformed.

    Short of proof it is a warning at most, blocks nothing, and says what "would" happen. A proven fault in a manifest
    that no cluster gets keeps its level, since the manifest can never work, but is worded and blocks in the same way.
    """
    name, code = rule.branch(finding.code)
    severity, blocks = finding.severity or code.severity or rule.severity, finding.blocks or code.blocks
    for value, allowed in ((severity, Severity), (finding.evidence, Evidence), (blocks, Blocks)):
        if value not in get_args(allowed):
            raise ValueError(f"{value!r} is not one of {', '.join(get_args(allowed))}")
    if not isinstance(finding.message, str):
        raise ValueError(f"its message is {finding.message!r}")

    if finding.witness and finding.evidence == "files" and _involves_new_selector(finding, payload):
        finding = finding._replace(evidence="guess")
    proviso = _PROVISOS.get(finding.evidence)
    if proviso:
        severity = lower_of(severity, "warning")
    elif not code.even_if_excluded and _is_about_unapplied(finding, payload):
        proviso = _PROVISOS["excluded"]
    if proviso:
        effect = _conditional(finding.effect)
        effect = f"{proviso}, {effect}" if effect != finding.effect else effect
        finding = finding._replace(message=_conditional(finding.message), effect=effect)
    blocks = blocks if severity == "error" and not proviso else "nothing"
    return finding._replace(code=name, severity=severity, blocks=blocks)


def reported_level(own: Severity, evidence: Evidence, configured: Severity | None) -> Severity:
    """A level in the config replaces a finding's own, but never raises one that is short of proof."""
    if configured is None:
        return own
    return configured if evidence == "files" else lower_of(own, configured)


def lower_of(first: Severity, second: Severity) -> Severity:
    return max(first, second, key=SEVERITIES.index)


def _involves_new_selector(finding: Finding, payload: Payload) -> bool:
    sources = (at.source for at in (finding.at, *(other.at for other in finding.related)) if isinstance(at, Field))
    return any(isinstance(source, Manifest) and may_be_selected_anew(source, payload.release) for source in sources)


def _is_about_unapplied(finding: Finding, payload: Payload) -> bool:
    source = finding.at.source if isinstance(finding.at, Field) else None
    if not isinstance(source, Manifest):
        return False
    return source.excluded_by_mistake or not (finding.witness or payload.solver.find_cluster([source.inclusion.actual]))


def _conditional(text: str) -> str:
    return _WILL.sub(lambda match: match[1] or "would", text)
