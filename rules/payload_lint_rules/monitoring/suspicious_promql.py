"""The rule `suspicious-promql`."""

import re
from collections.abc import Iterator
from typing import Any

from payload_lint import Code, Finding, Manifest, Payload, Release, rule
from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.hints import shipped_before
from payload_lint.model.manifest.manifest import identify
from payload_lint.model.prometheus.expressions import parse
from payload_lint.model.prometheus.labels import bare, grouping, is_scalar, is_small, kind_of, labels_of, nodes
from payload_lint.model.prometheus.tokens import matchers, tokens
from payload_lint.read.templates.strings import STRING
from payload_lint.read.templates.unknowns import is_unknown
from payload_lint.util.wording import did_you_mean, near_miss, shortened
from payload_lint_rules.monitoring.prometheus_rules import Mistake, PrometheusEntry, entries

LOOKS_LIKE_A_PATTERN = r"[\w*.-]+(?:\|[\w*.-]+)+|.*\.[*+].*|\([\w*.|-]+\)"
COMPARED = re.compile(rf"=(?=\s*+({STRING}))")  # a quick first look at the values of `=` and `!=`
# The queries of a dashboard, and the selectors of a list such as that of telemetry.
QUERY = r'"expr": *"((?:[^"\\\n]++|\\.)*+)"'
SELECTOR = r"\{__name__=[^\n]*\}"
RECORDED_NAME = re.compile(r"(?<![\w:\[])[A-Za-z_]\w*+:[\w:]++")
NAMESPACE = re.compile(r'\bnamespace ?= ?"([a-z0-9-]+)"')
OVER_TIME = ("sum_over_time", "avg_over_time", "delta", "idelta", "deriv")

CODES = {
    "literal-pattern": Code(
        "`=` or `!=` has a value that looks like a regular expression.",
        effect="the matcher will not select the series that were meant",
    ),
    "removed-name": Code(
        "A metric, or one of its labels, no longer exists, or will not in the next release.",
        effect="that part of the expression will select no series",
    ),
    "unknown-series": Code(
        "Nothing records a series, though a rule did before, or one has nearly its name.",
        assumes="no operator creates a rule that records this series",
        effect="that part of the expression will select no series",
    ),
    "counter": Code(
        "A function for gauges is applied to a counter.",
        effect="the result will not measure how fast the counter grows",
    ),
    "lost-label": Code(
        "A label is used after it has been aggregated away.",
        effect="the expression will not tell series apart by that label",
    ),
    "no-match": Code(
        "The two sides of an operator never have the same labels.",
        effect="the series of the two sides will not be paired as was meant",
    ),
    "never-fires": Code(
        "An alert waits for a count of zero, and a count of nothing has no result.",
        effect="the alert will not fire when it should",
    ),
    "namespace": Code(
        "A matcher has a namespace that is nearly one of the release's.",
        effect="the matcher will not select the namespace that was meant",
    ),
    "always-fires": Code(
        "An alert ends in a comparison with `bool`, which filters nothing.",
        effect="the alert will fire even when its condition is false",
    ),
}


