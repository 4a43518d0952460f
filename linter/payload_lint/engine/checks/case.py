"""Judges a payload by one case of a check: one requirement, and what to say where it is not met."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from payload_lint.cel.checker import Checked
from payload_lint.cel.evaluator import evaluate
from payload_lint.cel.values import Failure, Undecided, type_name
from payload_lint.engine.checks.expressions import Text, requirement
from payload_lint.engine.checks.scope import PARTS, Scope, Subject, WrittenScope
from payload_lint.model.finding import Finding, Fix, SetValue
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.manifest import WORKLOADS, Manifest
from payload_lint.model.needs.references import fields_at, steps_of
from payload_lint.model.payload import Payload

TEXTS = ("message", "effect", "remedy", "fingerprint")
_ABOUT_THE_VALUE = {"self", "text", "meant"}


class _Verdict(NamedTuple):
    """`failure` says why the requirement has no value, if that is how it is not met."""

    is_met: bool
    failure: str = ""


class Case:
    """`data` has the case's own keys, and those of its check.

    A requirement that cannot be evaluated is not met, as in an admission policy. A built-in one is held against every
    form of a valid object, so it fails only on an object that invalid-field reports, and then it says nothing.
    """

    def __init__(self, data: dict[str, Any], is_built_in: bool) -> None:
        self.data = data
        self.each: str = data.get("each", "object")
        self.kinds: list[str] = data.get("kinds", [] if self.each == "object" else list(WORKLOADS))
        self.origins: list[str] = data.get("origins", ["payload", "operand", "bundle"])
        self._facts: dict[str, str] = data.get("facts", {})
        self._near: list[str] = data.get("near", [])
        self._is_built_in = is_built_in

    @cached_property
    def requirement(self) -> Checked:
        """Raises CompileError."""
        return requirement(self.data["require"], self._facts)

    def text(self, key: str) -> Text:
        """One of TEXTS. Raises CompileError."""
        return Text(self.data.get(key, ""), self._facts)

    def findings(self, payload: Payload) -> Iterator[Finding]:
        by_word: dict[str, _Verdict] = {}  # roles repeat a few words thousands of times
        is_about_the_value = self.requirement.names <= _ABOUT_THE_VALUE
        for subject in self._subjects(payload):
            word = subject.at.known_text
            if word and is_about_the_value:
                if word not in by_word:
                    by_word[word] = self._judge(subject, payload)
                verdict = by_word[word]
            else:
                verdict = self._judge(subject, payload)
            if not verdict.is_met:
                yield self._finding(subject, verdict.failure, payload)

    def _subjects(self, payload: Payload) -> Iterator[Subject]:
        for manifest in payload.of_kind(*self.kinds) if self.kinds else payload.live:
            if manifest.origin.name not in self.origins:
                continue
            for holder in self._holders(manifest):
                if "fields" not in self.data:
                    yield Subject(manifest, holder)
                for path in self.data.get("fields", ()):
                    yield from (Subject(manifest, at) for at in fields_at(holder, path) if at.value is not None)

    def _holders(self, manifest: Manifest) -> list[Field]:
        if self.each == "container":
            return manifest.containers
        return [manifest.pod if self.each == "pod" else manifest.at()]

    def _judge(self, subject: Subject, payload: Payload) -> _Verdict:
        scope = Scope(self.requirement.names, subject, payload, self._facts, self._near)
        try:
            value = evaluate(self.requirement, scope)
        except Failure as failure:
            return _Verdict(self._is_built_in, str(failure))
        except Undecided:
            if not self._is_built_in and not subject.manifest.origin.is_operand:
                payload.solver.given_up.add(f'the check "{self.data["name"]}", which could not be evaluated in full')
            return _Verdict(True)
        if type(value) is not bool:
            return _Verdict(self._is_built_in, f"it gives a {type_name(value)}, not true or false")
        return _Verdict(value)

    def _finding(self, subject: Subject, failure: str, payload: Payload) -> Finding:
        texts = {key: self.text(key) for key in TEXTS}
        names = set[str]().union(*(text.names for text in texts.values()))
        scope = WrittenScope(names, subject, payload, self._facts, self._near)
        message, effect, remedy, fingerprint = (text.filled_in(scope) for text in texts.values())
        at = self._place(subject)
        labels = []
        if "title" not in texts["message"].names:
            labels.append(f"in {subject.manifest}")
        if failure:
            labels.append(f"the check fails here: {failure}")
        fix = None
        if "fix" in self.data:
            fix = Fix([SetValue(at, self.data["fix"]["value"])], self.data["fix"].get("risk", ""))
        return Finding(
            at,
            message,
            label="; ".join(labels),
            severity=self.data.get("level"),
            effect=effect,
            remedy=remedy,
            fix=fix,
            fingerprint=fingerprint,
            code=self.data.get("code", ""),
            cause=effect if self.data.get("merge") else "",
        )

    def _place(self, subject: Subject) -> Field:
        if "at" not in self.data:
            return subject.at if subject.at.path else subject.manifest.title
        first, *rest = steps_of(self.data["at"])
        if first in PARTS:
            return subject.part(first).at(*rest)
        return subject.at.at(first, *rest)
