"""Label selectors."""

from helpers import manifest_of
from payload_lint import NO, UNKNOWN, YES
from payload_lint.model.workloads.selectors import partly_known, selects
from payload_lint.read.templates.unknowns import UnknownValue, stand_in

APP = UnknownValue(stand_in("APP"))


def matches(labels, **selector):
    return selects(manifest_of(selector).at(), labels)


def test_a_partial_view_still_judges_the_labels_that_it_has():
    absent = [{"key": "a", "operator": "DoesNotExist"}]
    assert matches(partly_known({"a": "c"}), matchLabels={"a": "b"}) is NO
    assert matches(partly_known({"a": "c"}), matchExpressions=absent) is NO
    assert matches(partly_known({}), matchLabels={"a": "b"}) is UNKNOWN


def test_a_term_about_a_label_that_is_not_there():
    present = [{"key": "a", "operator": "Exists"}]
    assert matches({"a": "b"}, matchExpressions=present) is YES
    assert matches({}, matchExpressions=present) is NO


def test_an_unknown_value_decides_only_its_own_label():
    assert matches({"a": APP}, matchLabels={"a": APP}) is YES
    assert matches({"a": APP}, matchLabels={"a": "b"}) is UNKNOWN
    assert matches({"a": APP}, matchLabels={"a": "b", "c": "d"}) is NO
    assert matches({}, matchLabels={"a": APP}) is NO
