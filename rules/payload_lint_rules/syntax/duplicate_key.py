"""The rule `duplicate-key`."""

from collections.abc import Iterator
from functools import cache

from payload_lint import Code, Finding, Payload, Related, rule
from payload_lint.read.files.source import SourceFile
from payload_lint_rules.syntax.merged_documents import runs_together

CODES = {
    "repeated": Code("The last value replaces the first.", effect="only the last value will count"),
}


@rule("duplicate-key", "warning", codes=CODES, origins=("payload", "operand", "bundle"))
def duplicate_key(payload: Payload) -> Iterator[Finding]:
    """A key that appears twice in one mapping.

    The CVO keeps the last value and discards the first. A second `annotations:` block, the usual case, takes away
    the profiles or the capability in the first. It is a note if the two are written alike.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: lamp-settings, namespace: default}
     data:
       colour: amber
    -data:
       brightness: low
    ```
    """
    layout_of = cache(SourceFile.layout)
    for manifest in payload.manifests:
        for path in manifest.repeated:
            if len(path) > 1 or not runs_together(manifest):
                at = manifest.at(*path)
                related = [Related(at, "this value is discarded", earlier=True)]
                finding = Finding(
                    at, f'{manifest} has the key "{path[-1]}" twice', related=related, remedy="merge the two"
                )
                if layout_of(manifest.file).are_repeats_alike(manifest.chunk, manifest.root + path):
                    yield finding._replace(severity="note", remedy="remove one")
                else:
                    yield finding._replace(effect="the first value will be discarded")
