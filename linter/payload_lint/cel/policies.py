"""The expressions of admission policies and webhooks: what they may name, and what they must give."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from payload_lint.cel.checker import Checked, Objects, check
from payload_lint.cel.shapes import Shape
from payload_lint.cel.tree import CompileError
from payload_lint.cel.types import DYN, Type
from payload_lint.util.wording import listed

_PLAIN_TYPES = ("bool", "bytes", "double", "duration", "int", "null", "string", "timestamp", "uint")
_VARIABLES = Type("object variables")
_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_ANY = {"x-kubernetes-int-or-string": True}
_LABELS = {"type": "object", "additionalProperties": _TEXT}


def _object(texts: str = "", **fields: Any) -> dict[str, Any]:
    return {"type": "object", "properties": dict.fromkeys(texts.split(), _TEXT) | fields}


@cache
def _shapes() -> dict[str, Shape]:
    kind, resource = _object("group version kind"), _object("group version resource")
    user = _object("username uid", groups=_TEXTS, extra={"type": "object", "additionalProperties": _TEXTS})
    request = _object("subResource requestSubResource name namespace operation", userInfo=user, options=_ANY)
    request["properties"] |= {"kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource}
    request["properties"]["dryRun"] = {"type": "boolean"}
    metadata = _object("name generateName namespace UID resourceVersion", labels=_LABELS, annotations=_LABELS)
    metadata["properties"] |= dict.fromkeys(("creationTimestamp", "deletionTimestamp"), _TEXT | {"format": "date-time"})
    metadata["properties"] |= dict.fromkeys(("generation", "deletionGracePeriodSeconds"), _ANY) | {"finalizers": _TEXTS}
    status = _object("phase", conditions={"type": "array", "items": _ANY})
    namespace = _object(metadata=metadata, spec=_object(finalizers=_TEXTS), status=status)
    return {"request": Shape(request, "request"), "namespaceObject": Shape(namespace, "namespaceObject")}


class _PolicyObjects(Objects):
    """Here a field that is called `namespace` needs no escape."""

    def field(self, holder: Type, name: str) -> Type | None:
        return super().field(holder, name) or super().field(holder, f"__{name}__")


def compiled(
    text: str,
    wanted: tuple[Type, ...] = (),
    *,
    variables: Mapping[str, Type] | None = None,
    has_params: bool = False,
    has_authorizer: bool = True,
) -> Checked:
    """Raises CompileError. It may give anything if nothing is `wanted`. `variables` are those that the policy has."""
    shapes = _shapes()
    objects = _PolicyObjects(*shapes.values())
    names = {"object": DYN, "oldObject": DYN} | {name: shape.type or DYN for name, shape in shapes.items()}
    if has_params:
        names["params"] = DYN
    if has_authorizer:
        names |= {"authorizer": Type("Authorizer"), "authorizer.requestResource": Type("ResourceCheck")}
    if variables is not None:
        names["variables"] = _VARIABLES
        objects.declare(_VARIABLES, variables)
    checked = check(text, names, objects)
    if wanted and checked.type not in wanted:
        hint = "; compare it with something" if checked.type == DYN and Type("bool") in wanted else ""
        raise CompileError(f"it must give {listed(map(str, wanted), 'or')}, not {checked.type}{hint}")
    return checked


def as_variable(expression_type: Type) -> Type:
    """The type that later expressions see. Only plain types, lists and maps keep theirs."""
    if expression_type.name in ("list", "map"):
        return Type(expression_type.name, tuple(map(as_variable, expression_type.parameters)))
    return expression_type if expression_type.name in _PLAIN_TYPES else DYN
