"""What `why` prints."""

from collections.abc import Iterator

from payload_lint.commands.why.chain import chain
from payload_lint.commands.why.lookup import address, obstacles
from payload_lint.engine.locations import Locator
from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.needs.needs import Need, provided_by
from payload_lint.model.payload import Payload
from payload_lint.release.facts import Release
from payload_lint.report.common import cluster_words, location_words, printable
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed

_MOST_USERS = 15


def render(payload: Payload, variants: list[Manifest], cluster: Cluster | None) -> str:
    locator, first = Locator(), variants[0]
    lines = [first.identity.qualified + (f" ({first.group})" if first.group else "")]
    for manifest in variants:
        lines += ["", f"{location_words(locator.locate(manifest.title))}  from {manifest.file.component}"]
        lines += [f"  {line}" for line in _variant(payload, manifest, cluster, locator)]
        lines += [f"  {line}" for line in chain(payload, manifest, cluster, locator)]
    lines += ["", *_users(payload, variants)]
    return "".join(printable(line) + "\n" for line in lines)


def condition_words(condition: Condition, release: Release) -> str:
    """The clusters that a condition selects, in plain words."""
    profiles = [p for p in release.profiles if condition.profiles is None or p in condition.profiles]
    sorts = listed(f"{'hosted' if release.is_hosted(profile) else 'standalone'}" for profile in profiles)
    limits = [
        f"feature set {listed(sorted(condition.feature_sets), 'or')}" if condition.feature_sets else "",
        *(f"feature gate {gate} on" for gate in sorted(condition.gates_on)),
        *(f"feature gate {gate} off" for gate in sorted(condition.gates_off)),
        *(f"capability {name} enabled" for name in sorted(condition.capabilities)),
    ]
    if any(limits):
        return f"{sorts} clusters with {listed(filter(None, limits), most=20)}"
    return "every cluster" if len(profiles) == len(release.profiles) else f"every {sorts} cluster"


def _variant(payload: Payload, manifest: Manifest, cluster: Cluster | None, locator: Locator) -> Iterator[str]:
    release, actual = payload.release, manifest.inclusion.actual
    verb = (
        "Deleted by updates of" if manifest.tombstone else "Created once on" if manifest.create_only else "Applied on"
    )
    if reachable := Solver(release, payload.solver.gates).find_cluster([actual]):
        yield f"{verb} {condition_words(actual, release)}."
    else:
        yield f"{verb} no cluster" + (", on purpose." if manifest.excluded_on_purpose else ".")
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
