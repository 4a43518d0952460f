"""The ways in which one part of a schema can take or keep less than it did: a small comparison for each keyword."""

import json
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple

from payload_lint.cel.tree import room_to_recurse
from payload_lint.model.compatibility.demands import new_demands
from payload_lint.model.compatibility.values import (
    BOUNDS,
    actual_range,
    declared_range,
    enum_of,
    examples,
    fits,
    is_certain,
    is_demanded,
    map_keys,
    types_of,
)
from payload_lint.model.schema.keywords import (
    ENVELOPE,
    declared_types,
    describe,
    fields_of,
    format_of,
    keeps_unknown,
    prunes,
    required_of,
)
from payload_lint.model.schema.walk import OTHER_KEY, SchemaNode, SchemaWalk, child_schema, rules_of
from payload_lint.release.facts import Release
from payload_lint.release.kubernetes import Schema
from payload_lint.util.wording import listed, shortened

Sort = Literal["pruned", "type", "nullable", "enum", "required", "transition", "tightened", "default"]
_LONGEST_SHOWN = 60


class Change(NamedTuple):
    """What a part of a schema has lost. `words` follow the path of the part, or of its `field` if that is set.

    `keyword` is where in the new schema to look, and `detail` what it now says, where that tells two changes apart.
    `lost` is a value that fitted and no longer does.
    """

    sort: Sort
    keyword: str
    words: str
    field: str = ""
    lost: str = ""
    detail: str = ""


def change_walk(release: Release, is_indexed: bool) -> SchemaWalk[Change]:
    """An old schema that `is_indexed` lacks its rules and choices, which may have set the limits that seem new."""
    formats = release.names("update/string_formats")

    def compare(node: SchemaNode) -> Iterator[Change]:
        old, new = node.old or {}, node.schema
        narrowed = list(_type(old, new))
        if narrowed:
            yield from narrowed  # whatever else differs follows from that
            return
        yield from _fields(old, new, is_root=node.parent is None)
        yield from _nullable(old, new)
        yield from _default(old, new)
        yield from _gained_default(node)
        yield from _required(old, new)
        yield from _enum(old, new)
        if not is_indexed:
            for comparison in _OF_VALUES:
                yield from comparison(old, new)
            yield from _format(old, new, formats)

    return SchemaWalk(compare)


def _lost(old: Schema, new: Schema, keywords: tuple[str, ...], sizes: tuple[float, ...] = ()) -> str:
    """A value that the old schema took, and that some keywords of the new one refuse; or nothing."""
    if not is_certain(old):
        return ""
    demands = {keyword: new[keyword] for keyword in keywords if keyword in new}
    return next((_shown(value) for value in examples(old, sizes) if not fits(value, demands)), "")


def _shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    if len(text) <= _LONGEST_SHOWN:
        return text
    return f"a string of {len(value)} characters" if type(value) is str else ""


def _type(old: Schema, new: Schema) -> Iterator[Change]:
    taken = set(types_of(new))
    if "number" in taken:
        taken.add("integer")
    if not taken.issuperset(types_of(old)):
        old_types = listed(declared_types(old), "or") or "any"
        lost = _lost(old, new, ("type", "x-kubernetes-int-or-string"))
        yield Change("type", "type", f"changes its type from {old_types} to {listed(types_of(new), 'or')}", lost=lost)


def _fields(old: Schema, new: Schema, is_root: bool) -> Iterator[Change]:
    def is_dropped(key: str) -> bool:
        return child_schema(new, key) is None and prunes(new, key) and not (is_root and key in ENVELOPE)

    for name in filter(is_dropped, fields_of(old)):
        yield Change("pruned", "properties", "is removed", field=name)
    takes_any_key = keeps_unknown(old) or child_schema(old, OTHER_KEY) is not None
    if takes_any_key and is_dropped(OTHER_KEY):
        yield Change("pruned", "type", "no longer keeps the keys that it does not name")


def _nullable(old: Schema, new: Schema) -> Iterator[Change]:
    if old.get("nullable") and not new.get("nullable"):
        yield Change("nullable", "nullable", "is no longer nullable", lost="null")


def _default(old: Schema, new: Schema) -> Iterator[Change]:
    old_default, new_default = old.get("default"), new.get("default")
    if old_default is not None and new_default is None:
        yield Change("default", "default", "loses its default")
    elif old_default is not None and old_default != new_default:
        yield Change("default", "default", f"changes its default to {describe(new_default)}")


def _gained_default(node: SchemaNode) -> Iterator[Change]:
    """Nobody sees the default of a field that was required. To a reader in Go, an absent text is an empty one."""
    old_default, new_default = (node.old or {}).get("default"), node.schema.get("default")
    if old_default is not None or new_default in (None, "") or node.parent is None:
        return
    if len(node.steps) == 2 and node.field_name not in required_of(node.parent.old or {}):
        yield Change("default", "default", f"gains {describe(new_default)} as its default")


def _required(old: Schema, new: Schema) -> Iterator[Change]:
    for name in required_of(new):
        if is_demanded(new, name) and not is_demanded(old, name):
            yield Change("required", "required", "becomes required, with no default", field=name)


