"""Compiles the expressions of a policy or a webhook, and runs them on a write."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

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


class Denial(NamedTuple):
    """An entry of a policy whose expression is false, or fails for want of the key `missing`."""

    entry: Field
    missing: str = ""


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
        """A Failure is the value if the expression reads a field that is surely absent. Any other is left unknown."""
        _, outcome = self._outcomes.get(at.path, (at, None))
        try:
            return evaluate(outcome, scope) if isinstance(outcome, Checked) else UNKNOWN
        except Failure as failure:
            return failure if failure.missing else UNKNOWN
        except Undecided:
            return UNKNOWN

    def surely_match(self, scope: Mapping[str, Any]) -> bool:
        return all(self._value(condition["expression"], scope) is True for condition in self._holder["matchConditions"])

    def denial(self, scope: Mapping[str, Any], fails_closed: bool) -> Denial | None:
        """A condition or a validation of a policy that surely refuses a write."""
        conditions = [(entry, self._value(entry["expression"], scope)) for entry in self._holder["matchConditions"]]
        if any(value is False or value is UNKNOWN for _, value in conditions):
            return None
        for entry, value in conditions:
            if isinstance(value, Failure):
                return Denial(entry, value.missing) if fails_closed else None
        variables = Partial({})
        scope = {**scope, "variables": variables}
        for variable in self._holder["variables"]:
            variables[variable["name"].text] = self._value(variable["expression"], scope)
        for entry in self._holder["validations"]:
            value = self._value(entry["expression"], scope)
            if value is False:
                return Denial(entry)
            if fails_closed and isinstance(value, Failure):
                return Denial(entry, value.missing)
        return None
