"""Selectors that may be for what an operator makes, and so are reported only where it is clear what was meant."""

from collections.abc import Iterator

from payload_lint import WORKLOADS, Field, Finding, Manifest, Payload, Related, keys, near_miss
from payload_lint.model.manifest.answers import NO, YES
from payload_lint.model.manifest.manifest import identify
from payload_lint.model.workloads.pod_selectors import peers_of, platform_pod_labels, pod_selectors
from payload_lint.model.workloads.selectors import ValuesByKey, selects, values_by_key
from payload_lint.model.workloads.services import pods_perhaps_under
from payload_lint.read.templates.unknowns import is_unknown

MOST_CANDIDATES = 100  # each selector that matches nothing is compared with every one


def near_selectors(payload: Payload) -> Iterator[Finding]:
    for chooser, selector, namespace in pod_selectors(payload):
        if not selector["matchLabels"] or pods_perhaps_under(payload, chooser, selector, namespace):
            continue
        workloads, of_platform = payload.among(namespace, *WORKLOADS), platform_pod_labels(namespace, payload)
        if len(workloads) > MOST_CANDIDATES:
            payload.solver.given_up.add(f'guessing what a selector was meant for among the many pods of "{namespace}"')
        elif all(selects(selector, labels) is NO for labels in of_platform):
            known = values_by_key([*(workload.pod_labels.mapping for workload in workloads), *of_platform])
            yield from _misspelt(chooser, selector["matchLabels"], "pod", known)
            yield from _on_the_workload(chooser, selector, workloads)
    namespaces = values_by_key(m.labels | {keys.NAMESPACE_NAME: m.name} for m in payload.all_of_kind("Namespace"))
    for policy in payload.of_kind("NetworkPolicy"):
        for wanted in (peer["namespaceSelector"]["matchLabels"] for peer in peers_of(policy)):
            yield from _named_by_label(policy, wanted["name"], payload)
            if not wanted[keys.NAMESPACE_NAME]:  # dangling-reference judges a name
                yield from _misspelt(policy, wanted, "namespace", namespaces)


def _misspelt(chooser: Manifest, wanted: Field, noun: str, known: ValuesByKey) -> Iterator[Finding]:
    for key, at in wanted.items():
        values = known.get(key, set())
        if any(map(is_unknown, known)) or at.text in values or at.equals(*values) is not NO:
            continue
        value = near_miss(at.known_text, values)
        other_key = near_miss(key, (name for name in known if at.text in known[name]))
        if value or other_key:
            message = f'{chooser} selects {noun}s by "{at.text if value else key}", which none has'
            yield _no_match(at, message, noun, f'write "{value or other_key}"')


def _on_the_workload(chooser: Manifest, selector: Field, workloads: list[Manifest]) -> Iterator[Finding]:
    for workload in [m for m in workloads if selects(selector, m.labels) is YES][:1]:
        message = f"{chooser} selects labels that {workload} has, and that its pods lack"
        finding = _no_match(selector, message, "pod", "put the labels on the pod template")
        yield finding._replace(related=[Related(workload.pod_labels, "the labels of its pods")])


def _named_by_label(policy: Manifest, at: Field, payload: Payload) -> Iterator[Finding]:
    """Some namespaces repeat their name in a label `name`, and most do not."""
    variants = payload.live_variants(identify("Namespace", "", at.known_text)) if at.known_text else []
    if variants and all(m.origin.has_content and m.metadata["labels"].has("name") is NO for m in variants):
        message = f'{policy} selects {variants[0]} by the label "name", which it lacks'
        yield _no_match(at, message, "namespace", f'write "{keys.NAMESPACE_NAME}"')


def _no_match(at: Field, message: str, noun: str, remedy: str) -> Finding:
    effect = f"the selector will match no {noun}"
    return Finding(at, message, code="no-match", evidence="guess", effect=effect, remedy=remedy)
