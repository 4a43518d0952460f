"""What rules assume where the files leave room for doubt. The Payload itself holds only facts."""

import re

from payload_lint.model.manifest.answers import NO, equal
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.loading import Rejected
from payload_lint.model.manifest.manifest import CRD, WORKLOADS, Manifest, identify
from payload_lint.model.needs.unmet import UnmetNeed, find_unmet
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.read.files.source import SourceFile
from payload_lint.read.templates.unknowns import is_unknown
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import near_miss

_PROVIDING_KINDS = {"Secret": ["Secret", "Service", "CredentialsRequest"]}


def is_operator_namespace(payload: Payload, namespace: str) -> bool:
    """Whether only an operator runs in a namespace, so that all of its pods, accounts and Services should ship."""
    return (
        namespace.endswith("-operator")
        and namespace not in payload.release.names("operand_namespaces")
        and {workload.origin.name for workload in payload.among(namespace, *WORKLOADS)} == {"payload"}
        and bool(payload.among(namespace, "Deployment"))
    )


def may_be_unread(payload: Payload, target: Identity) -> bool:
    """Whether an object or a kind may lie in a file that did not load, or be an operand that is yet to be named.

    One that has moved to another component lies in a file that was not read either. One whose name is unknown may be
    any object.
    """
    if is_unknown(target.name):
        return not payload.providers.of(target)
    if payload.component.has_moved(target):
        return True
    if any(_may_be_named(operand, target) for operand in _loosely_named(payload).get(target.kind, ())):
        return True
    if is_unknown(target.namespace) and any(m.name == target.name for m in payload.all_of_kind(target.kind)):
        return not payload.providers.of(target)
    return _may_be_in_broken_file(payload, target)


def _may_be_in_broken_file(payload: Payload, target: Identity) -> bool:
    """Whether the text of a broken file names both the kind and the object.

    A file that could not be read at all may hold anything that nothing else provides.
    """
    if any(_may_be_of_kind(rejected, target) for rejected in payload.cvo.rejected):
        return True
    kinds = _PROVIDING_KINDS.get(target.kind, [target.kind]) if target.name else [CRD]
    for file in payload.broken_files:
        if _mentions(file, kinds, target.name or target.kind):
            return True
        if not file.data and not payload.providers.of(target):
            return True
    return False


def _may_be_of_kind(rejected: Rejected, target: Identity) -> bool:
    """A document whose kind only the operator knows may be of any kind in the group that it names."""
    api_version = rejected.at.parent["apiVersion"].known_text
    return rejected.is_unknown and bool(api_version) and api_version.rpartition("/")[0] == target.group


def _mentions(file: SourceFile, kinds: list[str], name: str) -> bool:
    """Whether the text of a file has one of some kinds, and a name."""
    kind_line = rf"kind\W{{1,9}}(?:{'|'.join(map(re.escape, kinds))})\b".encode(errors="replace")
    return name.encode(errors="replace") in file.data and re.search(kind_line, file.data) is not None


@once_per_payload
def _loosely_named(payload: Payload) -> dict[str, set[Identity]]:
    """By kind, the objects that an operator's code, or OLM, has yet to give a name or a namespace."""
    by_kind: dict[str, set[Identity]] = {}
    for manifest in payload.not_for_cvo:
        kind = payload.kinds.of(manifest)
        lacks_namespace = kind and kind.namespaced and not manifest.namespace
        if not manifest.name or lacks_namespace or is_unknown(manifest.name) or is_unknown(manifest.namespace):
            by_kind.setdefault(manifest.kind, set()).add(manifest.identity)
    return by_kind


def _may_be_named(operand: Identity, target: Identity) -> bool:
    pairs = ((operand.name, target.name), (operand.namespace, target.namespace))
    return operand != target and all(not own or equal(own, wanted) is not NO for own, wanted in pairs)


@once_per_payload
def unexplained_needs(payload: Payload) -> list[UnmetNeed]:
    """The unmet needs, less those that a broken file may explain. That file is reported, and is the one cause."""
    return [unmet for unmet in payload.unmet_needs if not may_be_unread(payload, unmet.need.target)]


@once_per_payload
def needs_lost_by_others(payload: Payload) -> list[UnmetNeed]:
    """Other components' hard needs, on clusters where this component met them before and nothing does now."""
    lost: dict[object, UnmetNeed] = {}
    for need in payload.needs_of_others:
        met_before = (provider.condition for provider in payload.past.of(need.target) if provider.manifest)
        for condition in dict.fromkeys(met_before):
            for unmet in find_unmet(need, payload.providers, payload.solver, condition):
                lost.setdefault((need.manifest, need.target, unmet.cause), unmet)
    return [unmet for unmet in lost.values() if not may_be_unread(payload, unmet.need.target)]


def refused_somewhere(payload: Payload) -> set[Manifest]:
    """The manifests that some cluster gets without their Namespace or kind, which ships to others."""
    unmet_needs = unexplained_needs(payload.without_operands)
    return {unmet.need.manifest for unmet in unmet_needs if unmet.need.hard and unmet.cause != "absent"}


def kind_may_be_unread(payload: Payload, *kinds: str) -> bool:
    """Whether any object of some well-known kinds may lie in a file that could not be loaded."""
    return any(_may_be_in_broken_file(payload, identify(kind, "", kind)) for kind in kinds)


def mistyped_in(payload: Payload, missing: Identity) -> SourceFile | None:
    """The file that seems meant to ship a missing object, but has a typo in its extension, kind, group or namespace."""
    for file in payload.files:
        if not file.is_read and _mentions(file, [missing.kind], missing.name):
            return file
    for manifest in live_by_name(payload).get(missing.name, []):
        if manifest.kind != missing.kind and not near_miss(manifest.kind, [missing.kind]):
            continue
        has_unknown_kind = payload.kinds.of(manifest) is None
        namespace = identify("Namespace", "", manifest.namespace)
        has_known_namespace = manifest.namespace and payload.providers.of(namespace)
        has_unknown_namespace = missing.namespace and not has_known_namespace
        if manifest.identity != missing and (has_unknown_kind or has_unknown_namespace):
            return manifest.file
    return None


@once_per_payload
def live_by_name(payload: Payload) -> dict[str, list[Manifest]]:
    return grouped(payload.live, lambda manifest: manifest.name)


def may_be_embedded(payload: Payload, target: Identity) -> bool:
    """Whether a ConfigMap seems to hold the manifest of an object, for an operator to apply."""
    return (target.kind, target.name) in _embedded(payload)


@once_per_payload
def _embedded(payload: Payload) -> set[tuple[str, str]]:
    """Each kind in a ConfigMap's text, paired with every name in the same document."""
    texts = (value.text for holder in payload.of_kind("ConfigMap") for _, value in holder["data"].items())
    return {
        (kind, name)
        for text in texts
        if "kind: " in text
        for document in text.split("\n---")
        for kind in set(re.findall(r"(?m)^kind: (\w+)\s*$", document))
        for name in re.findall(r"""(?m)^ +name: ["']?([^\s"']+)["']?\s*$""", document)
    }
