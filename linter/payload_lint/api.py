"""The names that `payload_lint` offers to rules and plug-ins."""

from payload_lint.engine.finding import AddDocument, Finding, Fix, Move, Quote, Related, Remove, SetValue, Severity
from payload_lint.engine.rule import Rule, rule
from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field, Identity, Source, Spot, first_document
from payload_lint.model.manifest.images import (
    VERSION_PLACEHOLDER,
    ImageReferences,
    folded,
    replaces_image,
    replaces_version,
)
from payload_lint.model.manifest.loading import unreadable_annotations
from payload_lint.model.manifest.manifest import (
    BINDINGS,
    CRD,
    ROLES,
    WEBHOOKS,
    WORKLOADS,
    Manifest,
    identify,
    run_level,
)
from payload_lint.model.manifest.overrides import Override, deciding, unmanaged_by
from payload_lint.model.needs.needs import Need, accounts_of, config_references, provided_by, role_of
from payload_lint.model.needs.providers import defines
from payload_lint.model.needs.unmet import Gap, shortfalls
from payload_lint.model.order.deadlocks import Deadlock, Step
from payload_lint.model.payload import Payload
from payload_lint.model.schema.keywords import describe, fields_of, quantity, re2_error
from payload_lint.model.schema.kinds import defined_kind, served_versions
from payload_lint.model.schema.validator import schema_at
from payload_lint.model.schema.violations import Flaw
from payload_lint.model.workloads.operators import operators_of
from payload_lint.read.files.source import IMAGE_REFERENCES, RELEASE_METADATA, SourceFile
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import counted, did_you_mean, listed, near_miss, quoted, shortened
from payload_lint.version import __version__

__all__ = [
    "BINDINGS",
    "CRD",
    "IMAGE_REFERENCES",
    "RELEASE_METADATA",
    "ROLES",
    "VERSION_PLACEHOLDER",
    "WEBHOOKS",
    "WORKLOADS",
    "AddDocument",
    "Cluster",
    "Condition",
    "Deadlock",
    "Field",
    "Finding",
    "Fix",
    "Flaw",
    "Gap",
    "Identity",
    "ImageReferences",
    "Manifest",
    "Move",
    "Need",
    "Override",
    "Payload",
    "Quote",
    "Related",
    "Release",
    "Remove",
    "Rule",
    "SetValue",
    "Severity",
    "Source",
    "SourceFile",
    "Spot",
    "Step",
    "__version__",
    "accounts_of",
    "config_references",
    "counted",
    "deciding",
    "defined_kind",
    "defines",
    "describe",
    "did_you_mean",
    "fields_of",
    "first_document",
    "folded",
    "grouped",
    "identify",
    "keys",
    "listed",
    "near_miss",
    "operators_of",
    "provided_by",
    "quantity",
    "quoted",
    "re2_error",
    "replaces_image",
    "replaces_version",
    "role_of",
    "rule",
    "run_level",
    "schema_at",
    "served_versions",
    "shortened",
    "shortfalls",
    "unmanaged_by",
    "unreadable_annotations",
]
