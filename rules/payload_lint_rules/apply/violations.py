"""Wording that the rules about schemas share."""

from payload_lint import WORKLOADS, Finding, Fix, Manifest, Quote, Related, Release, near_miss
from payload_lint.model.bundles.facts import is_bundles_csv
from payload_lint.model.manifest.field import short_path
from payload_lint.model.schema.keywords import fields_of
from payload_lint.model.schema.violations import SchemaViolation
from payload_lint.model.schema.walk import schema_at
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.facts import is_past_data
from payload_lint_rules.inclusion.misplaced_metadata import LABELS

IF_NEW = "if it is new in Kubernetes, give an --index that was made with --openapi"


def wrong_value(violation: SchemaViolation) -> Finding:
    at, crd = violation.at, violation.crd
    message = f"in {violation.manifest}, {short_path(at) or 'the object'} {violation.message}"
    finding = Finding(at, message, related=schema_place(violation))
    # The types of the CVO's own kinds and of a bundle's CSV are settled, though their enums and limits may grow.
    is_settled = crd and (crd.origin.is_cvos_own or is_bundles_csv(violation.manifest)) and violation.kind == "type"
    if crd and crd.origin.is_index and not is_settled:
        finding = finding._replace(evidence="index")
    if isinstance(at.value, int | float) and schema_at(violation.schema, at.path).get("type") == "string":
        finding = finding._replace(remedy="quote the value", fix=Fix([Quote(at)]))
    return finding


def may_be_new_choice(violation: SchemaViolation, release: Release) -> bool:
    """Whether a value that an enum of a built-in kind lacks may have been added since our data."""
    choices = schema_at(violation.schema, violation.at.path).get("enum")
    if not is_past_data(release) or violation.crd or not choices or not violation.at.text:
        return False
    return near_miss(violation.at.text, choices) is None


def schema_place(violation: SchemaViolation) -> list[Related]:
    return [Related(violation.crd.title, f"{violation.crd} has the schema")] if violation.crd else []


def intended_path(violation: SchemaViolation) -> KeyPath | None:
    """Where an unknown key would be known and is not yet set: respelt, further out, further in, or on the container."""
    manifest, here, name = violation.manifest, violation.at.path[:-1], str(violation.at.path[-1])

    def fields(path: KeyPath) -> list[str]:
        return list(fields_of(schema_at(violation.schema, path)))

    def if_vacant(home: KeyPath, key: str) -> KeyPath | None:
        return None if key in manifest.at(*home) else (*home, key)

    respelt = near_miss(name, fields(here))
    if respelt:
        return if_vacant(here, respelt)
    if here == ("metadata",) and "/" in name:
        return (*here, "labels" if name in LABELS else "annotations", name)
    if name in ("name", "namespace"):
        return None  # one that stands somewhere else is not the object's own, gone astray
    outer = [here[:depth] for depth in reversed(range(len(here)))]
    inner = [(*here, field) for field in fields(here)]
    written_inner = [home for home in inner if manifest.at(*home).mapping]  # a volume's one source, among many
    for homes in (outer[:1], outer[1:2], written_inner, inner, _on_container(manifest, here)):
        fitting_homes = [home for home in homes if name in fields(home)]
        if len(fitting_homes) == 1:
            return if_vacant(fitting_homes[0], name)
    return None


def _on_container(manifest: Manifest, here: tuple[str | int, ...]) -> list[tuple[str | int, ...]]:
    pod = manifest.pod.path
    if not manifest.is_a(*WORKLOADS) or here[: len(pod)] != pod:
        return []
    return [(*container.path, *here[len(pod) :]) for container in manifest.pod["containers"]]
