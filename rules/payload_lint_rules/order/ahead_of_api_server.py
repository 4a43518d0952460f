"""The rule `ahead-of-api-server`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Condition, Field, Finding, Manifest, Payload, Release, rule
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.manifest.manifest import GROUPS, identify, run_level
from payload_lint.release.kubernetes import table_for

STUCK = "the old API server will refuse it, and the update will never reach the level that replaces that server"
CODES = {
    "api-version": Code("Its apiVersion is new in this release.", blocks="updates"),
    "cel-function": Code("A CEL rule calls a function that is new in this release.", "warning"),
}


@rule("ahead-of-api-server", "error", codes=CODES)
def ahead_of_api_server(payload: Payload) -> Iterator[Finding]:
    """A manifest that needs this release's API server, and is applied before an update has replaced the old one.

    The API server is replaced at run level 20. What comes earlier meets the server of the release before, and may use
    only the API versions and CEL functions that it had. Functions are sometimes backported, so they are a warning.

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
    remedy = f"move it to a run level above {server['level']}, or wait a release"
    for manifest in payload.live:
        node = run_level(manifest.file.name)
        if not node or node[0] > server["level"]:
            continue
        early = node[0] < server["level"] or any(payload.graphs["update"].precedes(manifest, s) for s in statuses)
        if not early or not (witness := payload.solver.find_cluster([manifest.condition, updating])):
            continue
        name = f"{manifest.api_version}/{manifest.kind}"
        if name in payload.kinds.table.kinds and _is_new(manifest, before):
            message = (
                f"{manifest} is applied before the API server is updated, and {before} lacks {manifest.api_version}"
            )
            yield Finding(
                manifest["apiVersion"], message, code="api-version", witness=witness, effect=STUCK, remedy=remedy
            )
        for called, at in _calls(manifest, functions).items():
            message = (
                f"{manifest} is applied before the API server is updated, and {before} lacks the function {called}"
            )
            yield Finding(
                at,
                message,
                code="cel-function",
                evidence="guess",
                witness=witness,
                effect=STUCK,
                remedy=remedy,
                fingerprint=called,
                cause=manifest.name,
            )


def _is_new(manifest: Manifest, before: Release) -> bool:
    """The well-known kinds have been stable throughout, which spares most runs the older table."""
    stable = manifest.version == "v1" and manifest.kind in GROUPS
    return not stable and f"{manifest.api_version}/{manifest.kind}" not in table_for(before.kubernetes).kinds


def _new_functions(payload: Payload, before: Release) -> list[str]:
    """Of functions that were backported, only `--previous` can show that the old server lacks them: it calls none."""
    known = before.names("update/cel_functions")
    new = [entry for entry in payload.release.entries("update/cel_functions") if entry["names"][0] not in known]
    return [
        name
        for entry in new
        if not entry.get("backported")
        or (payload.previous and not any(_calls(old, entry["names"]) for old in payload.previous.payload.live))
        for name in entry["names"]
    ]


def _calls(manifest: Manifest, functions: list[str]) -> dict[str, Field]:
    """Those of some functions that a manifest's CEL calls, each with the first expression that does."""
    found: dict[str, Field] = {}
    if any(f"{name}(".encode() in manifest.file.data for name in functions):
        call = re.compile(r"""'[^']*'|"[^"]*"|\b(""" + "|".join(map(re.escape, functions)) + r")\(")
        for at in manifest["spec"].strings():
            if at.path[-1] in ("rule", "expression", "messageExpression"):
                for name in filter(None, call.findall(at.text)):
                    found.setdefault(name, at)
    return found
