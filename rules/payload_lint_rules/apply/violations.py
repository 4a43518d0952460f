"""Wording that the rules about schemas share."""

from payload_lint import Field, Finding, Fix, Manifest, Quote, Related
from payload_lint.model.manifest.manifest import WORKLOADS
from payload_lint.model.schema.keywords import fields_of
from payload_lint.model.schema.validator import schema_at
from payload_lint.model.schema.violations import SchemaViolation
from payload_lint.util.wording import near_miss
from payload_lint_rules.inclusion.misplaced_metadata import LABELS


def wrong_value(violation: SchemaViolation) -> Finding:
    at = violation.at
    quotable = isinstance(at.value, int | float) and schema_at(violation.schema, at.path).get("type") == "string"
    return Finding(
        at,
        f"in {violation.manifest}, {short_path(at) or 'the object'} {violation.message}",
        evidence="index" if violation.crd and violation.crd.indexed and not violation.crd.file.from_cvo else "files",
        related=[Related(violation.crd.title, "the schema")] if violation.crd else [],
        remedy="quote the value" if quotable else "",
        fix=Fix([Quote(at)]) if quotable else None,
    )


def intended_path(violation: SchemaViolation) -> tuple[str | int, ...] | None:
    """Where an unknown key would be known and is not yet set: respelt, further out, further in, or on the container."""
    manifest, (*parent, key) = violation.manifest, violation.at.path
    here, name = tuple(parent), str(key)

    def fields(path: tuple[str | int, ...]) -> list[str]:
        return list(fields_of(schema_at(violation.schema, path)))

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


def short_path(at: Field) -> str:
    """A key path, less the start of a long one."""
    return str(at) if len(at.path) <= 6 else "..." + str(Field(at.source, at.path[-5:], None))
