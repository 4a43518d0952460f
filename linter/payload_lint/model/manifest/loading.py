"""Turns decoded documents into manifests, refusing what the CVO's loader refuses."""

from collections.abc import Iterable
from typing import NamedTuple

from payload_lint.model.conditions.condition import NEVER
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Document, Field, Identity
from payload_lint.model.manifest.inclusion import Inclusion, read_inclusion
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.files.source import SourceFile
from payload_lint.release.facts import Release
from payload_lint.util.wording import near_miss

_SELECTORS = (keys.INCLUDE, keys.CAPABILITY, keys.FEATURE_SET, keys.FEATURE_GATE, keys.MAJOR_VERSION)


class Rejected(NamedTuple):
    """A document that decodes, and that the loader then refuses."""

    at: Field
    reason: str
    earlier: Manifest | None = None


class Loaded(NamedTuple):
    manifests: list[Manifest]
    rejected: list[Rejected]


def load_manifests(files: Iterable[SourceFile], release: Release) -> Loaded:
    """The manifests of the files that the CVO reads."""
    result = Loaded([], [])
    readings: dict[object, Inclusion] = {}
    for file in files:
        seen: dict[Identity, Manifest] = {}
        for value, chunk, repeated in file.decoded.documents if file.loaded else ():
            if rejected := _rejection(Document(file, chunk, value), release):
                result.rejected.append(rejected)
                continue
            manifest = Manifest(file, chunk, value, repeated)
            earlier = seen.setdefault(manifest.identity, manifest)
            if earlier is not manifest and release.has("unique-in-file"):
                result.rejected.append(Rejected(manifest.title, f"{manifest} appears twice in one file", earlier))
                continue
            selectors = {key: text for key, text in manifest.annotations.items() if key.startswith(_SELECTORS)}
            facts = (not unreadable_annotations(manifest, release), manifest.may_name_major_version)
            if (key := (*selectors.items(), facts)) not in readings:
                readings[key] = read_inclusion(selectors, *facts, release)
            manifest.inclusion = readings[key]
            manifest.excluded_on_purpose = manifest.condition == NEVER or (
                manifest.excluded_by_mistake and _left_out_on_purpose(manifest, release)
            )
            result.manifests.append(manifest)
    return result


def unreadable_annotations(manifest: Manifest, release: Release) -> list[Field]:
    """The values that make the CVO see no annotations at all on a manifest."""
    block = manifest.metadata["annotations"]
    if type(block.value) is not dict:
        return [] if block.value is None else [block]
    allowed = (str, type(None)) if release.has("null-annotation-is-empty") else (str,)
    return [block[key] for key, value in block.value.items() if type(value) not in allowed]


def _rejection(source: Document, release: Release) -> Rejected | None:
    if type(source.body) is not dict:
        return Rejected(
            source.at(), f"the document is {'a list' if type(source.body) is list else 'a scalar'}, not an object"
        )
    kind, api_version, name = source["kind"], source["apiVersion"], source["metadata"]["name"]
    if not kind.text:
        slip = near_miss("kind", source.body)
        return Rejected(source[slip or "kind"], "the document has no kind" + (f' (only "{slip}")' if slip else ""))
    if api_version.value is not None and (type(api_version.value) is not str or api_version.text.count("/") > 1):
        return Rejected(api_version, f"{keys.as_written(api_version.value)} is not an apiVersion")
    if not name.text and release.has("name-required"):
        if kind.text.endswith("List"):
            return Rejected(kind, f"the CVO does not expand a {kind.text}, and this one has no name")
        return Rejected(name, f"the {kind.text}'s metadata.name is {'not a string' if name else 'missing'}")
    return None


def _left_out_on_purpose(manifest: Manifest, release: Release) -> bool:
    values = [manifest.annotations.get(keys.INCLUDE + profile) for profile in release.profiles]
    if "true" in values:
        return False
    return (
        any(value in release.names("exclusion_values") for value in values)
        or (manifest.is_a("FeatureGate") and "status" in manifest.body)
        or manifest.file.name.rpartition(".")[0].endswith("-hypershift")
    )
