"""Turns a bundle's files into the objects that OLM creates. Each keeps the lines that it was written on."""

from collections.abc import Iterator, Sequence
from typing import Any

from payload_lint.model.bundles.facts import without_version
from payload_lint.model.bundles.install_strategy import INSTALL_NAMESPACE, Body, Part, parts_of, without_parts
from payload_lint.model.manifest.field import Document, Field, first_document
from payload_lint.model.manifest.loading import Loaded, Rejected, headless_rejection
from payload_lint.model.manifest.manifest import CRD, Manifest
from payload_lint.model.schema.keywords import fields_of
from payload_lint.model.schema.kinds import Kinds
from payload_lint.read.files.bundles import CSV
from payload_lint.read.files.source import SourceFile
from payload_lint.release.facts import Release
from payload_lint.release.kubernetes import Schema


def unpack(files: Sequence[SourceFile], release: Release) -> Loaded:
    """OLM reads the first document of each file. With no ClusterServiceVersion, it creates nothing."""
    documents = [document for document in map(first_document, files) if document.body is not None]
    rejected = list(filter(None, (_rejection(document, release) for document in documents)))
    csv = next((document for document in documents if document["kind"].text == CSV), None)
    if csv is None or not csv["metadata"]["name"].text:
        return Loaded([], rejected)
    kinds = Kinds(release, [])
    manifests: list[Manifest] = []
    for document in documents:
        for part in _objects_in(document, csv.at(), release):
            manifests.append(_as_manifest(part, kinds, order=len(manifests)))
    return Loaded(manifests, rejected)


def _rejection(document: Document, release: Release) -> Rejected | None:
    kind, name = document["kind"], document["metadata"]["name"]
    if not kind.text:
        return headless_rejection(document.at())
    if kind.text.endswith("List") and document["items"]:
        return Rejected(kind, f"OLM does not expand a {kind.text}")
    is_object = document["metadata"] or kind.text in release.names("bundles/typed_kinds")
    if is_object and not name.text and not document["metadata"]["generateName"]:
        return Rejected(name, f"the {kind.text} has no name")
    return None


def _objects_in(document: Document, csv: Field, release: Release) -> Iterator[Part]:
    root = document.at()
    kind, name = root["kind"].text, root["metadata"]["name"].text
    if not kind or not name:
        return
    body = dict(document.body)
    for entry in release.entries("bundles/typed_kinds"):
        if kind in entry["names"]:
            if _group_of(root["apiVersion"].text) not in ("", _group_of(entry["api_version"])) and kind != CSV:
                return  # a custom resource that only shares the name of the kind
            body["apiVersion"] = entry["api_version"]
    if kind == CSV:
        # With its version in its name, each release would make its findings new to a baseline.
        body["metadata"] = body["metadata"] | {"name": without_version(name)}
        yield Part(root, without_parts(body))
        yield from parts_of(root, release)
    elif kind == CRD:
        yield Part(root, body | {"spec": _crd_spec(root, csv)})
    else:
        yield Part(root, body)


def _group_of(api_version: str) -> str:
    return api_version.rpartition("/")[0]


def _crd_spec(crd: Field, csv: Field) -> Any:
    """OLM replaces the conversion of the CRDs that a webhook's definition names. A v1beta1 CRD has defaults."""
    if not crd["spec"].mapping:
        return crd["spec"].value
    spec = dict(crd["spec"].mapping)
    if any(crd["metadata"]["name"].text in hook["conversionCRDs"].texts for hook in csv["spec"]["webhookdefinitions"]):
        spec.pop("conversion", None)
    if crd["apiVersion"].text.endswith("/v1beta1"):
        spec["scope"] = spec.get("scope") or "Namespaced"
        spec["versions"] = spec.get("versions") or [{"name": spec.get("version"), "served": True, "storage": True}]
    return spec


def _as_manifest(part: Part, kinds: Kinds, order: int) -> Manifest:
    source, body, release = part.at.source, part.body, kinds.release
    written = Manifest(source.file, source.chunk, body)
    schema = kinds.built_in_schema(written)
    if schema and (part.at.path or written.is_a(CRD, *release.names("bundles/typed_kinds"))):
        body = _respelt(body, schema)
    metadata = {key: value for key, value in body["metadata"].items() if key != "namespace"}
    if written.kind not in (*release.names("cluster_scoped"), *release.names("bundles/cluster_scoped")):
        metadata["namespace"] = INSTALL_NAMESPACE
    repeated = () if part.at.path else source.repeated
    manifest = Manifest(
        source.file, source.chunk, body | {"metadata": metadata}, repeated, release=release, order=order
    )
    manifest.root, manifest.written_at = part.at.path, part.written_at
    return manifest


def _respelt(value: Any, schema: Schema) -> Any:
    """Go's JSON decoder takes a key for a field whatever its letter case. A part with no such key is not copied."""
    respelt: list[Any] | Body = {}
    if type(value) is list:
        respelt = [_respelt(item, schema.get("items", {})) for item in value]
    elif type(value) is dict and type(schema.get("additionalProperties")) is dict:
        respelt = {key: _respelt(item, schema["additionalProperties"]) for key, item in value.items()}
    elif type(value) is dict and fields_of(schema):
        names = {key: _field_named(key, fields_of(schema)) for key in value}
        respelt = {name: _respelt(value[key], fields_of(schema).get(name, {})) for key, name in names.items()}
    return respelt if respelt and respelt != value else value


def _field_named(key: str, fields: Schema) -> str:
    if key in fields:
        return key
    return next((name for name in fields if name.lower() == key.lower()), key)
