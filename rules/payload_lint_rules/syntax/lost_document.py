"""The rule `lost-document`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, Position, Related, rule
from payload_lint.model.manifest.field import Document
from payload_lint.read.files.source import SourceFile
from payload_lint_rules.syntax.merged_documents import runs_together

CODES = {
    "never-read": Code("The decoder stops before it."),
    "overwritten": Code("The next object's keys replace its own."),
}


@rule("lost-document", "error", codes=CODES, origins=("payload", "operand", "bundle"))
def lost_document(payload: Payload) -> Iterator[Finding]:
    """An object that the decoder drops without a word.

    The CVO cuts a file only at lines that start with `---`. With none between two objects, the keys of the second
    overwrite those of the first. Text after `...`, and all but the first object of a file with CR-only line ends, is
    never read. OLM reads only the first document of each file in a bundle.

    ```diff
     # manifests/01_accounts.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: default}
    +---
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-agent, namespace: default}
    ```
    """
    effect, remedy = "no cluster gets the object", 'separate objects with a line that holds only "---"'
    for file in (file for file in payload.files if file.loaded):
        for kind, why, line, column in file.decoded.problems:
            if kind == "lost":
                yield Finding(
                    Position(file, line, column),
                    f"this is never read: {why}",
                    code="never-read",
                    effect=effect,
                    remedy=remedy,
                )
        if file.origin.is_bundle:
            yield from _after_the_first(file)
    for manifest in filter(runs_together, payload.manifests):
        message = f'{manifest} overwrites the object before it, as no "---" separates them'
        related = [Related(manifest["metadata"], "this object is lost", earlier=True)]
        yield Finding(
            manifest.at(*manifest.repeated[0][:1]),
            message,
            code="overwritten",
            related=related,
            effect=effect,
            remedy=remedy,
        )


def _after_the_first(file: SourceFile) -> Iterator[Finding]:
    for value, chunk, _ in file.decoded.documents[1:]:
        kind = Document(file, chunk, value)["kind"]
        if kind.text:
            yield Finding(
                kind,
                f"this {kind.text} is never read: OLM takes only the first document of a file",
                code="never-read",
                effect="no cluster gets the object",
                remedy="give each object a file of its own",
            )
