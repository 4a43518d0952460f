"""Patterns in the config file."""

import os

import pytest

from helpers import write
from payload_lint.read.files.globs import expand_glob, matches_path
from payload_lint.read.files.tree import DISK


def test_two_stars_are_any_number_of_directories():
    write("a", {"1.yaml": "", "b/c/2.yaml": "", ".hidden/3.yaml": ""})
    os.symlink("..", "a/b/loop")
    assert expand_glob(DISK, "", "a/**/*.yaml") == ["a/1.yaml", "a/b/c/2.yaml"]
    assert expand_glob(DISK, "a", "*/*.yaml") == ["a/.hidden/3.yaml"]


@pytest.mark.parametrize(
    ("glob", "matches"),
    [
        ("a/**/b/*.yaml", True),
        ("**/a/b/1.yaml", True),
        ("a/*", True),
        ("1.*", True),
        ("b/*", False),
        ("a/**/c/*", False),
    ],
)
def test_filters(glob, matches):
    assert matches_path("a/b/1.yaml", "", glob) == matches
