"""The rule `ignored-file`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, Position, rule
from payload_lint.read.files.source import IMAGE_REFERENCES, RELEASE_METADATA

NOT_MANIFESTS = (".md", ".adoc", ".rst", ".patch", ".diff", ".sh", ".go", IMAGE_REFERENCES, RELEASE_METADATA)
CODES = {
    "extension": Code("The name does not end in `.yaml`, `.yml` or `.json`."),
}


@rule("ignored-file", "warning", codes=CODES)
def ignored_file(payload: Payload) -> Iterator[Finding]:
    """A manifest in a file whose extension the CVO skips.

    Only `.yaml`, `.yml` and `.json` are read, in lower case. Any other file ships and is never applied.

    ```diff
     # manifests/00_namespace.yaml
     apiVersion: v1
     kind: Namespace
     metadata: {name: openshift-lamp}
    -# manifests/01_settings.yam
    +# manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: lamp-settings, namespace: default}
    ```
    """
    for file in payload.files:
        if file.loaded or file.name.endswith(NOT_MANIFESTS):
            continue
        if all(re.search(rb'(?m)(?:^|^\xef\xbb\xbf|")%s"?:' % key, file.data) for key in (b"apiVersion", b"kind")):
            message = "the file holds a manifest, but its name does not end in .yaml, .yml or .json"
            yield Finding(Position(file), message, effect="the CVO skips it", remedy="rename it, or move it elsewhere")
