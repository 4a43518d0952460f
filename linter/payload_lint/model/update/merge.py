"""How the CVO combines a manifest with the object that a cluster has."""

from functools import lru_cache
from typing import Any, NamedTuple

from payload_lint.model.update.stored import Body
from payload_lint.release.facts import Release

NOT_COMPARED = ("apiVersion", "kind", "metadata", "status")


class FieldMerge(NamedTuple):
    """How one field is merged, as update.yaml describes it. `how` is "within" for a mere step of a dotted name."""

    how: str
    part: str = ""
    by: str = ""
    keep: bool = False
    fields: "MergePlan | None" = None


MergePlan = dict[str, FieldMerge]


@lru_cache(maxsize=128)
def plan_for(kind: str, release: Release) -> MergePlan:
    """The fields of a typed kind that the CVO merges."""
    return _plan(kind, release) | {"metadata": FieldMerge("within", "metadata", fields=_plan("metadata", release))}


def _plan(part: str, release: Release) -> MergePlan:
    plan: MergePlan = {}
    for entry in (entry for entry in release.entries("update/merged") if entry["at"] == part):
        inner = _plan(entry["part"], release) if "part" in entry else None
        for *parents, key in (name.split(".") for name in entry["names"]):
            holder = plan
            for parent in parents:
                holder = holder.setdefault(parent, FieldMerge("within", fields={})).fields  # type: ignore[assignment]
            holder[key] = FieldMerge(entry["how"], entry.get("part", ""), entry.get("by", ""), "keep" in entry, inner)
    return plan


def merge_typed(existing: Any, required: Any, plan: MergePlan) -> Body:
    """The object that the CVO sends back, for a kind that it has a Go type for."""
    result, required = dict(_as(dict, existing)), _as(dict, required)
    for key, step in plan.items():
        if key in result or key in required:
            value = _merged(result.pop(key, None), required.get(key), step)
            if value is not None:
                result[key] = value
    return result


def merge_generic(existing: Body, required: Body) -> Body | None:
    """The same for any other kind; or None if the CVO sees no difference, and writes nothing."""
    content = content_of(required)
    if content == content_of(existing):
        return None
    return existing | content | {"metadata": required.get("metadata")}


def content_of(body: Body) -> Body:
    """The top-level keys that the CVO compares on the generic path."""
    return {key: value for key, value in body.items() if key not in NOT_COMPARED}


def key_of(item: Any, step: FieldMerge) -> str:
    """What an item of a list is paired by."""
    return str(_as(dict, item).get(step.by, ""))


def _merged(old: Any, new: Any, step: FieldMerge) -> Any:
    if step.how == "replace":
        return new
    if step.how == "if-set":
        return old if new is None else new
    if step.how == "add-keys":
        return _as(dict, old) | _as(dict, new)
    if step.how == "add-items":
        return _as(list, old) + [item for item in _as(list, new) if item not in _as(list, old)]
    if step.how == "match":
        return _matched(_as(list, old), _as(list, new), step)
    if step.how == "merge" and new is None and step.keep:
        return old
    if step.how == "merge" and (old is None or new is None):
        return new
    return merge_typed(old, new, step.fields or {})


def _matched(old: list[Any], new: list[Any], step: FieldMerge) -> list[Any]:
    """Existing items keep their order, and each takes the first new one with its key. The rest are appended."""
    first: dict[str, Any] = {}
    for item in new:
        first.setdefault(key_of(item, step), item)
    result = []
    for item in old:
        partner = first.get(key_of(item, step))
        if partner is None:
            if step.keep:
                result.append(item)
        elif step.fields:
            result.append(merge_typed(item, partner, step.fields))
        else:
            result.append(partner)
    present = {key_of(item, step) for item in old}
    return result + [item for key, item in first.items() if key not in present]


def _as(kind: type, value: Any) -> Any:
    return value if type(value) is kind else kind()
