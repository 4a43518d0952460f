"""Where a cluster that has updated differs from one that is freshly installed."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, Literal, NamedTuple

from payload_lint.model.manifest.field import Document, Field
from payload_lint.model.update.merge import NOT_COMPARED, FieldMerge, MergePlan, key_of
from payload_lint.model.update.results import MergeResult
from payload_lint.release.facts import Release

_UNIMPORTANT = (
    "apiVersion",
    "metadata.name",
    "metadata.namespace",
    "metadata.creationTimestamp",
    "metadata.ownerReferences",
)
# "field": a field is dropped, or changed though the CVO never merges it. "key": a key of a mapping such as the labels.
# "item": an item of a list. "order": the order of a list. "alias": the field is set through its older name.
Sort = Literal["field", "key", "item", "order", "alias"]


class Leftover(NamedTuple):
    """A change that an update does not make, with its place in the old manifest and in the new.

    `field` is known by its path from the nearest pod or container. `item` is the key or the item that is left, or the
    container or tag that the field is in.
    """

    was: Field
    now: Field
    sort: Sort
    field: str
    item: Any = ""
    is_dropped: bool = True


class _Views(NamedTuple):
    """One place in the two manifests, and in the objects of an updated cluster and of a fresh one."""

    was: Field
    now: Field
    held: Field
    fresh: Field

    def at(self, key: str) -> "_Views":
        return _Views(*(field[key] for field in self))

    def item(self, key: str, merge: FieldMerge) -> "_Views":
        return _Views(*(next((i for i in field if key_of(i.value, merge) == key), field[len(field)]) for field in self))

    def leftover(self, sort: Sort, field: str, item: Any = "", is_dropped: bool = True) -> Leftover:
        return Leftover(self.was, self.now, sort, field, item, is_dropped)


def leftovers(result: MergeResult, release: Release) -> Iterator[Leftover]:
    """The differences that matter. The order of most lists does not, nor do annotations that only describe."""
    held, fresh = (Document(result.new.file, 0, body).at() for body in (result.after, result.fresh))
    views = _Views(result.old.at(), result.new.at(), held, fresh)
    inert = release.names("update/inert_annotations")
    for found in _generic(views) if result.plan is None else _fields(views, result.plan, "", "", ""):
        in_metadata = found.now.path[-3:-1] in (("metadata", "labels"), ("metadata", "annotations"))
        if not (in_metadata and any(fnmatchcase(str(found.now.path[-1]), pattern) for pattern in inert)):
            yield found


def _generic(views: _Views) -> Iterator[Leftover]:
    for key in _differing(views):
        if key not in NOT_COMPARED:
            yield views.at(key).leftover("field", key)
    for section in ("labels", "annotations"):
        within = views.at("metadata").at(section)
        for key in _differing(within):
            yield within.at(key).leftover("key", section, key, is_dropped=False)


def _fields(views: _Views, plan: MergePlan, part: str, prefix: str, container: str) -> Iterator[Leftover]:
    """`prefix` is the path from the nearest pod, container or security context, by which a field is known."""
    for key in _differing(views):
        here, merge, name = views.at(key), plan.get(key), prefix + key
        if (part, key) == ("pod", "serviceAccount") or name in _UNIMPORTANT:
            continue
        if merge is None or merge.how in ("replace", "if-set") or (merge.how == "merge" and here.fresh.value is None):
            yield _whole_field(here, name, part, container, is_dropped=merge is not None)
        elif merge.how == "add-keys":
            yield from _lingering_keys(here, key, part)
        elif merge.how == "add-items":
            yield from _lingering_items(here, name)
        elif merge.how == "match":
            yield from _matched(here, merge, name)
        elif merge.part in ("template", "pod", "security", "pod-security"):
            yield from _fields(here, merge.fields or {}, merge.part, "", container)
        else:
            yield from _fields(here, merge.fields or {}, merge.part or part, f"{name}.", container)


def _whole_field(here: _Views, name: str, part: str, container: str, is_dropped: bool) -> Leftover:
    alias = here.now.parent["serviceAccount"]
    if name == "serviceAccountName" and not here.now and alias:
        return Leftover(here.was.parent["serviceAccount"], alias, "alias", "serviceAccount")
    if part.endswith("security"):
        return here.leftover("key", "securityContext", name, is_dropped)
    if is_dropped:
        return here.leftover("field", name)
    return here.leftover("field", name, container, is_dropped=False)


def _lingering_keys(here: _Views, section: str, part: str) -> Iterator[Leftover]:
    """A label or an annotation that was left empty has no effect."""
    field = section
    if part == "template":
        field = f"template.{section}"
    elif section == "binaryData":
        field = "data"
    for key in _differing(here):
        if here.held[key] or section not in ("labels", "annotations"):
            yield here.at(key).leftover("key", field, key)


def _lingering_items(here: _Views, name: str) -> Iterator[Leftover]:
    wanted = [_essence(item.value) for item in here.fresh]
    for position, item in enumerate(here.held):
        if _essence(item.value) in wanted:
            continue
        if name == "tolerations":
            yield Leftover(here.was[position], here.now, "key", name, item["key"].text)
        else:
            yield Leftover(here.was[position], here.now, "item", name, item.value)


def _essence(item: Any) -> Any:
    """A toleration's operator is Equal whether or not it says so."""
    return {key: value for key, value in item.items() if value != "Equal"} if type(item) is dict else item


def _matched(here: _Views, merge: FieldMerge, name: str) -> Iterator[Leftover]:
    held, fresh = ([key_of(item.value, merge) for item in items] for items in (here.held, here.fresh))
    if name == "initContainers" and held != fresh:
        yield here.leftover("order", name)
    for key in dict.fromkeys(held):
        item = here.item(key, merge)
        if merge.part == "tag":
            yield from _tag(item, key, here.now, is_dropped=key not in fresh)
        elif key not in fresh:
            yield Leftover(item.was, here.now, "item", name, item.held.value)
        elif merge.part == "container":
            yield from _fields(item, merge.fields or {}, merge.part, "", key)


def _tag(tag: _Views, name: str, tags: Field, is_dropped: bool) -> Iterator[Leftover]:
    held, fresh = (one["referencePolicy"]["type"].text or "Source" for one in (tag.held, tag.fresh))
    if is_dropped:
        if not name[:1].isdigit():  # a version's tag is meant to stay
            yield Leftover(tag.was, tags, "key", "tags", name)
    elif held != fresh:
        yield tag.at("referencePolicy").leftover("field", "referencePolicy", name, is_dropped=False)


def _differing(views: _Views) -> list[str]:
    held, fresh = views.held.mapping, views.fresh.mapping
    return [key for key in held | fresh if held.get(key) != fresh.get(key)]
