"""The clusters that a manifest's annotations select."""

from helpers import BOTH, CAPABILITY, FEATURE_GATE, FEATURE_SET, HOSTED, INCLUDE, STANDALONE
from payload_lint.model.conditions.condition import NEVER
from payload_lint.model.manifest.annotations import allows_major
from payload_lint.model.manifest.inclusion import ignored_selectors, read_inclusion
from payload_lint.release.facts import Release
from samples import CONSOLE, PREVIEW

MAJOR = "release.openshift.io/major-version"


def read(notes, release="4.22", readable=True):
    return read_inclusion({INCLUDE + STANDALONE: "true"} | notes, readable, True, Release(release))


def test_lists_of_major_versions():
    assert [allows_major(text, 4) for text in ("4", "5", "-4", "-5", "4,-4")] == [True, False, False, True, None]


def test_a_release_does_not_read_the_annotations_that_came_later():
    assert read(CONSOLE, "4.10") == read({}, "4.10")
    assert read(PREVIEW, "4.11") == read({}, "4.11")
    assert read({MAJOR: "5"}, "4.21") == read({}, "4.21")


def test_annotations_that_the_cvo_cannot_read_select_no_cluster():
    assert read(BOTH, readable=False).as_written == NEVER
    assert read(BOTH, readable=False).as_corrected.profiles == {STANDALONE, HOSTED}
    assert read(BOTH, readable=False).as_provider.profiles == {STANDALONE, HOSTED}


def test_a_manifest_in_no_profile_may_have_been_meant_for_any():
    assert read({INCLUDE + STANDALONE: "True"}).as_provider.profiles is None


def test_only_an_include_annotation_names_a_profile():
    assert read({MAJOR: "true"}, "4.21").as_written.profiles == {STANDALONE}


def test_every_name_at_once_is_no_fault():
    release = Release("4.22")
    assert (
        read({CAPABILITY: "+".join(release.capabilities), FEATURE_SET: ",".join(release.known_feature_sets)}).faults
        == {}
    )


def test_a_feature_set_that_is_past_guessing_may_have_been_any():
    assert read({FEATURE_SET: "Unheard"}).as_provider.feature_sets is None
    assert read({FEATURE_SET: ","}).as_provider.feature_sets is None
    assert read({FEATURE_SET: "default"}).as_provider.feature_sets == {"Default"}


def test_only_what_is_written_is_ignored():
    assert list(ignored_selectors({}, Release("4.9"))) == []
    assert list(ignored_selectors({FEATURE_GATE: "A"}, Release("4.20"))) == [FEATURE_GATE]
