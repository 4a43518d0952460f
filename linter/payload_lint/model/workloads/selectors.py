"""Kubernetes label selectors."""

from collections.abc import Mapping
from typing import Any

from payload_lint.model.manifest.field import Field
from payload_lint.read.templates.unknowns import is_unknown


def selects(selector: Field, labels: Mapping[str, Any], partial: bool = False) -> bool:
    """Whether a selector matches. If the labels are `partial`, a term about any other key is taken to hold."""
    return all(
        key in labels and labels[key] == value
        for key, value in selector["matchLabels"].mapping.items()
        if key in labels or not partial
    ) and all(
        term_holds(term, labels) for term in selector["matchExpressions"] if term["key"].text in labels or not partial
    )


def term_holds(term: Field, labels: Mapping[str, Any]) -> bool:
    """Whether one entry of `matchExpressions` holds."""
    key, operator = term["key"].text, term["operator"].text
    has_match = key in labels and (operator in ("Exists", "DoesNotExist") or labels[key] in term["values"].texts)
    return has_match == (operator in ("In", "Exists"))


def may_select(selector: Field, labels: Mapping[str, Any], partial: bool = False) -> bool:
    """The same, with the benefit of the doubt for what only an operator's code knows."""
    if selects(selector, labels, partial):
        return True
    if any(map(is_unknown, labels)) or any(is_unknown(at.value) for at in selector.strings()):
        return True
    known = {key: value for key, value in labels.items() if not is_unknown(value)}
    wanted = [*selector["matchLabels"].mapping, *(term["key"].text for term in selector["matchExpressions"])]
    return all(key in labels for key in wanted) and selects(selector, known, partial=True)
