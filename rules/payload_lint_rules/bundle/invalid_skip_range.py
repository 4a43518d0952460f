"""The rule `invalid-skip-range`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Payload, rule
from payload_lint.model.bundles.facts import SKIP_RANGE
from payload_lint.read.files.bundles import CSV
from payload_lint.util.versions import VersionRange

CODES = {
    "malformed": Code(
        "It does not parse as a range of versions.",
        effect="OLM will ignore it, so the versions that it was to cover will not be offered this update",
        remedy="write it like '>=1.2.0 <1.4.0', with three numbers in each version and no v",
    ),
}


@rule("invalid-skip-range", "warning", codes=CODES, origins=("bundle",))
def invalid_skip_range(payload: Payload) -> Iterator[Finding]:
    """An `olm.skipRange` that is not a range of versions.

    OLM offers a bundle as an update to every installed version in the range, and ignores a range that does not parse.
    It is a warning, since a catalog may give the bundle another range.

    ```diff
     # bundle/lamp.clusterserviceversion.yaml
     apiVersion: operators.coreos.com/v1alpha1
     kind: ClusterServiceVersion
     metadata:
       name: lamp.v1.4.0
       annotations:
    -    olm.skipRange: '>=1.2.0 <v1.4.0'
    +    olm.skipRange: '>=1.2.0 <1.4.0'
    ```
    """
    for csv in payload.of_kind(CSV):
        at = csv.annotation(SKIP_RANGE)
        if not at.text:
            continue
        try:
            VersionRange(at.text)
        except ValueError as error:
            yield Finding(at, f"the {SKIP_RANGE} of {csv} is not a range: {error}")
