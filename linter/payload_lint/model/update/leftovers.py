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

    old_manifest: Field
    new_manifest: Field
    sort: Sort
    field: str
    item: Any = ""
    is_dropped: bool = True


class _Views(NamedTuple):
    """One place in the two manifests, and in the objects of an updated cluster and of a fresh one."""

    old_manifest: Field
    new_manifest: Field
    after_update: Field
    after_install: Field

    def at(self, key: str) -> "_Views":
        return _Views(*(field[key] for field in self))

    def item(self, key: str, merge: FieldMerge) -> "_Views":
        return _Views(*(next((i for i in field if key_of(i.value, merge) == key), field[len(field)]) for field in self))

    def leftover(self, sort: Sort, field: str, item: Any = "", is_dropped: bool = True) -> Leftover:
        return Leftover(self.old_manifest, self.new_manifest, sort, field, item, is_dropped)


def leftovers(result: MergeResult, release: Release) -> Iterator[Leftover]:
    """The differences that matter. The order of most lists does not, nor do annotations that only describe."""
    after_update, after_install = (
        Document(result.new.file, 0, body).at() for body in (result.after, result.after_install)
    )
    views = _Views(result.old.at(), result.new.at(), after_update, after_install)
    inert = release.names("update/inert_annotations")
    for leftover in _generic(views) if result.plan is None else _fields(views, result.plan, "", "", ""):
        in_metadata = leftover.new_manifest.path[-3:-1] in (("metadata", "labels"), ("metadata", "annotations"))
        if not (in_metadata and any(fnmatchcase(str(leftover.new_manifest.path[-1]), pattern) for pattern in inert)):
            yield leftover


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
        if (
            merge is None
            or merge.how in ("replace", "if-set")
            or (merge.how == "merge" and here.after_install.value is None)
        ):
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
    alias = here.new_manifest.parent["serviceAccount"]
    if name == "serviceAccountName" and not here.new_manifest and alias:
        return Leftover(here.old_manifest.parent["serviceAccount"], alias, "alias", "serviceAccount")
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
        if here.after_update[key] or section not in ("labels", "annotations"):
            yield here.at(key).leftover("key", field, key)


def _lingering_items(here: _Views, name: str) -> Iterator[Leftover]:
    wanted = [_essence(item.value) for item in here.after_install]
    for position, item in enumerate(here.after_update):
        if _essence(item.value) in wanted:
            continue
        if name == "tolerations":
            yield Leftover(here.old_manifest[position], here.new_manifest, "key", name, item["key"].text)
        else:
            yield Leftover(here.old_manifest[position], here.new_manifest, "item", name, item.value)


def _essence(item: Any) -> Any:
    """A toleration's operator is Equal whether or not it says so."""
    return {key: value for key, value in item.items() if value != "Equal"} if type(item) is dict else item


def _matched(here: _Views, merge: FieldMerge, name: str) -> Iterator[Leftover]:
    after_update, after_install = (
        [key_of(item.value, merge) for item in items] for items in (here.after_update, here.after_install)
    )
    if name == "initContainers" and after_update != after_install:
        yield here.leftover("order", name)
    for key in dict.fromkeys(after_update):
        item = here.item(key, merge)
        if merge.part == "tag":
            yield from _tag(item, key, here.new_manifest, is_dropped=key not in after_install)
        elif key not in after_install:
            yield Leftover(item.old_manifest, here.new_manifest, "item", name, item.after_update.value)
        elif merge.part == "container":
            yield from _fields(item, merge.fields or {}, merge.part, "", key)


def _tag(tag: _Views, name: str, tags: Field, is_dropped: bool) -> Iterator[Leftover]:
    after_update, after_install = (
        one["referencePolicy"]["type"].text or "Source" for one in (tag.after_update, tag.after_install)
    )
    if is_dropped:
        if not name[:1].isdigit():  # a version's tag is meant to stay
            yield Leftover(tag.old_manifest, tags, "key", "tags", name)
    elif after_update != after_install:
        yield tag.at("referencePolicy").leftover("field", "referencePolicy", name, is_dropped=False)


def _differing(views: _Views) -> list[str]:
    after_update, after_install = views.after_update.mapping, views.after_install.mapping
    return [key for key in after_update | after_install if after_update.get(key) != after_install.get(key)]
