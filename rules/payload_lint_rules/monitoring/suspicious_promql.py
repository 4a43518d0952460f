"""The rule `suspicious-promql`."""

import re
from collections.abc import Iterator
from typing import Any

from payload_lint import Code, Finding, Payload, Release, rule
from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.prometheus.labels import bare, grouping, is_scalar, is_small, kind_of, labels_of, nodes
from payload_lint.model.prometheus.tokens import STRING, matchers, tokens
from payload_lint.util.wording import shortened
from payload_lint_rules.monitoring.prometheus_rules import Entry, entries

LOOKS_LIKE_A_PATTERN = re.compile(r"[\w*.-]+(?:\|[\w*.-]+)+|.*\.[*+].*|\([\w*.|-]+\)")
COMPARED = re.compile(rf"=(?=\s*+({STRING}))")  # a quick first look at the values of `=` and `!=`
# The queries of a dashboard, and the selectors of a list such as that of telemetry.
QUERY = re.compile(r'"expr": *"((?:[^"\\\n]++|\\.)*+)"')
SELECTOR = re.compile(r"\{__name__=[^\n]*\}")
OVER_TIME = ("sum_over_time", "avg_over_time", "delta", "idelta", "deriv")

CODES = {
    "literal-pattern": Code("`=` or `!=` has a value that looks like a regular expression."),
    "removed-name": Code("A metric, or one of its labels, no longer exists."),
    "counter": Code("A function for gauges is applied to a counter."),
    "lost-label": Code("A label is used after it has been aggregated away."),
    "no-match": Code("The two sides of an operator never have the same labels."),
    "always-fires": Code("An alert ends in a comparison with `bool`, which filters nothing."),
}


@rule("suspicious-promql", "warning", codes=CODES)
def suspicious_promql(payload: Payload) -> Iterator[Finding]:
    """An expression that parses, but cannot mean what it says.

    Prometheus takes it without a word, and the alert then never fires or never stops, or the graph stays empty. Names
    and matchers are also checked in the dashboards and lists of selectors that ConfigMaps hold.

    ```diff
     # manifests/05_alerts.yaml
     apiVersion: monitoring.coreos.com/v1
     kind: PrometheusRule
     metadata: {name: lamp, namespace: openshift-monitoring}
     spec:
       groups:
       - name: lamp
         rules:
         - alert: LampDark
    -      expr: lamp_state{state="off|broken"} == 1
    +      expr: lamp_state{state=~"off|broken"} == 1
    ```
    """
    for entry in entries(payload):
        at = entry.at["expr"]
        if at.text and (tree := parse(at.text, payload.release).tree) is not None:
            if not is_small(tree):
                payload.solver.cut_offs.add(f'following the labels of "{entry.name}", whose expression is too long')
            for code, fault, remedy in dict.fromkeys([*_words(at.text, payload.release), *_meaning(tree, entry)]):
                message = f'the expression of "{entry.name}" {fault}'
                yield Finding(
                    at,
                    message,
                    code=code,
                    remedy=remedy,
                    fingerprint=f"{entry.name}: {fault}",
                    cause=f"{entry.manifest} {remedy}",
                )
    for holder in payload.of_kind("ConfigMap"):
        for key, at in holder["data"].items():
            for code, fault, remedy in dict.fromkeys(
                found for query in _queries(at.text) for found in _words(query, payload.release)
            ):
                message = f"a query in {key} of {holder} {fault}"
                yield Finding(at, message, code=code, remedy=remedy, fingerprint=fault, cause=f"{holder} {remedy}")


def _queries(text: str) -> Iterator[str]:
    yield from (query.replace('\\"', '"').replace("\\n", " ") for query in QUERY.findall(text))
    yield from SELECTOR.findall(QUERY.sub("", text) if "{__name__=" in text else "")


def _words(expression: str, release: Release) -> Iterator[tuple[str, str, str]]:
    if any("|" in value or ".*" in value or ".+" in value for value in COMPARED.findall(expression)):
        for label, operator, value in matchers(tokens(expression)):
            if not operator.endswith("~") and LOOKS_LIKE_A_PATTERN.fullmatch(value.text[1:-1]):
                fault = f"compares {label} with the literal text {shortened(value.text, 50)}"
                yield "literal-pattern", fault, f"write {operator[0]}~ for a regular expression"
    for gone in (*release.entries("prometheus/removed_metrics"), *release.entries("prometheus/renamed_labels")):
        for name in (name for name in gone["names"] if name in expression and gone.get("of", "") in expression):
            # Naming both the old and the new serves clusters in the middle of an update.
            words = {word.text for word in tokens(expression)}
            if name in words and gone["instead"] not in words:
                yield "removed-name", f"uses {name}, which release {release} does not have", f"use {gone['instead']}"


def _meaning(tree: Any, entry: Entry) -> Iterator[tuple[str, str, str]]:
    top = bare(tree)
    if entry.at["alert"].text and kind_of(top) == "BinaryExpr" and top.modifier and top.modifier.return_bool:
        yield "always-fires", "compares with bool, so it has a result even when that is false", "remove bool"
    for node in nodes(tree) if is_small(tree) else ():
        kind = kind_of(node)
        if kind == "Call":
            yield from _call(node)
        elif kind == "AggregateExpr" and grouping(node)[0]:
            inner = labels_of(node.expr)
            for label in (label for label in sorted(grouping(node)[1]) if inner.lacks(label)):
                yield "lost-label", f"groups by {label}, which is gone by then", "keep the label further in"
        elif kind == "BinaryExpr" and not is_scalar(node.lhs) and not is_scalar(node.rhs):
            yield from _matching(node)


def _call(node: Any) -> Iterator[tuple[str, str, str]]:
    name, last = node.func.name, bare(node.args[-1]) if node.args else None
    metric = last.vector_selector.name or "" if kind_of(last) == "MatrixSelector" else ""  # type: ignore[union-attr]
    if name in OVER_TIME and metric.endswith("_total") and ":" not in metric:
        yield "counter", f"takes {name} of the counter {metric}, which only ever grows", "use increase or rate"
    if name == "histogram_quantile" and labels_of(last).lacks("le") and "_bucket" in str(last):
        yield "lost-label", "takes a quantile of buckets that have lost their label le", "keep le in the aggregation"


def _matching(node: Any) -> Iterator[tuple[str, str, str]]:
    sides, operator, (keep, names) = (labels_of(node.lhs), labels_of(node.rhs)), str(node.op), grouping(node)
    right = bare(node.rhs)
    is_fallback = kind_of(right) == "BinaryExpr" and str(right.op) == "*" and "0" in (str(right.lhs), str(right.rhs))
    if operator == "or" and (not is_fallback or "absent" in str(right)):
        return
    selected = {m.name for one in nodes(right) if kind_of(one) == "VectorSelector" for m in one.matchers.matchers}
    has = (sides[0].sure, sides[1].sure | {name for name in selected if is_fallback and not sides[1].lacks(name)})
    for label in sorted(
        {name for own, other in zip(has, sides[::-1], strict=True) for name in own if other.lacks(name)}
    ):
        if (label in names) == keep and label != "__name__":
            fault = f"joins two sides with {operator}, and only one has the label {label}"
            yield "no-match", fault, "aggregate both sides alike, or name the labels to match with on()"
