"""Which component each file of a payload came from. oc records that only in the names that it prefixes."""

from collections import Counter
from collections.abc import Mapping, Sequence

from payload_lint.model.grouping import grouped
from payload_lint.model.images import ImageReferences
from payload_lint.model.manifest import Manifest, run_level
from payload_lint.read.source import SourceFile

CVO = "cluster-version-operator"


def assign_owners(
    files: Sequence[SourceFile], manifests: Sequence[Manifest], images: ImageReferences | None, known: Mapping[str, str]
) -> None:
    """Set each file's component to the name of its image, or failing that to the component in its file name.

    The evidence, strongest first: oc's prefix; `known`, the owners of file names in the release index; the image of a
    Deployment in the same node; the owner of the namespace that most of the node is in; a node or image of like name.
    """
    tags = {tag.pull_spec: tag.name for tag in images.tags} if images else {}
    names = set(tags.values())
    nodes = grouped(files, _node)
    contents = grouped(manifests, lambda manifest: _node(manifest.file))
    owners: dict[tuple[str, str], str] = {}
    for node in nodes:
        deployments = [m for m in contents.get(node, []) if m.is_a("Deployment")]
        running = [tags.get(c["image"].text) for d in deployments for c in d.pod["containers"]]
        alike = [tag for tag in running if tag and (tag.endswith("operator") or node[1] in tag)]
        if node[0] == "50" and node[1] in names:
            owners[node] = node[1]
        elif owner := _commonest([tag for tag in alike if node[1] in tag] or alike or running):
            owners[node] = owner
    hosts = {
        m.namespace: owners[node] for node in reversed(owners) for m in contents.get(node, []) if m.is_a("Deployment")
    }
    namesakes = grouped(list(owners), lambda node: node[1])
    for node, members in nodes.items():
        name = node[1]
        by_name = [owners[other] for other in namesakes.get(name, [])]
        by_name += [
            tag for tag in (name, f"cluster-{name}", f"{name}-operator", f"cluster-{name}-operator") if tag in names
        ]
        by_namespace = _commonest([hosts.get(m.namespace) for m in contents.get(node, [])])
        guess = owners.get(node) or (by_namespace if by_namespace in by_name or not by_name else by_name[0]) or name
        for file in members:
            file.component = CVO if file.from_cvo else guess if guess == name else known.get(file.name, guess)


def _node(file: SourceFile) -> tuple[str, str]:
    return run_level(file.name) or ("", "")


def _commonest(names: Sequence[str | None]) -> str | None:
    return next((name for name, _ in Counter(filter(None, names)).most_common(1)), None)