@rule("suspicious-promql", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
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
    recorded = _recorded_by(payload.live)
    dropped = _recorded_by(shipped_before(payload)) - recorded
    if any(map(is_unknown, recorded)) or kind_may_be_unread(payload, "PrometheusRule"):
        dropped = set()
    ever_recorded = recorded | dropped
    for entry in entries(payload):
        at = entry.at["expr"]
        tree = parse(at.text, payload.release).tree if at.text else None
        if tree is None:
            continue
        if not is_small(tree):
            payload.solver.given_up.add(f'following the labels of "{entry.name}", whose expression is too long')
        mistakes = [*_words(at.text, payload.release), *_unrecorded(at.text, ever_recorded), *_meaning(tree, entry)]
        mistakes += [*_namespaces(at.text, payload), *_no_longer_recorded(at.text, dropped, recorded)]
        for mistake in dict.fromkeys(mistakes):
            yield mistake.finding(at, f'the expression of "{entry.name}"', entry)
    for holder in payload.of_kind("ConfigMap"):
        for key, at in holder["data"].items():
            mistakes = []
            for query in _queries(at.text):
                mistakes += [*_words(query, payload.release), *_no_longer_recorded(query, dropped, recorded)]
            for mistake in dict.fromkeys(mistakes):
                yield mistake.finding(at, f"a query in {key} of {holder}")


def _queries(text: str) -> Iterator[str]:
    for query in re.findall(QUERY, text):
        yield query.replace('\\"', '"').replace("\\n", " ")
    if "{__name__=" in text:
        yield from re.findall(SELECTOR, re.sub(QUERY, "", text))


def _words(expression: str, release: Release) -> Iterator[Mistake]:
    if any("|" in value or ".*" in value or ".+" in value for value in COMPARED.findall(expression)):
        for label, operator, value in matchers(tokens(expression)):
            if not operator.endswith("~") and re.fullmatch(LOOKS_LIKE_A_PATTERN, value.text[1:-1]):
                text = shortened(value.text, 50)
                fault = f"compares {label} with the literal text {text}"
                remedy = f"write {operator[0]}~ for a regular expression"
                yield Mistake("literal-pattern", f"{label} {text}", fault, remedy, cause=operator)
    for gone in (*release.entries("prometheus/removed_metrics"), *release.entries("prometheus/renamed_labels")):
        for name in (name for name in gone["names"] if name in expression and gone.get("of", "") in expression):
            # Naming both the old and the new serves clusters in the middle of an update.
            words = {word.text for word in tokens(expression)}
            if name in words and gone["instead"] not in words:
                lacking = "the next release" if gone.get("last") == release.name else f"release {release}"
                fault = f"uses {name}, which {lacking} does not have"
                yield Mistake("removed-name", name, fault, f"use {gone['instead']}", cause=gone["instead"])


def _unrecorded(expression: str, recorded: set[str]) -> Iterator[Mistake]:
    """Operators record series too. Names that differ only in their numbers, such as a window, are siblings."""
    for name in RECORDED_NAME.findall(re.sub(STRING, "", expression)) if ":" in expression else ():
        meant = name not in recorded and near_miss(name, recorded)
        if meant and re.sub(r"[0-9]+[a-z]?", "", meant) != re.sub(r"[0-9]+[a-z]?", "", name):
            yield Mistake("unknown-series", name, f"uses {name}, which no rule records", f"write {meant}")


def _recorded_by(manifests: list[Manifest]) -> set[str]:
    groups = (group for m in manifests if m.is_a("PrometheusRule") for group in m["spec"]["groups"])
    return {name for group in groups for name in group["rules"].column("record") if isinstance(name, str)}


def _no_longer_recorded(expression: str, dropped: set[str], recorded: set[str]) -> Iterator[Mistake]:
    """An operator may record it now. A list of selectors, such as that of telemetry, often keeps dead entries."""
    if not dropped:
        return
    for name in sorted(dropped.intersection(re.findall(r"[\w:]+", expression))):
        fault = f"uses {name}, which is no longer recorded{did_you_mean(name, recorded)}"
        mistake = Mistake("unknown-series", name, fault, "use its new name, or stop using it", evidence="guess")
        yield mistake._replace(severity="note") if re.fullmatch(SELECTOR, expression) else mistake


def _namespaces(expression: str, payload: Payload) -> Iterator[Mistake]:
    for name in NAMESPACE.findall(expression):
        namespace = identify("Namespace", "", name)
        is_known = payload.providers.of(namespace) or payload.providers.setting_for(namespace)
        if not is_known and name not in payload.in_namespace:
            meant = payload.providers.meant_by(namespace)
            if meant:
                yield Mistake(
                    "namespace", name, f'names the namespace "{name}", which does not exist', f"write {meant}"
                )


def _waits_for_no_count(top: Any) -> bool:
    if kind_of(top) != "BinaryExpr" or (str(top.op), str(top.rhs)) not in (("==", "0"), ("<", "1")):
        return False
    counted = bare(top.lhs)
    return kind_of(counted) == "AggregateExpr" and str(counted.op) == "count"


def _meaning(tree: Any, entry: PrometheusEntry) -> Iterator[Mistake]:
    top = bare(tree)
    if entry.at["alert"].text and kind_of(top) == "BinaryExpr" and top.modifier and top.modifier.return_bool:
        yield Mistake(
            "always-fires", "bool", "compares with bool, so it has a result even when that is false", "remove bool"
        )
    if entry.at["alert"].text and _waits_for_no_count(top):
        yield Mistake("never-fires", "count", "waits for a count of zero, which count never gives", "use absent()")
    if not is_small(tree):
        return
    for node in nodes(tree):
        kind = kind_of(node)
        if kind == "Call" and node.args:
            yield from _call(node.func.name, bare(node.args[-1]))
        elif kind == "AggregateExpr":
            yield from _grouping(node)
        elif kind == "BinaryExpr" and not is_scalar(node.lhs) and not is_scalar(node.rhs):
            yield from _matching(node)


def _grouping(node: Any) -> Iterator[Mistake]:
    keeps, names = grouping(node)
    if keeps:
        for label in filter(labels_of(node.expr).lacks, sorted(names)):
            yield Mistake(
                "lost-label",
                label,
                f"groups by {label}, which is gone by then",
                "keep the label in the inner expression",
            )


def _call(name: str, last_argument: Any) -> Iterator[Mistake]:
    if name in OVER_TIME and kind_of(last_argument) == "MatrixSelector":
        metric = last_argument.vector_selector.name or ""
        if metric.endswith("_total") and ":" not in metric:
            fault = f"takes {name} of the counter {metric}, which only ever grows"
            yield Mistake("counter", f"{name} {metric}", fault, "use increase or rate")
    if name == "histogram_quantile" and labels_of(last_argument).lacks("le") and "_bucket" in str(last_argument):
        fault = "takes a quantile of buckets that have lost their label le"
        yield Mistake("lost-label", "le", fault, "keep le in the aggregation", cause=name)


def _matching(node: Any) -> Iterator[Mistake]:
    operator, right_node = str(node.op), bare(node.rhs)
    is_fallback = _is_times_zero(right_node)
    if operator == "or" and (not is_fallback or "absent" in str(right_node)):
        return
    left, right = labels_of(node.lhs), labels_of(node.rhs)
    on_right = set(right.sure)
    if is_fallback:
        selectors = (one for one in nodes(right_node) if kind_of(one) == "VectorSelector")
        on_right.update(m.name for one in selectors for m in one.matchers.matchers if not right.lacks(m.name))
    one_sided = {*filter(right.lacks, left.sure), *filter(left.lacks, on_right)} - {"__name__"}
    keeps, names = grouping(node)
    for label in sorted(one_sided):
        if (label in names) == keeps:
            fault = f"joins two sides with {operator}, and only one has the label {label}"
            remedy = "aggregate both sides alike, or name the labels to match with on()"
            yield Mistake("no-match", f"{operator} {label}", fault, remedy)


def _is_times_zero(node: Any) -> bool:
    """`or 0 * other` is the usual way to fill the gaps of one series from another."""
    return kind_of(node) == "BinaryExpr" and str(node.op) == "*" and "0" in (str(node.lhs), str(node.rhs))
