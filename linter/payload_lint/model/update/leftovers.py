"""Where a cluster that has updated differs from one that is freshly installed."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from payload_lint.model.manifest.field import Document, Field
from payload_lint.model.schema.keywords import describe
from payload_lint.model.update.merge import NOT_COMPARED, Plan, Step, key_of
from payload_lint.model.update.outcome import Outcome
from payload_lint.release.facts import Release

_NOUNS = {
    "labels": "label",
    "annotations": "annotation",
    "nodeSelector": "node selector",
    "data": "key",
    "binaryData": "key",
}
_UNIMPORTANT = (
    "apiVersion",
    "metadata.name",
    "metadata.namespace",
    "metadata.creationTimestamp",
    "metadata.ownerReferences",
)


class Leftover(NamedTuple):
    """A change that an update does not make: its place in the old manifest and in the new, and what it is in words."""

    was: Field
    now: Field
    change: str


class _Place(NamedTuple):
    """One place in the two manifests, and in the objects of an updated cluster and of a fresh one."""

    was: Field
    now: Field
    held: Field
    fresh: Field

    def at(self, key: str) -> "_Place":
        return _Place(*(field[key] for field in self))

    def item(self, key: str, step: Step) -> "_Place":
        return _Place(*(next((i for i in field if key_of(i.value, step) == key), field[len(field)]) for field in self))

    def leftover(self, change: str) -> Leftover:
        return Leftover(self.was, self.now, change)


def leftovers(outcome: Outcome, release: Release) -> Iterator[Leftover]:
    """The differences that matter. The order of most lists does not, nor do annotations that only describe."""
    held, fresh = (Document(outcome.new.file, 0, body).at() for body in (outcome.after, outcome.fresh))
    place = _Place(outcome.old.at(), outcome.new.at(), held, fresh)
    inert = release.names("update/inert_annotations")
    for found in _generic(place) if outcome.plan is None else _fields(place, outcome.plan, "", "", ""):
        in_metadata = found.now.path[-3:-1] in (("metadata", "labels"), ("metadata", "annotations"))
        if not (in_metadata and any(fnmatchcase(str(found.now.path[-1]), pattern) for pattern in inert)):
            yield found


def _generic(place: _Place) -> Iterator[Leftover]:
    for key in _differing(place):
        if key not in NOT_COMPARED:
            yield place.at(key).leftover(f"drops {key}")
    for section in ("labels", "annotations"):
        within = place.at("metadata").at(section)
        yield from (within.at(key).leftover(f'changes the {_NOUNS[section]} "{key}"') for key in _differing(within))


def _fields(place: _Place, plan: Plan, part: str, prefix: str, container: str) -> Iterator[Leftover]:
    """`prefix` is the path from the nearest pod, container or security context, by which a field is known."""
    for key in _differing(place):
        here, step, name = place.at(key), plan.get(key), prefix + key
        if (part, key) == ("pod", "serviceAccount") or name in _UNIMPORTANT:
            continue
        if step is None or step.how in ("replace", "if-set") or (step.how == "merge" and here.fresh.value is None):
            yield _whole(here, step, name, part, container)
        elif step.how == "add-keys":
            noun = ("pod " if part == "template" else "") + _NOUNS[key]
            dropped = (k for k in _differing(here) if here.held[k] or key not in ("labels", "annotations"))
            yield from (here.at(k).leftover(f'drops the {noun} "{k}"') for k in dropped)
        elif step.how == "add-items":
            yield from _lingering_items(here, name)
        elif step.how == "match":
            yield from _matched(here, step, name, container)
        else:
            restarts = step.part in ("template", "pod", "security", "pod-security")
            yield from _fields(here, step.fields or {}, step.part or part, "" if restarts else f"{name}.", container)


def _whole(here: _Place, step: Step | None, name: str, part: str, container: str) -> Leftover:
    if name == "serviceAccountName" and not here.now and (alias := here.now.parent["serviceAccount"]):
        return Leftover(here.was.parent["serviceAccount"], alias, "changes its account through serviceAccount")
    if (part, name) == ("security", "runAsGroup"):
        return here.leftover("changes a container's runAsGroup")
    if part.endswith("security"):
        return here.leftover(f'{"drops" if step else "changes"} the securityContext field "{name}"')
    return here.leftover(f"drops {name}" if step else f"changes {name}" + (f' of "{container}"' if container else ""))


def _lingering_items(here: _Place, name: str) -> Iterator[Leftover]:
    wanted = [_essence(item.value) for item in here.fresh]
    for position, item in enumerate(here.held):
        if _essence(item.value) not in wanted:
            change = f"drops {describe(item.value)} from {name}"
            if name == "tolerations":
                change = f'drops or edits its toleration of "{item["key"].text or "every taint"}"'
            yield Leftover(here.was[position], here.now, change)


def _essence(item: Any) -> Any:
    """A toleration's operator is Equal whether or not it says so."""
    return {key: value for key, value in item.items() if value != "Equal"} if type(item) is dict else item


def _matched(here: _Place, step: Step, name: str, container: str) -> Iterator[Leftover]:
    held, fresh = ([key_of(item.value, step) for item in items] for items in (here.held, here.fresh))
    if name == "initContainers" and held != fresh:
        yield here.leftover("changes the order of its init containers")
    for key in dict.fromkeys(held):
        item = here.item(key, step)
        if key not in fresh:
            if step.part != "tag":
                yield Leftover(item.was, here.now, f"drops {describe(item.held.value)} from {name}")
            elif not key[:1].isdigit():  # a version's tag is meant to stay
                yield Leftover(item.was, here.now, f'drops the tag "{key}"')
        elif step.part == "container":
            yield from _fields(item, step.fields or {}, step.part, "", key)
        elif step.part == "tag" and len({tag["referencePolicy"]["type"].text or "Source" for tag in item[2:]}) > 1:
            yield item.at("referencePolicy").leftover(f'changes the referencePolicy of the tag "{key}"')


def _differing(place: _Place) -> list[str]:
    held, fresh = place.held.mapping, place.fresh.mapping
    return [key for key in held | fresh if held.get(key) != fresh.get(key)]
