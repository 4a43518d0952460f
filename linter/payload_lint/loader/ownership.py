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
    tags = {tag.pull_spec: tag.name for tag in images.tags} if images else {}
    names = set(tags.values())
    nodes = grouped((file for file in files if file.loaded), _node)
    contents = grouped(manifests, lambda manifest: _node(manifest.file))
    owners = {node: owner for node in nodes if (owner := _evident_owner(node, contents.get(node, []), tags, names))}

    deployments = ((m, owner) for node, owner in owners.items() for m in contents.get(node, []) if m.is_a("Deployment"))
    hosts = {deployment.namespace: owner for deployment, owner in reversed(list(deployments)) if deployment.namespace}
    # Of images with the same stem, an operator's is the one that ships manifests.
    candidates = [(node[1], owner) for node, owner in owners.items()] + [(owner, owner) for owner in owners.values()]
    candidates += [(name, name) for name in sorted(names, key=lambda name: ("operator" not in name, name))]
    namesakes = grouped(candidates, lambda candidate: _stem(candidate[0]))
    components: dict[SourceFile, str] = {}
    facts = [
        (re.compile("|".join(map(translate, entry["names"]))), entry["component"])
        for entry in release.entries("ownership/shipped_by")
    ]
    for node, members in nodes.items():
        # An underscore may have cut the name short, as in 0000_10_openshift_service-ca_.
        stems = [_stem(name) for name in (node[1], *members[0].name.split("_")[3:-1][:1])]
        by_name = [owner for stem in stems for _, owner in namesakes.get(stem, [])]
        by_namespace = _commonest(hosts.get(manifest.namespace) for manifest in contents.get(node, []))
        guess = (by_namespace if by_namespace in by_name or not by_name else by_name[0]) or node[1]
        for file in members:
            stated = next((owner for pattern, owner in facts if pattern.match(file.name)), None)
            components[file] = CVO if file.from_cvo else stated or owners.get(node) or known.get(file.name, guess)
    return components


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
