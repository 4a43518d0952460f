"""The names that `payload_lint` offers to rules and plug-ins."""

from payload_lint.engine.finding import AddDocument, Finding, Fix, Move, Quote, Related, Remove, SetValue
from payload_lint.engine.rule import rule
from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Field, Identity, Position
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.needs.needs import Need
from payload_lint.model.payload import Payload
from payload_lint.release.facts import Release
from payload_lint.version import __version__

__all__ = [
    "AddDocument",
    "Cluster",
    "Condition",
    "Field",
    "Finding",
    "Fix",
    "Identity",
    "Manifest",
    "Move",
    "Need",
    "Payload",
    "Position",
    "Quote",
    "Related",
    "Release",
    "Remove",
    "SetValue",
    "__version__",
    "keys",
    "rule",
]
