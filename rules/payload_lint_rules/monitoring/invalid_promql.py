"""The rule `invalid-promql`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.schema.keywords import re2_error
from payload_lint.util.wording import shortened

DURATION = re.compile(r"0|(?:[0-9]+y)?(?:[0-9]+w)?(?:[0-9]+d)?(?:[0-9]+h)?(?:[0-9]+m)?(?:[0-9]+s)?(?:[0-9]+ms)?")
MATCHER = re.compile(r"""([=!]~\s*)("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`)""")
MOST_TOKENS = 2000  # the parser recurses, and a far longer expression would overflow its stack
REFUSED = "the monitoring stack will refuse the whole PrometheusRule"
CODES = {
    "expression": Code("The expression does not parse.", blocks="both"),
    "duration": Code("`for` is not a duration.", blocks="both"),
}


@rule("invalid-promql", "error", codes=CODES)
def invalid_promql(payload: Payload) -> Iterator[Finding]:
    """An alerting or recording rule that Prometheus cannot parse.

    The admission webhook refuses the PrometheusRule, which blocks the CVO. Where the webhook is not up yet, the rules
    are never loaded.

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
        for entry in (entry for group in manifest["spec"]["groups"] for entry in group["rules"]):
            name = entry["alert"].text or entry["record"].text
            if entry["expr"].text and (error := _parse_error(entry["expr"].text)):
                yield Finding(
                    entry["expr"],
                    f'the expression of "{name}" is not PromQL: {error}',
                    code="expression",
                    effect=REFUSED,
                    fingerprint=name,
                )
            if not DURATION.fullmatch(entry["for"].text):
                yield Finding(
                    entry["for"],
                    f'"{entry["for"].text}" is not a Prometheus duration',
                    code="duration",
                    effect=REFUSED,
                    fingerprint=name,
                )


def _parse_error(expression: str) -> str | None:
    import promql_parser

    if len(re.findall(r"[-+*/^%<>=(]|\b(?:or|and|unless|atan2)\b", expression)) > MOST_TOKENS:
        return None
    try:
        # The parser would read regular expressions as Rust does, and Prometheus reads them as Go does.
        promql_parser.parse(MATCHER.sub(r'\1".+"', expression))
    except ValueError as error:
        return shortened(str(error).partition("\n")[0], 120)
    plain = (match[2][1:-1] for match in MATCHER.finditer(expression) if "\\" not in match[2])
    return next(
        filter(None, (re2_error(pattern) for pattern in plain if not re.fullmatch(r"(?:[\w|:/-]|\.[*+]?)*", pattern))),
        None,
    )
