"""Compiles the expressions of a policy or a webhook, and runs them on a write."""

from collections.abc import Iterator, Mapping
from typing import Any

from payload_lint.cel.checker import Checked
from payload_lint.cel.evaluator import evaluate
from payload_lint.cel.policies import as_variable, compiled
from payload_lint.cel.tree import CompileError
from payload_lint.cel.types import BOOL, DYN, NULL, STRING, Type
from payload_lint.cel.values import UNKNOWN, Failure, Partial, Undecided
from payload_lint.model.admission.expressions import new_libraries, refused, too_new
from payload_lint.model.admission.faults import CelFault
from payload_lint.model.manifest.field import Field
from payload_lint.read.templates.unknowns import holds_unknown
from payload_lint.release.facts import Release


class Expressions:
    """The CEL expressions of a policy's spec, or of one webhook."""

    def __init__(self, holder: Field) -> None:
        self._holder = holder
        self._outcomes: dict[tuple[str | int, ...], tuple[Field, Checked | CompileError]] = {}
        has_params = bool(holder["paramKind"])
        self._has_unknown_variables = holds_unknown(holder["variables"].value)
        for condition in holder["matchConditions"]:
            self._compile(condition["expression"], (BOOL,), has_params=has_params)
        variables: dict[str, Type] = {}
        known = {"variables": variables, "has_params": has_params}
        for variable in holder["variables"]:
            checked = self._compile(variable["expression"], (), **known)
            variables[variable["name"].text] = as_variable(checked.type) if checked else DYN
        for validation in holder["validations"]:
            self._compile(validation["expression"], (BOOL,), **known)
            self._compile(validation["messageExpression"], (STRING,), has_authorizer=False, **known)
        for annotation in holder["auditAnnotations"]:
            self._compile(annotation["valueExpression"], (STRING, NULL), **known)

    def _compile(self, at: Field, wanted: tuple[Type, ...], **known: Any) -> Checked | None:
        if not at.known_text.strip():
            return None
        try:
            checked = compiled(at.text, wanted, **known)
        except CompileError as error:
            if self._has_unknown_variables and "variables" in at.text:
                return None
            self._outcomes[at.path] = at, error
            return None
        self._outcomes[at.path] = at, checked
        return checked

    def faults(self, release: Release) -> Iterator[CelFault]:
        for at, outcome in self._outcomes.values():
            if isinstance(outcome, CompileError):
                yield refused(outcome, at)
            else:
                yield from too_new(new_libraries(outcome, release), at, release)

    def _value(self, at: Field, scope: Mapping[str, Any]) -> Any:
        """An error counts as unknown: the server may have filled in the very field that we find absent."""
        _, outcome = self._outcomes.get(at.path, (at, None))
        try:
            return evaluate(outcome, scope) if isinstance(outcome, Checked) else UNKNOWN
        except (Failure, Undecided):
            return UNKNOWN

    def surely_match(self, scope: Mapping[str, Any]) -> bool:
        return all(self._value(condition["expression"], scope) is True for condition in self._holder["matchConditions"])

    def denial(self, scope: Mapping[str, Any]) -> Field | None:
        """A validation that surely refuses a write."""
        variables = Partial()
        scope = {**scope, "variables": variables}
        for variable in self._holder["variables"]:
            variables[variable["name"].text] = self._value(variable["expression"], scope)
        validations = self._holder["validations"]
        return next((one for one in validations if self._value(one["expression"], scope) is False), None)


def as_scope(request: dict[str, Any], **objects: dict[str, Any] | None) -> dict[str, Any]:
    """The variables of a write. The server and the CVO add to an object's metadata, and a request has more to it."""
    scope: dict[str, Any] = {"request": Partial(request | {"userInfo": Partial(request["userInfo"])})}
    for name, body in objects.items():
        scope[name] = None
        if body is not None:
            metadata = body.get("metadata")
            scope[name] = body | {"metadata": Partial(metadata if type(metadata) is dict else {}), "status": UNKNOWN}
    return scope
