"""The rule `unused-ignore`, which the engine itself raises."""

from collections.abc import Iterator

from payload_lint.engine.rule import Code, rule
from payload_lint.model.finding import Finding
from payload_lint.model.payload import Payload

CODES = {
    "no-match": Code("It covers no finding.", effect="it will hide the next finding that it matches"),
    "unknown-rule": Code("A comment names no rule or sub-code that exists.", effect="the comment silences nothing"),
}


@rule("unused-ignore", "warning", codes=CODES)
def unused_ignore(payload: Payload) -> Iterator[Finding]:
    """An ignore, in the config or in a comment, that silences nothing.

    Once its finding is fixed, an ignore only waits to hide the next one. It is reported if the rules that it names
    ran, on all files. A comment that names no known rule is reported too.

    ```diff
     # manifests/01_settings.yaml
    -# payload-lint: ignore[duplicate-key]
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: settings, namespace: default}
    ```
    """
    yield from ()  # the engine raises it, as only the engine knows what each ignore matched
