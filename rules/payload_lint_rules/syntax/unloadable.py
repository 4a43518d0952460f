"""The rule `unloadable`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, Position, Related, rule
from payload_lint.model.manifest.field import Document, first_document
from payload_lint.model.manifest.images import ImageReferences, in_any_case
from payload_lint.model.payload import is_bundle
from payload_lint.read.files.bundles import CSV
from payload_lint.read.files.source import IMAGE_REFERENCES, RELEASE_METADATA, SourceFile

REJECTED = "the CVO rejects the whole payload (UpdatePayloadIntegrity)"
NOT_BUILT = "`oc adm release new` fails, so no release can be built with this image"
SEMVER = r"(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?"
EMPTY_FIRST_DOCUMENT = re.compile(rb"(?:\s|#[^\n]*+)*+---(?:\s|#[^\n]*+)*+---")
CODES = {
    "syntax": Code("The decoder refuses the file.", blocks="both", remedy="correct the file at this place"),
    "object": Code(
        "A document has no kind or name, or repeats an object of its file.",
        blocks="both",
        even_if_excluded=True,
        remedy="give each document a kind and a name, and ship each object once in a file",
    ),
    "first-document": Code("oc refuses the file's first document.", blocks="both", remedy="add an apiVersion"),
    "image-references": Code("`image-references` is malformed.", blocks="both", remedy="correct image-references"),
    "release-metadata": Code(
        "`release-metadata` is malformed, or disagrees with `image-references`.",
        blocks="both",
        remedy="correct release-metadata",
    ),
    "missing-file": Code(
        "The payload lacks one of those two files.",
        blocks="both",
        remedy="extract the payload again, with all of its files",
    ),
    "no-csv": Code(
        "A bundle has no ClusterServiceVersion.",
        blocks="both",
        effect="OLM cannot install the bundle, and its objects were not checked",
        remedy="generate the bundle again, or add the ClusterServiceVersion to its manifests",
    ),
    "skipped-template": Code(
        "The CVO skips one of its own files, whose template is broken.", remedy="correct the template"
    ),
    "unreadable": Code(
        "payload-lint cannot read the file, or it is beyond a limit.",
        remedy="make the file readable, or split or simplify it",
    ),
    "unknown-object": Code(
        "Only the operator knows the kind or the apiVersion of a document.",
        "note",
        remedy="write the kind and the apiVersion out, or ignore this finding",
    ),
    "unsupported-template": Code(
        "payload-lint cannot evaluate the file's template.",
        "warning",
        remedy="simplify the template, or ignore this finding",
    ),
}


@rule("unloadable", "error", codes=CODES, origins=("payload", "operand", "bundle"))
def unloadable(payload: Payload) -> Iterator[Finding]:
    """A file that the CVO, oc or OLM rejects.

    The CVO parses every file before it filters any, so one bad document stops every install and update, even if no
    cluster would include it. This covers syntax, a missing kind or name, one object twice in a file, oc's check of
    each file's first document, `image-references` and `release-metadata`. A file that cannot be read is reported
    too, as is one beyond our limits: 32 MB, 200 levels of nesting, 4 MB of expanded aliases. In a bundle, it also
    covers a missing ClusterServiceVersion.

    ```diff
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp-reader}
     rules:
     - apiGroups: [""]
       resources: [pods]
       verbs:
    -  - *
    +  - "*"
    ```
    """
    for file in payload.files:
        if file.is_read:
            yield from _decoding(file, payload)
            if not file.decoded.problems and file.origin.is_for_cvo:
                yield from _contents(file, payload)
    yield from _rejections(payload)
    if is_bundle(payload) and not payload.manifests and not payload.broken_files:
        yield Finding(Position(payload.files[-1]), f"the bundle has no {CSV}", code="no-csv")
    shipped = [file for file in payload.files if not file.origin.is_source]
    if shipped:
        for name in sorted({IMAGE_REFERENCES, RELEASE_METADATA} - {file.name for file in shipped}):
            yield Finding(
                Position(shipped[-1]),
                f"the payload has no {name} file",
                code="missing-file",
                effect=REJECTED,
                fingerprint=name,
            )


def _rejections(payload: Payload) -> Iterator[Finding]:
    files_with_objects = {manifest.file for manifest in payload.operands}
    for at, reason, earlier, is_unknown in payload.cvo.rejected:
        file = at.source.file
        related = [Related(earlier.title, "the object is first defined here")] if earlier else []
        finding = Finding(at, reason, code="object", related=related, effect=_effect(file))
        if is_unknown:
            yield Finding(at, reason, code="unknown-object", effect="the document was not checked")
        elif file.origin.is_operand and file not in files_with_objects and at.path == ("kind",):
            yield finding._replace(evidence="guess", assumes="the file is meant to hold an object, and not settings")
        else:
            yield finding


def _decoding(file: SourceFile, payload: Payload) -> Iterator[Finding]:
    skipped = file.origin.is_cvos_own and payload.release.has("template-error-skips-file")
    for kind, message, line, column in file.decoded.problems:
        at = Position(file, line, column)
        if kind == "bad-template" and skipped:
            yield Finding(at, message, code="skipped-template", effect="the CVO skips the file")
        elif kind in ("refused", "bad-template"):
            yield Finding(at, message, code="syntax", effect=_effect(file))
        elif kind != "lost":
            code = "unsupported-template" if kind == "unknown" else "unreadable"
            part = "a part of this file was" if file.decoded.documents else "the objects in this file were"
            yield Finding(at, message, code=code, effect=f"{part} not checked")


def _effect(file: SourceFile) -> str:
    if file.origin.is_operand:
        return "the operator will fail when it reads the file"
    if file.origin.is_bundle:
        return "OLM cannot use the file, so the bundle will not install as it is meant to"
    return NOT_BUILT if file.name == IMAGE_REFERENCES and file.origin.is_source else REJECTED


def _contents(file: SourceFile, payload: Payload) -> Iterator[Finding]:
    first = first_document(file)
    if file.name == IMAGE_REFERENCES:
        yield from (finding._replace(code="image-references") for finding in _image_references(ImageReferences(first)))
    elif file.name == RELEASE_METADATA:
        yield from (finding._replace(code="release-metadata") for finding in _release_metadata(first, payload))
    elif file.origin.is_source and not file.origin.is_cvos_own:
        if first.body is None or EMPTY_FIRST_DOCUMENT.match(file.data):
            yield Finding(
                Position(file),
                "the file's first document is empty",
                code="first-document",
                effect=NOT_BUILT,
                remedy="remove the empty document",
            )
        elif first["kind"].text and first["apiVersion"].value in (None, ""):
            yield Finding(
                first["kind"], "the file's first document has no apiVersion", code="first-document", effect=NOT_BUILT
            )


def _image_references(references: ImageReferences) -> Iterator[Finding]:
    root, in_repo = references.source.at(), references.source.file.origin.is_source
    effect = NOT_BUILT if in_repo else REJECTED
    for key, wanted in (("kind", "ImageStream"), ("apiVersion", "image.openshift.io/v1")):
        field = in_any_case(root, key.lower())
        if field.value != wanted:
            yield Finding(field, f"image-references needs {key}: {wanted}", effect=effect)
    tags = in_any_case(root, "spec", "tags")
    shapes = [
        (in_any_case(root, "spec"), dict),
        (tags, list),
        *((f, dict) for tag in tags for f in (tag, in_any_case(tag, "from"))),
    ]
    for field, shape in shapes:
        if field.value is not None and not isinstance(field.value, shape):
            yield Finding(field, f"{field} must be a {'list' if shape is list else 'mapping'}", effect=effect)
    if not in_repo:
        return
    owners: dict[str, str] = {}
    for name, pull_spec, at in references.tags:
        other = owners.setdefault(pull_spec, name)
        if not pull_spec:
            yield Finding(at, f'the tag "{name}" has no from.name', effect=effect, fingerprint=name)
        elif other != name:
            yield Finding(
                at, f'the tags "{other}" and "{name}" have the same from.name', effect=effect, fingerprint=name
            )


def _release_metadata(metadata: Document, payload: Payload) -> Iterator[Finding]:
    version, references = metadata["version"], payload.image_references(in_repo=False)
    if not metadata.file.data.lstrip().startswith(b"{"):
        yield Finding(
            Position(metadata.file), "release-metadata must be JSON, with no byte-order mark", effect=REJECTED
        )
    elif metadata["kind"].value != "cincinnati-metadata-v0":
        yield Finding(metadata["kind"], 'release-metadata needs "kind": "cincinnati-metadata-v0"', effect=REJECTED)
    elif not re.fullmatch(SEMVER, version.text):
        yield Finding(version, "the version in release-metadata is not a semantic version", effect=REJECTED)
    elif references:
        name = in_any_case(references.source.at(), "metadata", "name")
        if name.text != version.text:
            message = f'image-references is named "{name.text}", but the release is "{version.text}"'
            yield Finding(name, message, related=[Related(version, "the release's version")], effect=REJECTED)
    architecture = metadata["metadata"]["release.openshift.io/architecture"]
    if architecture.value not in (None, "multi") and payload.release.has("architecture-must-be-multi"):
        yield Finding(architecture, 'the only architecture that release-metadata may name is "multi"', effect=REJECTED)
