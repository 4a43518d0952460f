"""Picks the source of what clusters update from: the caller, the user, or a search."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.previous import named_previous_releases
from payload_lint.loader.previous_discovery import discover_previous_releases
from payload_lint.loader.release_choice import ChosenRelease
from payload_lint.loader.sides import is_bundles_directory
from payload_lint.model.cvo import PreviousRelease
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import UNKNOWN_COMPONENT
from payload_lint.model.payload import Payload
from payload_lint.read.files.inputs import Input, as_shipped, form_of
from payload_lint.read.files.tree import Tree


class StartFinder(NamedTuple):
    """Starts that are `given` replace those of the settings. With neither, a component's are found if it `searches`."""

    config: Config
    tree: Tree
    chosen: ChosenRelease
    given: Sequence[PreviousRelease[Payload]] | None
    searches: bool

    def starts(self, inputs: Input, listed_as: str, notices: list[str]) -> Sequence[PreviousRelease[Payload]]:
        options = self.config.options
        if self.given is not None:
            return self.given
        if inputs.has_only_bundles:
            return []
        names = [name for name in options.previous_names if not self._is_for_bundles(name, inputs)]
        if names or options.judges_no_update:
            return named_previous_releases(names, self.tree, inputs, self.chosen, self.config, notices)
        if self.searches and inputs.form == "component":
            return discover_previous_releases(inputs, listed_as, self.chosen, self.config)
        return []

    def _is_for_bundles(self, name: str, inputs: Input) -> bool:
        """Whether what --previous names is only for the bundles. Operands are compared with nothing but a payload."""
        if is_bundles_directory(self.tree, name):
            if not inputs.bundles:
                raise LintError(f"--previous: {name} is an OLM bundle, and what is linted is not")
            return True
        has_only_operands = all(file.origin.is_operand for file in inputs.files)
        return bool(inputs.bundles) and has_only_operands and form_of(self.tree, name) == "component"

    def released_objects(self, inputs: Input) -> Iterator[set[Identity]]:
        """A component's objects in each start, the latest first. They can be had before its name is known."""
        unnamed = inputs._replace(files=as_shipped(inputs.files, UNKNOWN_COMPONENT))
        for start in reversed(self.starts(unnamed, UNKNOWN_COMPONENT, [])):
            if start.payload.manifests and not start.payload.is_full_payload:
                yield {manifest.identity for manifest in start.payload.manifests}
