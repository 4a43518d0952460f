"""The rule `ahead-of-api-server`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Condition, Field, Finding, Manifest, Payload, Release, rule
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.manifest.manifest import GROUPS, identify, run_level
from payload_lint.release.kubernetes import table_for

STUCK = "the old API server will refuse it, and the update will never reach the level that replaces that server"
CODES = {
    "api-version": Code("Its apiVersion is new in this release.", blocks="updates", rests_on_data=True),
    "same-level": Code(
        "Its apiVersion is new, and it is applied while the API server is being updated.", "warning", rests_on_data=True
    ),
    "cel-function": Code(
        "A CEL rule calls a function that is new in this release.",
        "warning",
        rests_on_data=True,
        assumes="the update reaches this manifest while the old API server still answers",
    ),
}


@rule("ahead-of-api-server", "error", codes=CODES)
def ahead_of_api_server(payload: Payload) -> Iterator[Finding]:
    """A manifest that needs this release's API server, and is applied before an update has replaced the old one.

    The API server is replaced at run level 20. What comes earlier meets the server of the release before, and may use
    only the API versions and CEL functions that it had. A new function is only a warning, as functions are sometimes
    backported. A new API version at level 20 itself is a warning too, as it fails only until the new server is up.

    ```diff
    -# manifests/0000_10_lamp_01_range.yaml
    +# manifests/0000_50_lamp_01_range.yaml
     apiVersion: networking.k8s.io/v1
     kind: ServiceCIDR
     metadata: {name: lamp}
    ```
    """
    release, before = payload.release, payload.release.previous
    if not before:
        return
    (server,) = release.entries("update/api_server_update")
    statuses = payload.live_variants(identify("ClusterOperator", "", server["names"][0]))
    updating = standalone(release) & Condition(feature_sets=frozenset(release.names("feature_sets", updates=True)))
    functions = _new_functions(payload, before)
    graph = payload.cvo.graphs["update"]
    for manifest in payload.live:
        node = run_level(manifest.file.name)
        if not node or node[0] > server["level"] or any(graph.precedes(status, manifest) for status in statuses):
            continue
        witness = payload.solver.find_cluster([manifest.condition, updating])
        if not witness:
            continue
        is_earlier = node[0] < server["level"] or any(graph.precedes(manifest, status) for status in statuses)
        findings = list(_new_version(manifest, is_earlier, before, payload))
        if is_earlier:
            findings += _new_calls(manifest, functions, before)
        for finding in findings:
            yield finding._replace(
                witness=witness, remedy=f"move it to a run level above {server['level']}, or wait a release"
            )


def _new_version(manifest: Manifest, is_earlier: bool, before: Release, payload: Payload) -> Iterator[Finding]:
    if f"{manifest.api_version}/{manifest.kind}" not in payload.kinds.table.kinds or not _is_new(manifest, before):
        return
    lack = f"{before} lacks {manifest.api_version}"
    if is_earlier:
        message = f"{manifest} is applied before the API server is updated, and {lack}"
        yield Finding(manifest["apiVersion"], message, code="api-version", effect=STUCK)
    else:
        message = f"{manifest} is applied while the API server is updated, and {lack}"
        effect = "the update will report a failure, and its component will wait, until the new server is up"
        yield Finding(manifest["apiVersion"], message, code="same-level", effect=effect)


def _new_calls(manifest: Manifest, functions: list[str], before: Release) -> Iterator[Finding]:
    for called, at in _calls(manifest, functions).items():
        yield Finding(
            at,
            f"{manifest} is applied before the API server is updated, and {before} lacks the function {called}",
            code="cel-function",
            evidence="guess",
            effect=STUCK,
            fingerprint=called,
            cause=manifest.name,
        )


def _is_new(manifest: Manifest, before: Release) -> bool:
    """The well-known kinds have been stable throughout, which spares most runs the older table."""
    stable = manifest.version == "v1" and manifest.kind in GROUPS
    return not stable and f"{manifest.api_version}/{manifest.kind}" not in table_for(before.kubernetes).kinds


def _new_functions(payload: Payload, before: Release) -> list[str]:
    """The old server is taken to lack a backported function if no file of the previous release calls it."""
    known = before.names("update/cel_functions")
    previous = payload.cvo.previous
    new = []
    for entry in payload.release.entries("update/cel_functions"):
        if entry["names"][0] in known:
            continue
        is_unused = previous and not any(_calls(old, entry["names"]) for old in previous.payload.live)
        if not entry.get("backported") or is_unused:
            new += entry["names"]
    return new


def _calls(manifest: Manifest, functions: list[str]) -> dict[str, Field]:
    """The `functions` that a manifest's CEL calls, each with the first expression that calls it."""
    first_calls: dict[str, Field] = {}
    if any(f"{name}(".encode() in manifest.file.data for name in functions):
        call = re.compile(r"""'[^']*'|"[^"]*"|\b(""" + "|".join(map(re.escape, functions)) + r")\(")
        for at in manifest["spec"].strings():
            if at.path[-1] in ("rule", "expression", "messageExpression"):
                for name in filter(None, call.findall(at.text)):
                    first_calls.setdefault(name, at)
    return first_calls
