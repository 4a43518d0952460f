"""The rule `unused-ignore`."""

import json

import pytest

from helpers import in_component, namespace


@pytest.mark.parametrize("name", ["neds", "missing-capability[nowhere]", "needs[api]", ""])
def test_a_comment_that_names_nothing(name):
    found = in_component([f"# payload-lint: ignore[{name}]\n{json.dumps(namespace())}\n"])
    assert found == ["warning unused-ignore[unknown-rule] -"]
