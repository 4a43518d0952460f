import pytest

from payload_lint.util.versions import VersionRange, parse_version

VERSIONS = ["0.9.0", "1.0.0-rc.2", "1.0.0-rc.10", "1.0.0", "1.2.0", "1.2.10", "1.10.0", "2.0.0"]


def test_versions_are_ordered_by_number_and_a_release_follows_its_candidates():
    assert sorted(set(VERSIONS), key=parse_version) == VERSIONS


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        (">=1.0.0 <1.10.0", ["1.0.0", "1.2.0", "1.2.10"]),
        (">= 1.0.0-0  < 1.0.0", ["1.0.0-rc.2", "1.0.0-rc.10"]),
        ("<0.9.1 || ==2.0.0 || 1.2.0", ["0.9.0", "1.2.0", "2.0.0"]),
        ("1.2.x", ["1.2.0", "1.2.10"]),
        (">1.x", ["2.0.0"]),
        (">=1.2.x <=1.x.x !1.2.10", ["1.2.0", "1.10.0"]),
        ("1.0.0 - 2.0.0", []),
    ],
)
def test_what_a_range_holds(text, inside):
    assert [version for version in VERSIONS if parse_version(version) in VersionRange(text)] == inside


@pytest.mark.parametrize("text", ["", " ", "|| 1.0.0", "1.0.0 ||", "=>1.0.0", "~1.0.0", "1.02.0", ">=1.0.0<2.0.0", "<"])
def test_a_malformed_range(text):
    with pytest.raises(ValueError, match=r"is not a|is missing"):
        VersionRange(text)
