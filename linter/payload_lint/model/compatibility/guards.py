"""Takes the `has()` tests out of a rule that cannot make it refuse an object which it let pass without them.

Such a test is true of every object that fitted, or it guards a read that would have failed. CEL goes past a failure
only where the result does not depend on it, so a rule that passed with the failure passes with any value in its place.
"""

from collections.abc import Container

from payload_lint.cel.parser import MACROS
from payload_lint.model.compatibility.forms import TRUE, Form, called, negated, operands_of

_FALSE: Form = ("!", TRUE)
# These may leave all but their first part alone.
_LAZY = ("?:", "or", "orValue", *MACROS)


def without_guards(form: Form, kept: Container[Form], always_set: Container[str]) -> Form:
    """`always_set` has the names of the fields that no object lacks. Of the other tests, those in `kept` stay."""
    if form[0] == "has" and _is_always_set(form, always_set):
        return TRUE
    parts = [without_guards(part, kept, always_set) if isinstance(part, tuple) else part for part in form[1:]]
    if form[0] == "&&":
        return _conjunction(parts, kept)
    if form[0] == "||":
        return negated(_conjunction([negated(part) for part in parts], kept))
    if form[0] == "?:":
        return _choice(parts[0], parts[1], parts[2], kept)
    if form[0] in ("!", "==", "!="):
        return called(form[0], parts)
    return (form[0], *parts)


def _conjunction(parts: list[Form], kept: Container[Form]) -> Form:
    needed = [part for part in parts if part != TRUE and not any(_guards(part, other, kept) for other in parts)]
    return called("&&", needed) if needed else TRUE


def _choice(condition: Form, if_true: Form, if_false: Form, kept: Container[Form]) -> Form:
    to_true = _conjunction([test for test in operands_of(condition, "&&") if not _guards(test, if_true, kept)], kept)
    tests_to_false = operands_of(negated(to_true), "&&")
    to_false = _conjunction([test for test in tests_to_false if not _guards(test, if_false, kept)], kept)
    if to_false == _FALSE:
        return if_true
    if to_false == TRUE:
        return if_false
    return called("?:", [negated(to_false), if_true, if_false])


def _is_always_set(form: Form, always_set: Container[str]) -> bool:
    if form[0] == "name":
        return True
    return form[0] in ("has", "select") and form[2] in always_set and _is_always_set(form[1], always_set)


def _guards(test: Form, form: Form, kept: Container[Form]) -> bool:
    """Whether a test is a `has()` without which a form would fail."""
    return test[0] == "has" and test not in kept and _always_reads(form, ("select", *test[1:]))


def _always_reads(form: Form, field: Form) -> bool:
    if form == field:
        return True
    reads = [_always_reads(part, field) for part in form[1:] if isinstance(part, tuple)]
    if form[0] in ("&&", "||"):
        return all(reads)
    return any(reads[:1] if form[0] in _LAZY else reads)
