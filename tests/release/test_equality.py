"""Releases as keys of caches."""

from payload_lint.release.facts import Release


def test_releases_are_equal_if_all_of_their_settings_are():
    assert len({Release("4.20"), Release("4.20")}) == 1
    declaring = Release("4.20", {"capabilities": ["Lamp"]})
    assert (
        len({Release("4.20"), Release("4.21"), declaring, Release("4.20", outdated=True), Release("4.20", major=5)})
        == 5
    )
