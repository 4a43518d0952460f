"""Fields that depart from their schema."""

from collections.abc import Iterator

from payload_lint import (
    WORKLOADS,
    Field,
    Finding,
    Fix,
    Flaw,
    Manifest,
    Move,
    Payload,
    Quote,
    Related,
    SetValue,
    fields_of,
    near_miss,
    rule,
    schema_at,
)
from payload_lint_rules.apply.refusals import refusals
from payload_lint_rules.inclusion.placement import LABELS

REFUSED = "the API server refuses it, and the CVO retries for ever"


@rule("cvo-panic", "error")
def cvo_panic(payload: Payload) -> Iterator[Finding]:
    """A manifest that crashes the CVO.

    The CVO decodes common kinds into Go types, tombstones included, and panics on a value of the wrong type: a number
    in a ConfigMap, an unquoted label, a quantity like `50MB`. It also panics when it reconciles a projected volume
    with no `defaultMode`, or a Job with a `selector`.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata: {name: lamp-settings, namespace: default}
     data:
    -  watts: 40
    +  watts: "40"
    ```
    """
    for flaw in payload.flaws:
        if flaw.kind == "type" and payload.kinds.is_typed(flaw.manifest):
            yield _wrong_value(flaw)._replace(effect="the CVO panics on reaching it")
    later = "the CVO panics as soon as the object exists"
    for workload in filter(payload.kinds.is_typed, payload.of_kind(*WORKLOADS)):
        for volume in () if workload.create_only else workload.pod["volumes"]:
            projected = volume["projected"]
            if projected["defaultMode"].value is None and any(
                "serviceAccountToken" not in s for s in projected["sources"]
            ):
                yield Finding(
                    projected,
                    f"a projected volume of {workload} has no defaultMode",
                    effect=later,
                    remedy="add defaultMode: 420",
                    fix=Fix([SetValue(projected["defaultMode"], 420)]),
                )
        job = workload.template.parent
        if workload.is_a("Job", "CronJob") and job["selector"].value is not None:
            effect = later if job["manualSelector"] else f"{later}; until then, the API server refuses it"
            yield Finding(job["selector"], f"{workload} sets a selector", effect=effect, remedy="remove it")


@rule("invalid-field", "error")
def invalid_field(payload: Payload) -> Iterator[Finding]:
    """A value, name or RBAC rule that the API server refuses.

    Built-in kinds are held against the release's Kubernetes version, and custom resources against their CRDs. CEL
    rules and admission webhooks are not run. It is a warning if the schema comes from the release index, which may be
    out of date.

    ```diff
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata: {name: lamp-reader}
     rules:
     - resources: [pods]
    +  apiGroups: [""]
       verbs: [get]
    ```
    """
    undecodable = {flaw.manifest for flaw in payload.flaws if flaw.kind == "type"}
    misspelt = {(flaw.manifest, _meant(flaw)) for flaw in payload.flaws if flaw.kind == "unknown"}
    for flaw in payload.flaws:
        if flaw.kind in ("value", "missing") or (flaw.kind == "type" and not payload.kinds.is_typed(flaw.manifest)):
            finding = _wrong_value(flaw)._replace(effect=REFUSED, witness=flaw.witness)
            slip = (flaw.manifest, flaw.at.path) in misspelt
            yield finding._replace(remedy="mend the misspelt or misplaced key") if slip else finding
    for manifest in payload.live:
        for at, fault in () if manifest in undecodable else refusals(manifest, payload):
            yield Finding(at, f"in {manifest}, {_short(at)} {fault}", effect=REFUSED)


def _wrong_value(flaw: Flaw) -> Finding:
    at = flaw.at
    quotable = isinstance(at.value, int | float) and schema_at(flaw.schema, at.path).get("type") == "string"
    return Finding(
        at,
        f"in {flaw.manifest}, {_short(at) or 'the object'} {flaw.message}",
        severity="warning" if flaw.crd and flaw.crd.indexed and not flaw.crd.file.from_cvo else None,
        related=[Related(flaw.crd.title, "the schema")] if flaw.crd else [],
        remedy="quote the value" if quotable else "",
        fix=Fix([Quote(at)]) if quotable else None,
    )


@rule("unknown-field", "warning")
def unknown_field(payload: Payload) -> Iterator[Finding]:
    """A field that its kind does not have.

    The CVO or the API server drops it without a word, so a misspelt or wrongly indented setting just has no effect.

    ```diff
     # manifests/01_account.yaml
     apiVersion: v1
     kind: ServiceAccount
     metadata: {name: lamp-operator, namespace: default}
    -automountServiceaccountToken: false
    +automountServiceAccountToken: false
    ```
    """
    for flaw in payload.flaws:
        if flaw.kind == "unknown":
            meant = _meant(flaw)
            target = flaw.manifest.at(*meant) if meant else None
            yield Finding(
                flaw.at,
                f"{flaw.manifest} has the unknown field {_short(flaw.at)}",
                related=[Related(flaw.crd.title, "the schema")] if flaw.crd else [],
                effect="it is dropped silently",
                remedy="remove it" if target is None else f"write it as {_short(target)}",
                fix=Fix([Move(flaw.at, meant)], "the field will take effect") if meant else None,
            )


def _meant(flaw: Flaw) -> tuple[str | int, ...] | None:
    """Where an unknown key would be known and is not yet set: respelt, further out, further in, or on the container."""
    manifest, (*parent, key) = flaw.manifest, flaw.at.path
    here, name = tuple(parent), str(key)

    def fields(path: tuple[str | int, ...]) -> list[str]:
        return list(fields_of(schema_at(flaw.schema, path)))

    def vacant(path: tuple[str | int, ...]) -> bool:
        return str(path[-1]) not in manifest.at(*path[:-1])

    if guess := near_miss(name, fields(here)):
        return (*here, guess) if vacant((*here, guess)) else None
    if here == ("metadata",) and "/" in name:
        return (*here, "labels" if name in LABELS else "annotations", name)
    outer = [here[:depth] for depth in range(len(here) - 1, max(len(here) - 3, -1), -1)]
    inner = [(*here, field) for field in fields(here)]
    for homes in (outer[:1], outer[1:], inner, _on_container(manifest, here)):
        if len(found := [home for home in homes if name in fields(home)]) == 1:
            # A name or namespace somewhere else is not the object's own, gone astray.
            return (*found[0], name) if vacant((*found[0], name)) and name not in ("name", "namespace") else None
    return None


def _on_container(manifest: Manifest, here: tuple[str | int, ...]) -> list[tuple[str | int, ...]]:
    pod = manifest.pod.path
    if not manifest.is_a(*WORKLOADS) or here[: len(pod)] != pod:
        return []
    return [(*container.path, *here[len(pod) :]) for container in manifest.pod["containers"]]


def _short(at: Field) -> str:
    """A key path, less the start of a long one."""
    return str(at) if len(at.path) <= 6 else "..." + str(Field(at.source, at.path[-5:], None))
