"""Label selectors."""

from helpers import manifest_of
from payload_lint.model.workloads.selectors import selects


def matches(labels, partial=False, **selector):
    return selects(manifest_of(selector).at(), labels, partial)


def test_a_partial_view_still_judges_the_labels_that_it_has():
    absent = [{"key": "a", "operator": "DoesNotExist"}]
    assert not matches({"a": "c"}, True, matchLabels={"a": "b"})
    assert not matches({"a": "c"}, True, matchExpressions=absent)
    assert matches({}, True, matchLabels={"a": "b"})


def test_a_term_about_a_label_that_is_not_there():
    present = [{"key": "a", "operator": "Exists"}]
    assert matches({"a": "b"}, matchExpressions=present) and not matches({}, matchExpressions=present)
