"""Kubernetes label selectors. Either side may have unknown values, or more labels than are written out."""

from collections.abc import Iterable, Mapping
from typing import Any

from payload_lint.model.manifest.answers import NO, UNKNOWN, YES, Answer, all_of, is_among, negated
from payload_lint.model.manifest.field import Field
from payload_lint.read.templates.unknowns import MORE, is_unknown

LabelValues = Mapping[str, Any]
ValuesByKey = dict[str, set[str]]


def selects(selector: Field, labels: LabelValues) -> Answer:
    """Whether a selector with `matchLabels` and `matchExpressions` matches."""
    terms = selector["matchExpressions"]
    answers = [has_labels(selector["matchLabels"].mapping, labels), *(term_holds(term, labels) for term in terms)]
    if terms.is_open:
        answers.append(UNKNOWN)
    return all_of(answers)


def has_labels(wanted: LabelValues, labels: LabelValues) -> Answer:
    return all_of(_has_label(key, [value], labels) for key, value in wanted.items())


def term_holds(term: Field, labels: LabelValues) -> Answer:
    """Whether one entry of `matchExpressions` holds."""
    key, operator = term["key"].text, term["operator"]
    if operator.is_unknown:
        return UNKNOWN
    values = None if operator.text in ("Exists", "DoesNotExist") else term["values"].texts
    has_match = _has_label(key, values, labels)
    return has_match if operator.text in ("In", "Exists") else negated(has_match)


def partly_known(labels: LabelValues) -> LabelValues:
    """The same labels, beside which there may be others."""
    return {**labels, MORE: MORE}


def values_by_key(label_sets: Iterable[LabelValues]) -> ValuesByKey:
    """The values that some objects have between them, for each label."""
    values: ValuesByKey = {}
    for labels in label_sets:
        for key, value in labels.items():
            values.setdefault(key, set()).add(value if isinstance(value, str) else str(value))
    return values


def _has_label(key: str, values: list[Any] | None, labels: LabelValues) -> Answer:
    """Whether a label has one of some values; with None, whether it is there at all."""
    if key == MORE or key not in labels:
        return UNKNOWN if is_unknown(key) or MORE in labels else NO
    if values is None:
        return YES
    return is_among(labels[key], values)
