"""Finding the installed rules."""

from importlib.metadata import entry_points

from payload_lint.engine import registry


def test_entry_points_are_those_that_importlib_finds():
    assert set(registry.entry_points()) == {(entry.name, entry.value) for entry in entry_points(group=registry.GROUP)}
