"""The rule `singleton-name`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, rule

CODES = {
    "not-cluster": Code("It is not named `cluster`."),
}


@rule("singleton-name", "warning", codes=CODES, origins=("payload", "operand"))
def singleton_name(payload: Payload) -> Iterator[Finding]:
    """A configuration object under a name that its operator does not read.

    Operators look only for the object named `cluster`. If a rule of its CRD says so too, `invalid-field` reports that.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: operator.openshift.io/v1
     kind: Storage
     metadata:
    -  name: default
    +  name: cluster
    ```
    """
    for entry in payload.release.entries("references/singletons"):
        for manifest in payload.of_kind(*(f"{kind}.{entry['group']}" for kind in entry["names"])):
            if manifest.title.known_text not in ("", "cluster") and not _is_refused(manifest, payload):
                message = f'{manifest} is not named "cluster"'
                yield Finding(
                    manifest.title, message, effect="its operator will not read it", remedy='name it "cluster"'
                )


def _is_refused(manifest: Manifest, payload: Payload) -> bool:
    return any(one.manifest is manifest and one.kind == "rule" for one in payload.violations)
