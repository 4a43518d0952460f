"""What rules assume where the files leave room for doubt. The Payload itself holds only facts."""

import re

from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import CRD, identify
from payload_lint.model.needs.unmet import UnmetNeed
from payload_lint.model.payload import Payload, once_per_payload

_PROVIDING_KINDS = {"Secret": ["Secret", "Service", "CredentialsRequest"]}


def is_operator_namespace(payload: Payload, namespace: str) -> bool:
    """Whether only an operator runs in a namespace, so that all of its pods, accounts and Services should ship."""
    return (
        namespace.endswith("-operator")
        and namespace not in payload.release.names("operand_namespaces")
        and any(manifest.is_a("Deployment") for manifest in payload.in_namespace.get(namespace, []))
    )


def may_be_unread(payload: Payload, target: Identity) -> bool:
    """Whether the manifest of an object or kind may lie in a file, or part of one, that could not be loaded.

    It may if the file's text names both the kind and the object. A file that could not be read at all may hold
    anything that nothing else provides.
    """
    if not payload.broken_files:
        return False
    kinds = _PROVIDING_KINDS.get(target.kind, [target.kind]) if target.name else [CRD]
    signs = [rf"kind\W{{1,9}}(?:{'|'.join(map(re.escape, kinds))})\b", re.escape(target.name or target.kind)]
    unprovided = not payload.providers.of(target)
    return any(
        all(re.search(sign.encode(errors="replace"), file.data) for sign in signs) if file.data else unprovided
        for file in payload.broken_files
    )


@once_per_payload
def unexplained_needs(payload: Payload) -> list[UnmetNeed]:
    """The unmet needs, less those that a broken file may explain. That file is reported, and is the one cause."""
    return [unmet for unmet in payload.unmet_needs if not may_be_unread(payload, unmet.need.target)]


def kind_may_be_unread(payload: Payload, *kinds: str) -> bool:
    """Whether any object of some well-known kinds may lie in a file that could not be loaded."""
    return any(may_be_unread(payload, identify(kind, "", kind)) for kind in kinds)