def _enum(old: Schema, new: Schema) -> Iterator[Change]:
    choices = enum_of(new)
    if not choices:
        return
    gone = [value for value in enum_of(old) if value not in choices and fits(value, old)]
    if gone:
        yield Change("enum", "enum", f"no longer takes {listed(map(describe, gone), 'or')}", detail=json.dumps(gone))
    elif not enum_of(old):
        yield Change("tightened", "enum", "gains an enum", lost=_lost(old, new, ("enum",)))


def _bounds(old: Schema, new: Schema) -> Iterator[Change]:
    for type_name in (name for name in types_of(old) if name in BOUNDS):
        least, most = actual_range(old, type_name)
        new_least, new_most = declared_range(new, type_name)
        low, high = BOUNDS[type_name]
        if new_least > least:
            yield from _bound(old, new, (low, "exclusiveMinimum"), (new_least - 1, new[low]))
        if new_most < most:
            yield from _bound(old, new, (high, "exclusiveMaximum"), (new_most + 1, new[high]))


def _bound(old: Schema, new: Schema, keywords: tuple[str, str], beyond: tuple[float, float]) -> Iterator[Change]:
    if _may_lose(old, new, keywords):
        words = f"has a tighter {keywords[0]}, {new[keywords[0]]}"
        yield Change("tightened", keywords[0], words, lost=_lost(old, new, keywords, beyond))


def _may_lose(old: Schema, new: Schema, keywords: tuple[str, ...]) -> bool:
    """With an enum, every old value can be tried."""
    demands = {keyword: new[keyword] for keyword in keywords if keyword in new}
    return not enum_of(old) or not all(fits(value, demands) for value in examples(old))


def _pattern(old: Schema, new: Schema) -> Iterator[Change]:
    """A pattern that takes every sample of the old values counts as no tighter."""
    if new.get("pattern", old.get("pattern")) == old.get("pattern") or "string" not in types_of(old):
        return
    texts = [value for value in examples(old) if type(value) is str]
    if not texts or not all(fits(text, {"pattern": new["pattern"]}) for text in texts):
        yield Change("tightened", "pattern", "has a tighter pattern", lost=_lost(old, new, ("pattern",)))


def _multiple(old: Schema, new: Schema) -> Iterator[Change]:
    step = new.get("multipleOf")
    old_step = old.get("multipleOf", 1 if types_of(old) == ["integer"] else None)
    if not isinstance(step, int | float) or not step or not _may_lose(old, new, ("multipleOf",)):
        return
    if not isinstance(old_step, int | float) or old_step % step:
        yield Change("tightened", "multipleOf", f"must be a multiple of {step}", lost=_lost(old, new, ("multipleOf",)))


def _format(old: Schema, new: Schema, checked: tuple[str, ...]) -> Iterator[Change]:
    old_format, new_format = format_of(old), format_of(new)
    if new_format != old_format and new_format in checked and "string" in types_of(old):
        lost = '"?"' if is_certain(old) and fits("?", old) else ""
        yield Change("tightened", "format", f"must have the format {new['format']}", lost=lost)


def _list_type(old: Schema, new: Schema) -> Iterator[Change]:
    keyword = "x-kubernetes-list-type"
    if new.get(keyword) not in ("set", "map") or actual_range(old, "array")[1] <= 1:
        return
    if new[keyword] == "set" and old.get(keyword) not in ("set", "map"):
        yield Change("tightened", keyword, "may no longer repeat an item", lost=_with_a_repeat(old))
    elif new[keyword] == "map" and not (map_keys(old) and set(map_keys(old)) <= set(map_keys(new))):
        yield Change("tightened", keyword, f"may no longer have two items with the same {listed(map_keys(new))}")


def _with_a_repeat(old: Schema) -> str:
    for value in examples(old, (2,)):
        if is_certain(old) and type(value) is list and len(value) == 2 and value[0] == value[1]:
            return _shown(value)
    return ""


def _junctors(old: Schema, new: Schema) -> Iterator[Change]:
    for keyword in ("allOf", "anyOf", "oneOf", "not"):
        old_branches, new_branches = old.get(keyword), new.get(keyword)
        if (
            new_branches is None
            or new_branches == old_branches
            or new.get("x-kubernetes-int-or-string")
            or not _may_lose(old, new, (keyword,))
        ):
            continue
        if type(old_branches) is list and type(new_branches) is list:
            fewer, more = (new_branches, old_branches) if keyword == "allOf" else (old_branches, new_branches)
            if all(branch in more for branch in fewer):
                continue
        yield Change("tightened", keyword, f"has a new {keyword}", lost=_lost(old, new, (keyword,)))


def _rules(old: Schema, new: Schema) -> Iterator[Change]:
    if set(rules_of(new)) <= set(rules_of(old)):
        return
    with room_to_recurse():
        demands = list(new_demands(old, new))
    for rule, fails_unchanged in demands:
        words = f"gains the rule `{shortened(' '.join(rule.split()), _LONGEST_SHOWN)}`"
        yield Change("transition" if fails_unchanged else "tightened", "x-kubernetes-validations", words, detail=rule)


_OF_VALUES: tuple[Callable[[Schema, Schema], Iterator[Change]], ...] = (
    _bounds, _pattern, _multiple, _list_type, _junctors, _rules,
)  # fmt: skip
