"""The rule `ignored-file`."""

from helpers import in_component, namespace
from samples import account


def test_an_extension_in_capitals():
    found = in_component({"00.yaml": namespace(), "01.YAML": account()})
    assert found == ["warning ignored-file[extension] -"]


def test_a_page_that_quotes_a_manifest():
    found = in_component({"00.yaml": namespace(), "README.md": account()})
    assert found == []
