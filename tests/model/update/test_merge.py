"""How the CVO merges a manifest into the stored object."""

from payload_lint.model.update.merge import FieldMerge, merge_typed

INNER = {"a": FieldMerge("replace")}


def merged(old, new, how="merge", keep=False):
    return merge_typed({"it": old}, {"it": new}, {"it": FieldMerge(how, keep=keep, fields=INNER)}).get("it")


def test_a_part_is_merged_field_by_field_only_if_both_have_it():
    assert merged({"a": 1, "b": 1}, None) is None
    assert merged(None, {"a": 2, "b": 2}) == {"a": 2, "b": 2}
    assert merged({"a": 1, "b": 1}, {"a": 2, "b": 2}, keep=True) == {"a": 2, "b": 1}


def test_some_parts_stay_when_the_manifest_drops_them():
    assert merged({"a": 1}, None, keep=True) == {"a": 1}
    assert merged({"a": 1, "b": 1}, None, "within") == {"b": 1}
    assert merged({"a": 1, "b": 1}, None, "within", keep=True) == {"b": 1}


def test_a_field_that_the_manifest_leaves_out_is_taken_away():
    assert merge_typed({"a": 1}, {}, INNER) == {}
