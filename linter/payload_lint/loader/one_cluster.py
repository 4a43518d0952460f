"""Reads the files behind --cluster, --install-config and --overrides."""

import os
from collections.abc import Iterable, Iterator

from payload_lint.config.install_config import from_install_config
from payload_lint.config.running_cluster import ClusterObjects, from_cluster_version, ignored_settings
from payload_lint.errors import LintError
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.index.entries import indexed_gates
from payload_lint.model.manifest.field import Document, Field, first_document
from payload_lint.read.files.globs import expand_glob
from payload_lint.read.files.settings import read_settings
from payload_lint.read.files.source import EXTENSIONS, SourceFile
from payload_lint.read.files.tree import Tree
from payload_lint.release.index import Index

# A must-gather has a directory for each image. It keeps a resource in one list, or in a file for each object.
_GATHERED = [f"{depth}cluster-scoped-resources/config.openshift.io" for depth in ("", "*/", "*/*/")]
_RESOURCES = ("clusterversions", "featuregates", "infrastructures")


def read_cluster(path: str, tree: Tree, notices: list[str]) -> ClusterObjects:
    """What an install config, a ClusterVersion's file, or a directory such as a must-gather says of a cluster."""
    if tree.is_directory(path):
        objects = _objects(read_settings(one, tree, several=True) for one in _in_directory(path, tree))
    else:
        objects = _objects([read_settings(path, tree, several=True)])
    versions = _named(objects, "ClusterVersion")
    if not versions:
        if not (configs := [one for one in objects if "kind" not in one]):
            raise LintError(f"--cluster: {path} holds no ClusterVersion and no install config")
        return ClusterObjects(configs[0])
    if len({version["spec"]["clusterID"].text for version in versions}) > 1:
        raise LintError(f"--cluster: {path} holds the ClusterVersions of several clusters; name one file")
    gates = _named(objects, "FeatureGate") or _gate_beside(path, tree, notices)
    if not gates:
        notices.append(f"--cluster: no FeatureGate goes with {path}, so the default feature set is assumed")
    notices += ignored_settings(versions[0])
    return ClusterObjects(versions[0], *(next(iter(some), None) for some in (gates, _named(objects, "Infrastructure"))))


def read_install_config(path: str, tree: Tree) -> ClusterObjects:
    root = first_document(read_settings(path, tree)).at()
    if root["kind"].text == "ClusterVersion":
        raise LintError(f"{path}: not an install config; --cluster takes a ClusterVersion")
    return ClusterObjects(root)


def cluster_version_in(file: SourceFile) -> Field | None:
    return next(iter(_named(_objects([file]), "ClusterVersion")), None)


def narrowed(solver: Solver, objects: ClusterObjects, index: Index | None, notices: list[str]) -> Solver:
    """A solver for one cluster. An extract made with --included has no gate table, so the index's is used."""
    informed = solver if solver.gates.known or not index else Solver(solver.release, indexed_gates(index))
    if objects.is_running:
        return Solver(solver.release, informed.gates, from_cluster_version(objects, informed))
    return Solver(solver.release, informed.gates, from_install_config(objects.main, informed, notices))


def _in_directory(directory: str, tree: Tree) -> list[str]:
    homes = [home for pattern in _GATHERED for home in expand_glob(tree, directory, pattern)]
    patterns = [pattern for name in _RESOURCES for pattern in (f"{name}.yaml", f"{name}/*.yaml")]
    gathered = [path for home in homes for pattern in patterns for path in expand_glob(tree, home, pattern)]
    signs = (b"ClusterVersion", b"FeatureGate", b"Infrastructure", b"baseDomain")
    return gathered or [file.path for file in _mentioning(directory, tree, signs)]


def _gate_beside(path: str, tree: Tree, notices: list[str]) -> list[Field]:
    if tree.is_directory(path):
        return []
    files = _mentioning(os.path.dirname(path), tree, [b"FeatureGate"])
    gates = _named(_objects(file.replace(decoded=file.decode(file.data)) for file in files), "FeatureGate")
    if len(gates) > 1:
        raise LintError(f"--cluster: several FeatureGates lie beside {path}; put the right one into that file")
    notices += [f"--cluster: the feature set is from {gate.source.file.path}" for gate in gates]
    return gates


def _mentioning(directory: str, tree: Tree, signs: Iterable[bytes]) -> Iterator[SourceFile]:
    files = (tree.read(path) for path in tree.files(directory) if path.endswith(EXTENSIONS))
    return (file for file in files if any(sign in file.data for sign in signs))


def _objects(files: Iterable[SourceFile]) -> list[Field]:
    roots = (Document(file, one.chunk, one.value).at() for file in files for one in file.decoded.documents)
    return [item for root in roots for item in (root["items"] if root["kind"].text.endswith("List") else [root])]


def _named(objects: list[Field], kind: str) -> list[Field]:
    return [one for one in objects if one["kind"].text == kind]
