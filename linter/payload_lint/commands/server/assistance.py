"""Hover, completion, and the way from a need to its provider."""

import re
from collections.abc import Iterable, Iterator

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
    """It is plain text, since the names in it are the user's."""
    lines = [f"{manifest.identity.qualified}\n{reach_words(manifest, payload)}" for manifest in manifests]
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, "\n\n".join(lines))) if lines else None


def providers(payload: Payload, manifests: list[Manifest], line: int, places: Places) -> list[lsp.Location]:
    """What provides the needs that are written on a line, or in the mapping that the line is part of."""
    locator = Locator()

    def lines_of(at: Field) -> Iterator[int]:
        fields = [at, *(field for _, field in at.items())] + ([at.parent["apiVersion"]] if at.path == ("kind",) else [])
        return (region.line - 1 for field in fields if field and (region := locator.locate(field).region))

    targets = dict.fromkeys(need.target for m in manifests for need in payload.needs(m) if line in lines_of(need.at))
    found = (provider.manifest for target in targets for provider in payload.providers.of(target))
    return [at for manifest in found if manifest and (at := places.location(locator.locate(manifest.title)))]


def completions(payload: Payload, above: list[str], typed: str, places: Places) -> list[lsp.CompletionItem]:
    """For the start of a line, `typed`. It goes by the text, which seldom parses while it is being typed."""
    if not _in_annotations(above, typed):
        return []
    if match := re.fullmatch(_VALUE, typed):
        names, kind = _values(match[1], payload), lsp.CompletionItemKind.EnumMember
        texts = {
            name: f'"{name}"' if name == "true" and typed[: match.start(2)].endswith(" ") else name for name in names
        }
    elif match := re.fullmatch(_KEY, typed):
        release, kind = payload.release, lsp.CompletionItemKind.Property
        read = [key for key in _OTHER_KEYS if not any(ignored_selectors({key: ""}, release))]
        texts = {
            key: f'{key}: "true"' if _is_switch(key) else f"{key}: "
            for key in (*(keys.INCLUDE + p for p in release.profiles), *read)
        }
        texts = texts if typed[: match.start(1)].isspace() else {key: key for key in texts}
    else:
        return []
    start, end = (
        lsp.Position(len(above), places.width(text)) for text in (typed[: match.start(match.lastindex or 0)], typed)
    )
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
