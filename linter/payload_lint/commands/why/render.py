"""What `why` prints."""

import os
from collections.abc import Iterator

from payload_lint.commands.why.chain import chain
from payload_lint.commands.why.controls import capability, gate
from payload_lint.commands.why.lookup import address, find_object, objects_of_file, obstacles
from payload_lint.commands.why.messages import objects_in, waiting_behind
from payload_lint.commands.why.stuck import diagnosis, own_report
from payload_lint.config.cluster import ClusterFlags, from_flags
from payload_lint.config.running_cluster import ClusterObjects
from payload_lint.engine.locations import Locator
from payload_lint.errors import LintError
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.needs.needs import Need, provided_by
from payload_lint.model.payload import Payload
from payload_lint.report.clusters import cluster_words, reach_words
from payload_lint.report.common import location_words, printable
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed

_MOST_USERS = 15


def answer(payload: Payload, query: str | None, cluster: Cluster | None, running: ClusterObjects | None = None) -> str:
    """The answer about an object, a file, a capability, a gate or a message; or with no query, about a failure."""
    if query is not None:
        lines = _lines(payload, query, cluster, running)
    elif running and running.is_running and cluster:
        lines = list(diagnosis(payload, running, cluster))
    else:
        raise LintError("why needs KIND/NAME, or --cluster with a ClusterVersion or a must-gather")
    return "".join(printable(line) + "\n" for line in lines)


def _lines(payload: Payload, query: str, cluster: Cluster | None, running: ClusterObjects | None) -> list[str]:
    word, _, name = query.strip().partition("/")
    is_message = len(query.split()) > 1 and not os.path.isfile(query)
    if is_message:
        objects = objects_in(payload, query)
    elif word.lower() in ("capability", "gate"):
        return list((gate if word.lower() == "gate" else capability)(payload.without_operands, name, cluster))
    else:
        objects = objects_of_file(payload, query) or [find_object(payload, query)]
    lines = []
    for variants in objects:
        here = [manifest for manifest in variants if cluster and manifest.inclusion.as_written.holds(cluster)]
        lines += ["", *own_report(running, variants[0])]
        lines += _object(payload, here if here and is_message else variants, cluster)
        if is_message:
            lines += waiting_behind(payload, variants, cluster or from_flags(ClusterFlags(), payload.solver))
    return lines[1:]


def _object(payload: Payload, variants: list[Manifest], cluster: Cluster | None) -> Iterator[str]:
    locator, first = Locator(), variants[0]
    yield first.identity.qualified + (f" ({first.group})" if first.group else "")
    shown = set()
    for manifest in variants:
        place = location_words(locator.locate(manifest.title))
        if manifest.origin.is_operand and place in shown:
            continue  # another variant of its template
        shown.add(place)
        yield from ("", f"{place}  from {manifest.file.component}")
        yield from (f"  {line}" for line in _variant(payload, manifest, cluster, locator))
        yield from (f"  {line}" for line in chain(payload.without_operands, manifest, cluster, locator))
    yield from ("", *_users(payload, variants))


def _variant(payload: Payload, manifest: Manifest, cluster: Cluster | None, locator: Locator) -> Iterator[str]:
    release = payload.release
    yield reach_words(manifest, payload)
    example = cluster
    if not cluster and not payload.solver.everywhere.find_cluster([manifest.inclusion.as_written]):
        example = payload.solver.find_cluster([manifest.condition]) or Cluster(release.profiles[0])
    if example and not manifest.origin.is_operand:
        exclusions = [
            f"  {location_words(locator.locate(at))}: {reason}" for at, reason in obstacles(payload, manifest, example)
        ]
        if cluster:
            yield f"On this cluster ({cluster_words(cluster, release)}): {'left out' if exclusions else 'included'}."
        yield from exclusions
    if manifest.origin.is_index or manifest.excluded_on_purpose:
        return
    needs = [need for need in payload.needs(manifest) if not need.key]
    if needs:
        yield "Needs:"
    for target, (need, *_) in grouped(needs, lambda need: need.target).items():
        yield f"  {target.qualified}: {_state(payload, need)}"


def _state(payload: Payload, need: Need) -> str:
    if not payload.providers.of(need.target):
        return "nothing provides it"
    providers = payload.providers.manifests(need.target)
    names = [f"the operand {m.file.path}" if m.origin.is_operand else m.file.name for m in providers]
    if payload.providers.cluster_has(need.target):
        names.append("the cluster itself")
    state = f"from {listed(dict.fromkeys(names), most=3)}"
    witness = payload.solver.find_cluster([need.manifest.condition], payload.providers.conditions(need.target))
    if witness:
        state += f"; missing on {cluster_words(witness, payload.release, need.manifest)}"
    return state


def _users(payload: Payload, variants: list[Manifest]) -> Iterator[str]:
    targets = dict.fromkeys(target for manifest in variants for target in provided_by(manifest))
    users = {need.manifest.identity for target in targets for need in payload.needed_by.get(target, [])}
    users |= {binding.identity for target in targets for binding in payload.bindings.get(target, [])}
    scope = "" if payload.is_full_payload else " in this component"
    yield f"Needed by {counted(len(users), 'object')}{scope}:" if users else f"No other manifest{scope} needs it."
    yield from (f"  {name}" for name in sorted(map(address, users))[:_MOST_USERS])
    if len(users) > _MOST_USERS:
        yield f"  and {len(users) - _MOST_USERS} more"
