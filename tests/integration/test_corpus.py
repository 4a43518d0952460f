"""What the acceptance suites cannot check."""

import json

import pytest

from helpers import findings


@pytest.mark.parametrize("release", ["4.20", "4.21"])
def test_an_image_root_has_exactly_the_known_defects(shared, corpus, release):
    """One of them is in the CVO's own manifests, which the extracted payload lacks."""
    known = json.loads((shared / "acceptance/known-defects.json").read_text())
    found = findings(corpus / "images" / release)
    rules = ",".join({finding["rule"] for finding in found if finding["severity"] == "error"})
    each_by_itself = findings(corpus / "images" / release, "--select", rules)
    errors = {
        (f["rule"], *(f["object"][key] for key in ("kind", "namespace", "name")))
        for f in each_by_itself
        if f["severity"] == "error"
    }
    assert errors == {(d["rule"], d["kind"], d["namespace"], d["name"]) for d in known if d["release"] == release}
    assert sum(finding["severity"] == "warning" for finding in found) <= 60
