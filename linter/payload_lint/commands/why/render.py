"""What `why` prints."""

from collections.abc import Iterator

from payload_lint.commands.why.chain import chain
from payload_lint.commands.why.controls import capability, gate
from payload_lint.commands.why.lookup import address, find_object, obstacles
from payload_lint.commands.why.messages import objects_in, waiting_behind
from payload_lint.config.cluster import ClusterFlags, from_flags
from payload_lint.engine.locations import Locator
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.needs.needs import Need, provided_by
from payload_lint.model.payload import Payload
from payload_lint.report.clusters import cluster_words, reach_words
from payload_lint.report.common import location_words, printable
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed

_MOST_USERS = 15


def answer(payload: Payload, query: str, cluster: Cluster | None) -> str:
    """The answer about an object, a capability, a gate or a message: on one cluster, or on all."""
    word, _, name = query.strip().partition("/")
    if len(query.split()) > 1:
        usual, lines = cluster or from_flags(ClusterFlags(), payload.solver), []
        for variants in objects_in(payload, query):
            here = [manifest for manifest in variants if cluster and manifest.inclusion.actual.holds(cluster)]
            lines += ["", *_object(payload, here or variants, cluster), *waiting_behind(payload, variants, usual)]
        del lines[0]
    elif word.lower() in ("capability", "gate"):
        lines = list((gate if word.lower() == "gate" else capability)(payload, name, cluster))
    else:
        lines = list(_object(payload, find_object(payload, query), cluster))
    return "".join(printable(line) + "\n" for line in lines)


def _object(payload: Payload, variants: list[Manifest], cluster: Cluster | None) -> Iterator[str]:
    locator, first = Locator(), variants[0]
    yield first.identity.qualified + (f" ({first.group})" if first.group else "")
    for manifest in variants:
        yield from ("", f"{location_words(locator.locate(manifest.title))}  from {manifest.file.component}")
        yield from (f"  {line}" for line in _variant(payload, manifest, cluster, locator))
        yield from (f"  {line}" for line in chain(payload, manifest, cluster, locator))
    yield from ("", *_users(payload, variants))


def _variant(payload: Payload, manifest: Manifest, cluster: Cluster | None, locator: Locator) -> Iterator[str]:
    release, actual = payload.release, manifest.inclusion.actual
    yield reach_words(manifest, payload)
    reachable = payload.solver.everywhere.find_cluster([actual])
    example = cluster or (
        None if reachable else payload.solver.find_cluster([manifest.condition]) or Cluster(release.profiles[0])
    )
    if example:
        found = [
            f"  {location_words(locator.locate(at))}: {reason}" for at, reason in obstacles(payload, manifest, example)
        ]
        if cluster:
            yield f"On this cluster ({cluster_words(cluster, release)}): {'left out' if found else 'included'}."
        yield from found
    needs = (
        []
        if manifest.indexed or manifest.excluded_on_purpose
        else [need for need in payload.needs(manifest) if not need.key]
    )
    if needs:
        yield "Needs:"
    for target, (need, *_) in grouped(needs, lambda need: need.target).items():
        yield f"  {target.qualified}: {_state(payload, need)}"


def _state(payload: Payload, need: Need) -> str:
    providers = payload.providers.of(need.target)
    names = listed(
        dict.fromkeys(p.manifest.file.name if p.manifest else "the cluster itself" for p in providers), most=3
    )
    if not providers:
        return "nothing provides it"
    witness = payload.solver.find_cluster([need.manifest.condition], payload.providers.conditions(need.target))
    return f"from {names}" + (f"; missing on {cluster_words(witness, payload.release)}" if witness else "")


def _users(payload: Payload, variants: list[Manifest]) -> Iterator[str]:
    targets = dict.fromkeys(target for manifest in variants for target in provided_by(manifest))
    users = {need.manifest.identity for target in targets for need in payload.needed_by.get(target, [])}
    users |= {binding.identity for target in targets for binding in payload.bindings.get(target, [])}
    scope = "" if payload.complete else " in this component"
    yield f"Needed by {counted(len(users), 'object')}{scope}:" if users else f"No other manifest{scope} needs it."
    yield from (f"  {name}" for name in sorted(map(address, users))[:_MOST_USERS])
    if len(users) > _MOST_USERS:
        yield f"  and {len(users) - _MOST_USERS} more"
