"""Loads each bundle into a Payload of its own, as OLM installs it apart from all else."""

from collections.abc import Sequence
from typing import NamedTuple

from payload_lint.config.cluster import ClusterFlags, from_flags
from payload_lint.config.file import Config
from payload_lint.errors import LintError
from payload_lint.loader.bundles.replaced import Replaced, counterpart, found_predecessors, named_predecessors
from payload_lint.loader.release_choice import ChosenRelease
from payload_lint.model.bundles.facts import name_of, names_its_generator, package_of
from payload_lint.model.bundles.unpacking import unpack
from payload_lint.model.component import ComponentFacts
from payload_lint.model.conditions.solver import Gates, Solver
from payload_lint.model.cvo import PreviousRelease
from payload_lint.model.index.entries import indexed_gates, indexed_manifests, select_entries
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.read.files.bundles import Bundle, parent_of
from payload_lint.read.files.decoding import decode_all
from payload_lint.read.files.source import SourceFile
from payload_lint.read.files.tree import Tree, join
from payload_lint.read.yaml.documents import NEWEST
from payload_lint.release.index import Index
from payload_lint.util.wording import counted

Starts = Sequence[PreviousRelease[Payload]]
_USUAL_SOURCE = "config/ and the Go types, usually by `make bundle`"
_WHOLE = ComponentFacts(is_whole=True, seems_whole=True)


class LoadedBundle(NamedTuple):
    """A bundle, and the objects that OLM makes of it. The bundles that it replaces are the payload's starts."""

    bundle: Bundle
    payload: Payload


class BundleLoader:
    """Bundles are judged on a default cluster of the release, whose own objects are known from the `index`."""

    def __init__(
        self, config: Config, tree: Tree, chosen: ChosenRelease, index: Index | None, notices: list[str]
    ) -> None:
        self._config = config
        self._tree = tree
        self._chosen = chosen
        self._notices = notices
        gates = indexed_gates(index) if index else Gates({})
        self._solver = Solver(chosen.release, gates, from_flags(ClusterFlags(), Solver(chosen.release, gates)))
        self._platform: list[Manifest] = []
        if index:
            kinds = chosen.release.names("bundles/platform_kinds")
            selection = select_entries(index, lambda _, entry: entry["id"][1] in kinds)
            self._platform = list(indexed_manifests(index, selection, {}))

    def load(self, bundles: Sequence[Bundle], searches: bool, is_previous_used: bool) -> list[LoadedBundle]:
        """With `searches`, a bundle for which --previous names nothing gets the predecessors that can be found.

        `is_previous_used` says that --previous has named a start for the CVO's files, and so need not name a bundle.
        """
        options = self._config.options
        named = [self._named(name, bundles, is_previous_used) for name in dict.fromkeys(options.previous_names)]
        loaded = []
        for number, bundle in enumerate(bundles):
            replaced = list(filter(None, (olds[number] for olds in named)))
            if not replaced and searches and not options.judges_no_update and name_of(bundle):
                replaced = found_predecessors(bundle, self._chosen, self._config, self._tree, self._notices)
            starts = [start for start in map(self._as_start, replaced) if start.payload.manifests]
            loaded.append(self._loaded(bundle, starts))
        return loaded

    def load_like(self, bundles: Sequence[Bundle], others: Sequence[LoadedBundle]) -> list[LoadedBundle]:
        """The other side of a comparison. Each bundle updates from what its counterpart among the `others` does."""
        starts = {other.bundle.files[0]: other.payload.cvo.starts for other in others}
        loaded = []
        for bundle in bundles:
            like = counterpart(bundle, [other.bundle for other in others])
            loaded.append(self._loaded(bundle, starts[like.files[0]] if like else []))
        return loaded

    def _named(self, name: str, bundles: Sequence[Bundle], is_previous_used: bool) -> list[Replaced | None]:
        """What one value of --previous names for each bundle."""
        try:
            olds = named_predecessors(name, bundles, self._config, self._tree)
        except LintError as error:
            raise LintError(f"--previous: {error}") from None
        if not any(olds) and not is_previous_used:
            raise LintError(f"--previous: {name} has no bundle of the operator that is linted")
        return olds

    def _as_start(self, old: Replaced) -> PreviousRelease[Payload]:
        payload = self._payload(old.bundle, [], [])
        broken = payload.broken_files
        if broken:
            what = f"{counted(len(broken), 'file')} of the bundle before did not load in full"
            self._notices.append(f"{what}, such as {broken[0].address}")
        elif not payload.manifests:
            self._notices.append(f"the bundle before, in {old.where}, has no ClusterServiceVersion")
        return PreviousRelease(payload, False, f"{name_of(old.bundle)} in {old.where}", None, old.source)

    def _loaded(self, bundle: Bundle, starts: Starts) -> LoadedBundle:
        return LoadedBundle(bundle, self._payload(bundle, self._platform, starts))

    def _payload(self, bundle: Bundle, platform: list[Manifest], starts: Starts) -> Payload:
        files = self._files(bundle)
        loaded = unpack(files, self._chosen.release)
        own = {manifest.identity for manifest in loaded.manifests}
        around = [entry for entry in platform if entry.identity not in own]
        return Payload(self._solver, files, loaded, around, False, starts=starts, component=_WHOLE)

    def _files(self, bundle: Bundle) -> list[SourceFile]:
        """Decoded, each with its package and with what it is generated from."""
        decoded = decode_all(bundle.other_files, NEWEST, self._config.decoded_files)
        has_sources = self._tree.is_directory(join(parent_of(bundle.directory), "config"))
        is_generated = has_sources or names_its_generator(bundle)
        package = package_of(bundle)
        placed = []
        for file in bundle._replace(other_files=decoded).files:
            source = self._config.source_of(file.path)
            if source is None and is_generated:
                source = _USUAL_SOURCE
            placed.append(file.replace(component=package, generated_from=source))
        return placed
