"""Released names that are not part of the stable API, or that have been renamed. They keep working for ever.

Importing this module adds the old attribute and argument names to the classes that had them. Nothing else in the
project uses an old name, and tests/test_compat.py checks them all against the list of what was released.
"""

from collections.abc import Callable
from functools import wraps
from operator import attrgetter
from typing import Any, NamedTuple

from payload_lint.engine.finding import Finding, Severity
from payload_lint.engine.rule import Rule, rule
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.cvo import Start
from payload_lint.model.guesses import is_operator_namespace, may_be_unread, unexplained_needs
from payload_lint.model.manifest.field import Document, Position, first_document
from payload_lint.model.manifest.images import (
    VERSION_PLACEHOLDER,
    ImageReferences,
    in_any_case,
    replaces_image,
    replaces_version,
)
from payload_lint.model.manifest.inclusion import Inclusion
from payload_lint.model.manifest.manifest import (
    Manifest,
    identify,
    run_level,
    unreadable_annotations,
)
from payload_lint.model.manifest.overrides import Override, deciding, unmanaged_by
from payload_lint.model.needs.needs import accounts_of, config_references, provided_by, role_of
from payload_lint.model.needs.providers import Providers, defines
from payload_lint.model.needs.unmet import UnmetCondition, UnmetNeed, unmet_conditions
from payload_lint.model.order.deadlocks import Deadlock, Step
from payload_lint.model.payload import Payload
from payload_lint.model.schema.keywords import describe, fields_of, quantity
from payload_lint.model.schema.kinds import defined_kind, served_versions
from payload_lint.model.schema.validator import schema_at
from payload_lint.model.schema.violations import SchemaViolation
from payload_lint.model.waits import deadlocks
from payload_lint.model.workloads.operators import operators_of
from payload_lint.read.files.origin import BUILT
from payload_lint.read.files.source import IMAGE_REFERENCES, RELEASE_METADATA, SourceFile
from payload_lint.util.go_regex import re2_error
from payload_lint.util.wording import counted, shortened


def _also_taking(function: Callable[..., Any], **new_names: str) -> Any:
    """The function, which now also accepts each old keyword in place of the new one."""

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **{new_names.get(name, name): value for name, value in keywords.items()})

    vars(call)["new_names"] = new_names
    return call


def _also_taking_flags(constructor: Callable[..., None]) -> Any:
    """The constructor of a SourceFile, which now also accepts the flags that its origin has replaced."""

    @wraps(constructor)
    def call(*arguments: Any, in_repo: bool | None = None, from_cvo: bool | None = None, **keywords: Any) -> None:
        origin = keywords.pop("origin", BUILT)
        if in_repo is not None:
            origin = origin._replace(form="source" if in_repo else "built")
        if from_cvo is not None:
            origin = origin._replace(shipper="cvo" if from_cvo else "component")
        constructor(*arguments, origin=origin, **keywords)

    vars(call)["new_names"] = {"in_repo": "origin", "from_cvo": "origin"}
    return call


class Previous(NamedTuple):
    """What clusters update from, as `payload.previous` gives it."""

    payload: Payload
    same_minor: bool | None


def _previous(payload: Payload) -> Previous | None:
    start = payload.cvo.previous
    return Previous(start.payload, start.same_minor) if start else None


def _also_taking_previous(constructor: Callable[..., None]) -> Any:
    """The constructor of a Payload, whose `starts` may now also be one Previous, or None."""

    @wraps(constructor)
    def call(*arguments: Any, starts: Any = None, **keywords: Any) -> None:
        if isinstance(starts, Previous):
            starts = [Start(*starts)]
        constructor(*arguments, starts=starts or (), **keywords)

    return call


def _alias(owner: type, **new_names: str) -> None:
    """Let each old attribute name stand for the new one."""
    for old, new in new_names.items():
        setattr(owner, old, property(attrgetter(new)))


def _alias_fields(record: Any, **new_names: str) -> None:
    """Do the same for the fields of a named tuple, which are keywords too."""
    _alias(record, **new_names)
    record.__new__ = _also_taking(record.__new__, **new_names)
    record._replace = _also_taking(record._replace, **new_names)


def _attach(owner: type, **members: Any) -> None:
    for name, member in members.items():
        setattr(owner, name, member)


_alias_fields(Finding, subject="fingerprint")
_alias_fields(Rule, level="severity")
_alias_fields(UnmetNeed, someday="future_hosted")
_alias(UnmetCondition, someday="future_hosted")
_alias(Manifest, parked="excluded_on_purpose", dormant="excluded_by_mistake")
_alias(Providers, providers="of", offered="conditions")
_alias(Manifest, indexed="origin.is_index", has_content="origin.has_content")
_alias_fields(Inclusion, actual="as_written", assumed="as_corrected", offered="as_provider")
_alias(SourceFile, in_repo="origin.is_source", from_cvo="origin.is_cvos_own")
_attach(SourceFile, __init__=_also_taking_flags(SourceFile.__init__))
_alias(Payload, space="solver", supply="providers", world="with_index", together="find_cluster", flaws="violations")
_alias(Payload, complete="is_full_payload", whole="has_all_component_files")
_alias(Payload, **{name: f"cvo.{name}" for name in ("existed_before", "graphs", "overrides", "rejected")})
_attach(
    Payload,
    __init__=_also_taking(
        _also_taking_previous(Payload.__init__),
        space="solver",
        complete="is_full_payload",
        whole="has_all_component_files",
        previous="starts",
    ),
    previous=property(_previous),
    gaps=property(unexplained_needs),
    deadlocks=deadlocks,
    may_be_unread=may_be_unread,
    only_operators_in=is_operator_namespace,
)
_attach(
    Solver,
    witness=_also_taking(Solver.find_cluster, someday="future_hosted"),
    least_capabilities=_also_taking(Solver.least_capabilities, someday="future_hosted"),
)

# What `payload_lint` offers beside, or in place of, the names in api.py.
NAMES: dict[str, Any] = {
    "Flaw": SchemaViolation,
    "Gap": UnmetNeed,
    "Source": Document,
    "Spot": Position,
    "rule": _also_taking(rule, level="severity"),
    "shortfalls": _also_taking(unmet_conditions, space="solver"),
    "IMAGE_REFERENCES": IMAGE_REFERENCES,
    "RELEASE_METADATA": RELEASE_METADATA,
    "VERSION_PLACEHOLDER": VERSION_PLACEHOLDER,
    "Deadlock": Deadlock,
    "ImageReferences": ImageReferences,
    "Override": Override,
    "Rule": Rule,
    "Severity": Severity,
    "SourceFile": SourceFile,
    "Step": Step,
    "accounts_of": accounts_of,
    "config_references": config_references,
    "counted": counted,
    "deciding": deciding,
    "defined_kind": defined_kind,
    "defines": defines,
    "describe": describe,
    "fields_of": fields_of,
    "first_document": first_document,
    "folded": in_any_case,
    "identify": identify,
    "operators_of": operators_of,
    "provided_by": provided_by,
    "quantity": quantity,
    "re2_error": re2_error,
    "replaces_image": replaces_image,
    "replaces_version": replaces_version,
    "role_of": role_of,
    "run_level": run_level,
    "schema_at": schema_at,
    "served_versions": served_versions,
    "shortened": shortened,
    "unmanaged_by": unmanaged_by,
    "unreadable_annotations": unreadable_annotations,
}
