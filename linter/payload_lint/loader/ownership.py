"""Which component each file of a payload came from. oc records that only in the names that it prefixes."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import translate

from payload_lint.model.manifest.images import ImageReferences
from payload_lint.model.manifest.manifest import Manifest, run_level
from payload_lint.read.files.source import SourceFile
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped

CVO = "cluster-version-operator"
_FILLERS = {"cluster", "operator"}
NodeName = tuple[str, str]


def infer_owners(
    files: Sequence[SourceFile],
    manifests: Sequence[Manifest],
    images: ImageReferences | None,
    known: Mapping[str, str],
    release: Release,
) -> dict[SourceFile, str]:
    """Each file's component: the name of its image, or failing that the component in its file name.

    The best evidence is oc's prefix, or the image that a Deployment among the files runs. Other files go to an owner
    of like name, preferably the one whose namespace they use. `known`, the release index's owners by file name,
    overrules such a guess, and the release's facts overrule everything.
    """
    nodes = grouped((file for file in files if file.loaded), _node)
    clues = _Clues(nodes, manifests, images)
    stated = [
        (re.compile("|".join(map(translate, entry["names"]))), entry["component"])
        for entry in release.entries("ownership/shipped_by")
    ]
    components: dict[SourceFile, str] = {}
    for node, members in nodes.items():
        guess = clues.likely_owner(node, members[0])
        for file in members:
            stated_owner = next((owner for pattern, owner in stated if pattern.match(file.name)), None)
            if file.origin.is_cvos_own:
                components[file] = CVO
            else:
                components[file] = stated_owner or clues.evident_owners.get(node) or known.get(file.name, guess)
    return components


class _Clues:
    """The nodes whose owners are evident, and the names and namespaces by which those suggest the owners of others."""

    def __init__(
        self, nodes: Iterable[NodeName], manifests: Sequence[Manifest], images: ImageReferences | None
    ) -> None:
        tags = {tag.pull_spec: tag.name for tag in images.tags} if images else {}
        names = set(tags.values())
        self._contents = grouped(manifests, lambda manifest: _node(manifest.file))
        self.evident_owners: dict[NodeName, str] = {}
        self._owner_of_namespace: dict[str, str] = {}
        for node in nodes:
            contents = self._contents.get(node, [])
            owner = _evident_owner(node, contents, tags, names)
            if owner:
                self.evident_owners[node] = owner
                for manifest in contents:
                    if manifest.is_a("Deployment") and manifest.namespace:
                        self._owner_of_namespace.setdefault(manifest.namespace, owner)
        candidates = [(name, owner) for (_, name), owner in self.evident_owners.items()]
        candidates += [(owner, owner) for owner in self.evident_owners.values()]
        # Of images with the same stem, an operator's is the one that ships manifests.
        candidates += [(name, name) for name in sorted(names, key=lambda name: ("operator" not in name, name))]
        self._namesakes = grouped(candidates, lambda candidate: _stem(candidate[0]))

    def likely_owner(self, node: NodeName, first_file: SourceFile) -> str:
        _, name = node
        # An underscore may have cut the name short, as in 0000_10_openshift_service-ca_.
        names = [name, *first_file.name.split("_")[3:-1][:1]]
        by_name = [owner for one in names for _, owner in self._namesakes.get(_stem(one), [])]
        by_namespace = _commonest(self._owner_of_namespace.get(m.namespace) for m in self._contents.get(node, []))
        if by_name and by_namespace not in by_name:
            return by_name[0]
        return by_namespace or name


def _evident_owner(node: NodeName, manifests: list[Manifest], tags: dict[str, str], names: set[str]) -> str | None:
    level, name = node
    if level == "50" and name in names and names.isdisjoint((f"{name}-operator", f"cluster-{name}-operator")):
        return name
    running = [tags.get(c["image"].text) for m in manifests if m.is_a("Deployment") for c in m.pod["containers"]]
    likely = [tag for tag in running if tag and ("operator" in tag or name in tag)]
    return _commonest([tag for tag in likely if name in tag] or likely)


def _node(file: SourceFile) -> NodeName:
    """The run level and component of a file. One with a malformed name is a node of its own, with no level."""
    return run_level(file.name) or ("", file.name.lstrip("0123456789_-").partition(".")[0] or file.name)


def _stem(name: str) -> frozenset[str]:
    words = frozenset(name.split("-"))
    return words - _FILLERS or words


def _commonest(names: Iterable[str | None]) -> str | None:
    return next((name for name, _ in Counter(filter(None, names)).most_common(1)), None)
