"""Hover, completion, and the way from a need to its provider."""

import re
from collections.abc import Iterable

from lsprotocol import types as lsp

from payload_lint.commands.server.places import Places
from payload_lint.engine.locations import Locator
from payload_lint.model.conditions.condition import TECH_PREVIEW
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.inclusion import ignored_selectors
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.report.clusters import reach_words

_KEY = r"""\s*["']?([\w./-]*)"""
_VALUE = _KEY + r"""["']?:\s+["']?(?:[\w-]*[+,])*-?([\w-]*)"""
_OTHER_KEYS = (keys.CAPABILITY, keys.FEATURE_SET, keys.FEATURE_GATE, keys.MAJOR_VERSION, keys.CREATE_ONLY, keys.DELETE)


def hover(payload: Payload, manifests: list[Manifest]) -> lsp.Hover | None:
    """The hover is plain text, since the names in it are the user's."""
    lines = [f"{manifest.identity.qualified}\n{reach_words(manifest, payload)}" for manifest in manifests]
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, "\n\n".join(lines))) if lines else None


def providers(payload: Payload, manifests: list[Manifest], line: int, places: Places) -> list[lsp.Location]:
    """What provides the needs that are written on a line, or in the mapping that the line is part of."""
    locator = Locator()

    def lines_of(at: Field) -> list[int]:
        fields = [at, *(field for _, field in at.items())]
        if at.path == ("kind",):
            fields.append(at.parent["apiVersion"])
        regions = [locator.locate(field).region for field in fields if field]
        return [region.line - 1 for region in regions if region]

    targets = dict.fromkeys(need.target for m in manifests for need in payload.needs(m) if line in lines_of(need.at))
    providing = (manifest for target in targets for manifest in payload.providers.manifests(target))
    return list(filter(None, (places.location(locator.locate(manifest.title)) for manifest in providing)))


def completions(payload: Payload, above: list[str], typed: str, places: Places) -> list[lsp.CompletionItem]:
    """For the start of a line, `typed`. It goes by the text, which seldom parses while it is being typed."""
    if not _in_annotations(above, typed):
        return []
    in_value, in_key = re.fullmatch(_VALUE, typed), re.fullmatch(_KEY, typed)
    if in_value:
        kind, before = lsp.CompletionItemKind.EnumMember, typed[: in_value.start(2)]
        texts = {name: name for name in _values(in_value[1], payload)}
        if "true" in texts and before.endswith(" "):
            texts["true"] = '"true"'
    elif in_key:
        kind, before = lsp.CompletionItemKind.Property, typed[: in_key.start(1)]
        names = [keys.INCLUDE + profile for profile in payload.release.profiles]
        names += [key for key in _OTHER_KEYS if not any(ignored_selectors({key: ""}, payload.release))]
        texts = {key: key for key in names}
        if before.isspace():
            texts = {key: f'{key}: "true"' if _is_switch(key) else f"{key}: " for key in names}
    else:
        return []
    start, end = (lsp.Position(len(above), places.width(text)) for text in (before, typed))
    return [
        lsp.CompletionItem(name, kind=kind, text_edit=lsp.TextEdit(lsp.Range(start, end), text))
        for name, text in texts.items()
    ]


def _is_switch(key: str) -> bool:
    return key.startswith(keys.INCLUDE) or key in (keys.CREATE_ONLY, keys.DELETE)


def _values(key: str, payload: Payload) -> Iterable[str]:
    release, gates = payload.release, payload.solver.gates
    choices = {
        keys.CAPABILITY: release.capabilities,
        keys.FEATURE_SET: release.feature_sets,
        keys.FEATURE_GATE: sorted(gates.known | gates.declared) if release.has("gate-expressions") else [TECH_PREVIEW],
    }
    return ["true"] if _is_switch(key) else choices.get(key, ())


def _in_annotations(above: list[str], typed: str) -> bool:
    """Whether the line is under the object's own annotations, and not those of a pod template."""
    parents, depth = [], _indent(typed)
    for line in (line for line in reversed(above) if line.strip() and not line.lstrip().startswith("#")):
        if _indent(line) < depth:
            parents.append(line.partition(":")[0].strip())
            depth = _indent(line)
    return parents == ["annotations", "metadata"]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
