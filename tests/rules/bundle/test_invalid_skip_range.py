import pytest

from bundles import csv, in_bundle


@pytest.mark.parametrize("text", [">=1.0.0 <v2.0.0", ">=1.0 <2.0", "^1.0.0", ">=1.0.0, <2.0.0", "<{VERSION}"])
def test_a_range_that_does_not_parse(text):
    assert in_bundle(csv(notes={"olm.skipRange": text})) == ["warning invalid-skip-range[malformed] lamp"]


@pytest.mark.parametrize("text", ["", ">=4.3.0-0 <5.0.0", ">= 1.2.x < 1.4.0", "1.0.0 || >2.0.0"])
def test_a_range_that_does(text):
    assert in_bundle(csv(notes={"olm.skipRange": text})) == []
