"""What a capability or a feature gate controls."""

from collections.abc import Callable, Iterator

from payload_lint.commands.why.lookup import address
from payload_lint.config.cluster import require_known
from payload_lint.model.conditions.condition import CUSTOM, Cluster, Condition
from payload_lint.model.conditions.profiles import sort_of
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, listed

_FIRST_KINDS = ("ClusterOperator", "Deployment", "DaemonSet", "Namespace", "CustomResourceDefinition")
_MOST_OBJECTS = 8


def capability(payload: Payload, name: str, cluster: Cluster | None) -> Iterator[str]:
    release = payload.release
    require_known("why", "capability", [name], release.capabilities)
    yield f"Capability {name}"
    yield f"  In the baselines {listed((key for key, names in release.baselines.items() if name in names), most=20)}."
    if name in release.names("standalone_always_on"):
        yield "  Standalone clusters always have it."
    if name in release.names("hosted_never"):
        yield "  Hosted clusters never have it."
    elif name in release.names("capabilities", learnt=True):
        yield "  It is newer than payload-lint's data, which does not say whether hosted clusters have it."
    elif name in release.names("hosted_optional"):
        yield "  Hosted clusters may turn it off."
    else:
        yield "  Hosted clusters always have it."
    if name in release.capability_gates:
        yield f"  It exists only with the feature gate {listed(release.capability_gates[name], 'or')}."
    for entry in release.entries("capabilities"):
        if name in entry["names"] and "feature_sets" in entry:
            yield f"  It exists only with the feature set {listed(entry['feature_sets'], 'or')}."
    for rule in release.entries("capability_implications"):
        if name in (rule["capability"], rule["implies"]):
            where = " on hosted clusters" if rule.get("hosted") else ""
            yield f"  {rule['capability']} requires {rule['implies']}{where}."
    if cluster:
        yield f"  On this cluster it is {'on' if name in cluster.capabilities else 'off'}."
    yield from _controlled(payload, "with it", lambda condition: name in condition.capabilities)


def gate(payload: Payload, name: str, cluster: Cluster | None) -> Iterator[str]:
    release, gates = payload.release, payload.solver.gates
    named = {one for m in payload.with_index for one in m.condition.gates_on | m.condition.gates_off}
    require_known("why", "feature gate", [name], gates.known | gates.declared | named)
    yield f"Feature gate {name}"
    for profile in release.profiles:
        on = [one for one in release.feature_sets if name in gates.table.get((profile, one), ())]
        sort = sort_of(profile, release)
        yield f"  On {sort} clusters, {listed(on) or 'no feature set'} {'turn' if on[1:] else 'turns'} it on."
    if name in gates.known:
        yield f"  {CUSTOM} can turn it on or off."
    else:
        yield "  No FeatureGate manifest lists it."
    for opened in (key for key, openers in release.capability_gates.items() if name in openers):
        yield f"  It makes the capability {opened} available."
    if cluster:
        yield f"  On this cluster it is {'on' if name in cluster.gates else 'off'}."
    opens = {key for key, openers in release.capability_gates.items() if openers == (name,)}
    yield from _controlled(payload, "with it on", lambda one: name in one.gates_on or bool(opens & one.capabilities))
    if any(name in manifest.condition.gates_off for manifest in payload.with_index):
        yield from _controlled(payload, "with it off", lambda condition: name in condition.gates_off)


def _controlled(payload: Payload, when: str, depends: Callable[[Condition], bool]) -> Iterator[str]:
    manifests = {(m.identity, m.tombstone): m for m in payload.with_index if depends(m.condition)}.values()
    yield ""
    if not manifests:
        yield f"No manifest is applied only {when}. Operators may still read it."
        return
    yield f"Applied only {when}: {counted(len(manifests), 'object')}."
    for component, members in sorted(grouped(manifests, lambda manifest: manifest.file.component).items()):
        yield f"  {component} ({len(members)})"
        for manifest in sorted(members, key=_prominence)[:_MOST_OBJECTS]:
            yield f"    {address(manifest.identity)}{' (deleted)' if manifest.tombstone else ''}"
        if len(members) > _MOST_OBJECTS:
            yield f"    and {len(members) - _MOST_OBJECTS} more"


def _prominence(manifest: Manifest) -> tuple[int, int]:
    return (*_FIRST_KINDS, manifest.kind).index(manifest.kind), manifest.order
