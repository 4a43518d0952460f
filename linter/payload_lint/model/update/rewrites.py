"""Where a manifest never matches its own stored form, so that the CVO writes the object on every pass."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from payload_lint.model.manifest.field import Field
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.update.merge import content_of, merge_typed
from payload_lint.model.update.results import MergeResult, later_passes


class Difference(NamedTuple):
    """A field of the manifest that is `omitted` and gets a `value`, is `unstored`, or is `overwritten` by the merge."""

    how: Literal["omitted", "unstored", "overwritten"]
    at: Field
    value: Any = None


@once_per_payload
def rewritten(payload: Payload) -> dict[MergeResult, list[Difference]]:
    """The later passes in which the CVO writes, each with its reasons."""
    reasons = {later_pass: list(differences(later_pass)) for later_pass in later_passes(payload)}
    return {later_pass: of_pass for later_pass, of_pass in reasons.items() if of_pass}


def differences(later_pass: MergeResult) -> Iterator[Difference]:
    """The reasons for which the CVO sees a difference between a manifest and the object that it made of it."""
    manifest, stored = later_pass.new, later_pass.before
    if later_pass.plan is None:
        yield from _compare(manifest.at(), content_of(manifest.body), content_of(stored))
    elif later_pass.form.schema and not later_pass.form.crd:
        merged = merge_typed(stored, later_pass.form.compared(manifest.body), later_pass.plan)
        yield from _compare(manifest.at(), merged, stored)


def _compare(at: Field, sent: Any, stored: Any) -> Iterator[Difference]:
    if sent == stored:
        return
    if type(sent) is dict and type(stored) is dict:
        for key in sent | stored:
            if key not in sent:
                yield Difference("omitted", at[key], stored[key])
            elif key not in stored:
                yield Difference("unstored", at[key])
            else:
                yield from _compare(at[key], sent[key], stored[key])
    elif type(sent) is list and type(stored) is list and len(sent) == len(stored):
        for position, (one, other) in enumerate(zip(sent, stored, strict=True)):
            if one != other and one in sent[:position] and other not in stored[:position]:
                yield Difference("overwritten", at[position])
            else:
                yield from _compare(at[position], one, other)
    else:
        yield Difference("unstored", at)
