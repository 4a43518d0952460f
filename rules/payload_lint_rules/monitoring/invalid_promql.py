"""The rule `invalid-promql`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Payload, Release, rule
from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.prometheus.templates import template_error
from payload_lint.model.schema.checks.names import repeats
from payload_lint.model.staleness import may_be_newer
from payload_lint.read.templates.strings import STRING
from payload_lint.read.templates.syntax import UnknownFunction
from payload_lint.read.templates.unknowns import has_stand_in, without_unknowns
from payload_lint_rules.monitoring.prometheus_rules import PrometheusEntry, entries

DURATION = re.compile(r"0|(?:[0-9]+y)?(?:[0-9]+w)?(?:[0-9]+d)?(?:[0-9]+h)?(?:[0-9]+m)?(?:[0-9]+s)?(?:[0-9]+ms)?")
LABEL_NAME = r"[a-zA-Z_][a-zA-Z0-9_]*"
METRIC_NAME = r"[a-zA-Z_:][a-zA-Z0-9_:]*"
REFUSED = "the monitoring stack will refuse the whole PrometheusRule"
CODES = {
    "expression": Code("The expression does not parse.", blocks="both", remedy="correct the expression"),
    "duration": Code(
        "`for` or a like field is not a duration.", blocks="both", remedy="write a duration such as 5m or 1h30m"
    ),
    "template": Code(
        "A template in a label or an annotation does not parse.", blocks="both", remedy="correct the template"
    ),
    "shape": Code(
        "A rule has a field that its sort may not have, or lacks one.",
        blocks="both",
        remedy="give the rule the fields of an alert or of a recording rule",
    ),
    "name": Code(
        "A group's name is repeated, or that of a metric or a label is not valid.",
        about_several_fields=True,
        blocks="both",
        remedy="choose another name",
    ),
}


@rule("invalid-promql", "error", codes=CODES, origins=("payload", "operand", "bundle"))
def invalid_promql(payload: Payload) -> Iterator[Finding]:
    """An alerting or recording rule that the release's Prometheus does not accept.

    The admission webhook refuses the PrometheusRule, which blocks the CVO. Where the webhook is not up yet, the rules
    are never loaded. Functions and syntax are those of the release; an unknown function is a warning if it may be
    newer than payload-lint.

    ```diff
     # manifests/05_alerts.yaml
     apiVersion: monitoring.coreos.com/v1
     kind: PrometheusRule
     metadata: {name: lamp, namespace: openshift-monitoring}
     spec:
       groups:
       - name: lamp
         rules:
         - alert: LampFlickers
    -      expr: rate(lamp_restarts_total[5m]} > 0
    +      expr: rate(lamp_restarts_total[5m]) > 0
    ```
    """
    for manifest in payload.of_kind("PrometheusRule"):
        groups = manifest["spec"]["groups"]
        for at, fault in repeats(group["name"] for group in groups):
            yield Finding(at, f"in {manifest}, a group {fault}", code="name", effect=REFUSED, fingerprint=at.text)
        for group in groups:
            yield from _durations(group, ("interval",), group["name"].text)
    for entry in entries(payload):
        yield from _expression(entry, payload)
        yield from _durations(entry.at, ("for", "keep_firing_for"), entry.name)
        for at, code, fault in (*_shape(entry.at), *_names(entry.at, payload.release)):
            message = f'the rule "{entry.name}" {fault}'
            yield Finding(at, message, code=code, effect=REFUSED, fingerprint=f"{entry.name}: {at.path[-1]}")
        yield from _templates(entry, payload)


def _expression(entry: PrometheusEntry, payload: Payload) -> Iterator[Finding]:
    at = entry.at["expr"]
    if not at.text or not at.is_set or has_stand_in(re.sub(STRING, "", at.text)):
        return  # an unknown may be any part of an expression, unless it is within a string
    parsed = parse(without_unknowns(at.text), payload.release)
    if parsed.error:
        yield Finding(
            at,
            f'the expression of "{entry.name}" is not PromQL: {parsed.error}',
            code="expression",
            evidence="data" if parsed.may_be_new and may_be_newer(payload, entry.manifest) else "files",
            effect=REFUSED,
            fingerprint=entry.name,
        )
    elif parsed.too_long:
        payload.solver.given_up.add(f'parsing the expression of "{entry.name}", which is too long')


def _templates(entry: PrometheusEntry, payload: Payload) -> Iterator[Finding]:
    for at in (at for at in entry.texts if "{{" in at.text):
        error = template_error(without_unknowns(at.text), payload.release)
        if error:
            yield Finding(
                at,
                f'in the {at.path[-1]} of "{entry.name}", {error}',
                code="template",
                evidence="data"
                if isinstance(error, UnknownFunction) and may_be_newer(payload, entry.manifest)
                else "files",
                effect=REFUSED,
                fingerprint=f"{entry.name}: {at.path[-1]}",
            )


def _durations(holder: Field, fields: tuple[str, ...], name: str) -> Iterator[Finding]:
    for at in (holder[field] for field in fields):
        if not DURATION.fullmatch(at.known_text):
            yield Finding(
                at, f'"{at.text}" is not a Prometheus duration', code="duration", effect=REFUSED, fingerprint=name
            )


def _shape(entry: Field) -> Iterator[tuple[Field, str, str]]:
    if (entry["alert"].is_set and entry["record"].is_set) or not (entry["alert"] or entry["record"]):
        yield entry["record"], "shape", "needs exactly one of alert and record"
    elif entry["record"] and not entry["alert"]:
        for at in (entry[key] for key in ("annotations", "for", "keep_firing_for")):
            if any(at.items()) or re.search("[1-9]", at.known_text):
                yield at, "shape", f"is a recording rule, and may not have {at.path[-1]}"
    if entry["expr"].value == "":
        yield entry["expr"], "shape", "has an empty expression"


def _names(entry: Field, release: Release) -> Iterator[tuple[Field, str, str]]:
    free, record = "any-name" in release.names("prometheus/syntax"), entry["record"].known_text
    if record and (re.search("[{}]", record) if free else not re.fullmatch(METRIC_NAME, record)):
        yield entry["record"], "name", "does not have the name of a metric"
    for section in ("labels", "annotations"):
        for key, at in entry[section].items():
            if (section, key) == ("labels", "__name__") or not (free or re.fullmatch(LABEL_NAME, key)):
                yield at, "name", f'has "{key}" among its {section}, which is not a valid name'
