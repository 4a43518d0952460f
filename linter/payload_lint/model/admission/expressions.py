"""What all CEL expressions of a payload are checked for, whatever they stand in."""

from collections.abc import Iterator

from payload_lint.cel.checker import Checked
from payload_lint.cel.functions import LIBRARIES
from payload_lint.cel.tree import CompileError
from payload_lint.model.admission.faults import CelFault, FaultKind
from payload_lint.model.manifest.field import Field
from payload_lint.release.facts import Release, version_numbers


def refused(error: CompileError, at: Field) -> CelFault:
    kind: FaultKind = "unknown-function" if error.is_unknown_function else "expression"
    return CelFault(kind, at, f"does not compile: {error}", offset=error.offset)


def new_libraries(checked: Checked, release: Release) -> list[tuple[str, int]]:
    """The libraries that an expression uses and the release does not yet offer, each with where it is first used."""
    offered = version_numbers(release.kubernetes)[1] - 1
    backported = release.names("backported_cel_libraries")
    return [
        (name, offset)
        for name, offset in checked.libraries.items()
        if LIBRARIES[name] > offered and name not in backported
    ]


def too_new(libraries: list[tuple[str, int]], at: Field, release: Release) -> Iterator[CelFault]:
    for name, offset in libraries:
        message = f'uses "{name}", which Kubernetes takes in a new expression only from 1.{LIBRARIES[name] + 1}'
        remedy = f"do without it, unless OpenShift has backported it to {release}"
        if name == "reserved words as fields":
            remedy = "write the field's name between double underscores"
        yield CelFault("new-library", at, message, offset=offset, remedy=remedy, subject=name)
