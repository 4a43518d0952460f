"""Reads the files behind --cluster, --install-config and --overrides."""

import os
from collections.abc import Iterable, Iterator

from payload_lint.config.install_config import from_install_config
from payload_lint.config.running_cluster import ClusterObjects, from_cluster_version, ignored_settings
from payload_lint.errors import LintError
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.index.entries import indexed_gates, indexed_manifests, select_entries
from payload_lint.model.manifest.field import Document, Field, first_document
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.source import EXTENSIONS, SourceFile
from payload_lint.read.files.tree import Tree
from payload_lint.release.facts import nearest_release, version_numbers
from payload_lint.release.index import Index, shipped_index

# A must-gather has a directory for each image. It keeps a resource in one list, or in a file for each object.
_GATHERED = [f"{depth}cluster-scoped-resources/config.openshift.io" for depth in ("", "*/", "*/*/")]
_RESOURCES = ("clusterversions", "featuregates", "infrastructures", "clusteroperators")


def read_cluster(path: str, tree: Tree, notices: list[str]) -> ClusterObjects:
    """What an install config, a ClusterVersion's file, or a directory such as a must-gather says of a cluster."""
    if tree.is_directory(path):
        objects = _objects(read_settings(one, tree, several=True) for one in _in_directory(path, tree))
    else:
        objects = _objects([read_settings(path, tree, several=True)])
    versions = _named(objects, "ClusterVersion")
    if not versions:
        config = _one_of([one for one in objects if "kind" not in one], "install config", notices)
        if config is None:
            raise LintError(f"--cluster: {path} holds no ClusterVersion and no install config")
        return ClusterObjects(config)
    if len({version["spec"]["clusterID"].text for version in versions}) > 1:
        raise LintError(f"--cluster: {path} holds the ClusterVersions of several clusters; name one file")
    main = _one_of(versions, "ClusterVersion", notices) or versions[0]
    gate, infrastructure = (
        _one_of(_named(objects, kind) or _beside(path, kind, tree, notices), kind, notices)
        for kind in ("FeatureGate", "Infrastructure")
    )
    if gate is None:
        notices.append(f"--cluster: no FeatureGate goes with {path}, so the default feature set is assumed")
    notices += ignored_settings(main)
    return ClusterObjects(main, gate, infrastructure, tuple(_named(objects, "ClusterOperator")))


def _one_of(candidates: list[Field], noun: str, notices: list[str]) -> Field | None:
    """The first. A must-gather may hold an object twice, with other metadata."""
    contents = [{key: at.value for key, at in one.items() if key != "metadata"} for one in candidates]
    if any(content != contents[0] for content in contents):
        notices.append(
            f"--cluster: there are several {noun}s that differ, and {candidates[0].source.file.path} is used"
        )
    return candidates[0] if candidates else None


def read_install_config(path: str, tree: Tree) -> ClusterObjects:
    root = first_document(read_settings(path, tree)).at()
    if root["kind"].text == "ClusterVersion":
        raise LintError(f"{path}: not an install config; --cluster takes a ClusterVersion")
    return ClusterObjects(root)


def cluster_version_in(file: SourceFile) -> Field | None:
    return next(iter(_named(_objects([file]), "ClusterVersion")), None)


def narrowed(
    solver: Solver, objects: ClusterObjects, index: Index | None, manifests: Iterable[Manifest], notices: list[str]
) -> Solver:
    """A solver for one cluster. An extract made with --included has no gate table, so the index's is used."""
    informed, release = solver, solver.release
    if index and not solver.gates.known:
        informed = Solver(release, indexed_gates(index))
    if not objects.is_running:
        return Solver(release, informed.gates, from_install_config(objects.main, informed, notices))
    cluster, runs = from_cluster_version(objects, informed), objects.minor_version
    if runs and runs != release.version:
        is_ahead = version_numbers(runs) > version_numbers(release.version)
        advice = "give the files of that release" if is_ahead else "it is judged as it will be after the update"
        mismatch = f"the cluster is at {objects.version}, and the files are of {release.version}"
        notices.append(f"--cluster: {mismatch}; {advice}")
        if not is_ahead:
            cluster = _with_implicit_capabilities(cluster, runs, manifests, informed)
    return Solver(release, informed.gates, cluster)


def _with_implicit_capabilities(cluster: Cluster, runs: str, manifests: Iterable[Manifest], solver: Solver) -> Cluster:
    """An update turns on each capability that an object which the cluster already has now names."""
    index = shipped_index(nearest_release(runs))
    olds = indexed_manifests(index, select_entries(index, lambda *_: True), {}) if index else ()
    present = {old.identity for old in olds if old.condition.holds(cluster)}
    wanted = set(cluster.capabilities)
    for manifest in manifests:
        if manifest.identity in present and manifest.condition.without_capabilities.holds(cluster):
            wanted |= manifest.condition.capabilities
    capabilities = solver.least_capabilities(cluster.profile, cluster.gates, frozenset(wanted))
    return cluster._replace(capabilities=capabilities)


def _in_directory(directory: str, tree: Tree) -> list[str]:
    homes = [home for pattern in _GATHERED for home in expand_glob(tree, directory, pattern)]
    patterns = [pattern for name in _RESOURCES for pattern in (f"{name}.yaml", f"{name}/*.yaml")]
    gathered = [path for home in homes for pattern in patterns for path in expand_glob(tree, home, pattern)]
    signs = (b"ClusterVersion", b"FeatureGate", b"Infrastructure", b"ClusterOperator", b"baseDomain")
    return gathered or [file.path for file in _mentioning(directory, tree, signs)]


def _beside(path: str, kind: str, tree: Tree, notices: list[str]) -> list[Field]:
    if tree.is_directory(path):
        return []
    files = _mentioning(os.path.dirname(path), tree, [kind.encode()])
    matches = _named(_objects(file.replace(decoded=file.decode(file.data)) for file in files), kind)
    if len(matches) > 1:
        raise LintError(f"--cluster: several {kind}s lie beside {path}; put the right one into that file")
    taken = "the feature set" if kind == "FeatureGate" else "the topology"
    notices += [f"--cluster: {taken} is from {one.source.file.path}" for one in matches]
    return matches


def _mentioning(directory: str, tree: Tree, signs: Iterable[bytes]) -> Iterator[SourceFile]:
    files = (tree.read(path) for path in tree.files(directory) if path.endswith(EXTENSIONS))
    return (file for file in files if any(sign in file.data for sign in signs))


def _objects(files: Iterable[SourceFile]) -> list[Field]:
    roots = (Document(file, one.chunk, one.value).at() for file in files for one in file.decoded.documents)
    return [item for root in roots for item in (root["items"] if root["kind"].text.endswith("List") else [root])]


def _named(objects: list[Field], kind: str) -> list[Field]:
    return [one for one in objects if one["kind"].text == kind]
