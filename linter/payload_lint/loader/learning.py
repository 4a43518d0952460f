"""Learns about a release from the input: a ClusterVersion CRD, an index, and a repository's copy of openshift/api."""

import os
from collections.abc import Iterator, Sequence

from payload_lint.loader.payload_builder import PayloadBuilder
from payload_lint.model.conditions.condition import DEFAULT, NEVER
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.loading import outline
from payload_lint.model.manifest.manifest import CRD, Manifest, identify
from payload_lint.model.schema.walk import rules_of, schema_at
from payload_lint.read.files.git import repository_root
from payload_lint.read.files.inputs import Input
from payload_lint.read.files.source import SourceFile
from payload_lint.read.files.tree import Tree
from payload_lint.read.yaml.decoded_files import DecodedFiles
from payload_lint.release.facts import Release, learning, may_gain_names, version_numbers
from payload_lint.release.go_api import CAPABILITIES_FILE, GATES_FILE, capabilities_in, gates_in
from payload_lint.release.index import Index, indexed_capabilities, shipped_index
from payload_lint.release.learnt import Capability, Gate, Learnt, requirements_in

CLUSTER_VERSIONS = "clusterversions.config.openshift.io"
VENDORED_API = "vendor/github.com/openshift/api"
_CAPABILITY_ENUM = ("spec", "capabilities", "additionalEnabledCapabilities", 0)


def learn_release(
    release: Release, sides: Sequence[Input], index: Index | None, tree: Tree, memory: DecodedFiles, notices: list[str]
) -> Release:
    """The release with what the input says of it. `sides` are what is linted, and any payload that it is put into."""
    learnt = _from_crds(release, sides, memory)
    if index and _speaks_for(index, release):
        learnt = _with_more(learnt, indexed_capabilities(index))._replace(kubernetes=index.kubernetes)
    if sides[0].form == "component" and may_gain_names(release):
        capabilities, gates = _from_go_source(release, sides[0], tree, notices)
        learnt = _with_more(learnt, capabilities)._replace(gates=tuple(gates))
    return learning(release, learnt)


def learn_previous_release(release: Release, old: Input, later: Release, memory: DecodedFiles) -> Release:
    """A release that clusters update from. A capability that it shipped with, and that the `later` one has, existed."""
    learnt = _from_crds(release, [old], memory)
    if may_gain_names(release):
        files = PayloadBuilder(release, None, memory).decoded(old.files)
        named = {name for one in outline(files) for name in one.annotations.get(keys.CAPABILITY, "").split("+")}
        new = named.intersection(later.capabilities).difference(release.capabilities)
        learnt = _with_more(learnt, [Capability(name) for name in sorted(new)])
    return learning(release, learnt._replace(kubernetes=later.learnt.kubernetes))


def _speaks_for(index: Index, release: Release) -> bool:
    """An earlier release's index is still worth more than our data, if that may be older."""
    is_earlier = version_numbers(index.release) < version_numbers(release.version)
    return index.release == release.version or (is_earlier and may_gain_names(release))


def _with_more(learnt: Learnt, capabilities: Sequence[Capability]) -> Learnt:
    return learnt._replace(capabilities=(*learnt.capabilities, *capabilities))


def _from_crds(release: Release, sides: Sequence[Input], memory: DecodedFiles) -> Learnt:
    """A payload has all capabilities if it has the CRD for every feature set, and none of those files is broken."""
    builder = PayloadBuilder(release, None, memory)
    files = builder.decoded([file for side in sides for file in side.files if _may_hold_the_crd(file)])
    crds = [one for one in builder.manifests_in(files) if one.identity == identify(CRD, "", CLUSTER_VERSIONS)]
    enums = {}
    for crd in crds:
        names = _listed_capabilities(crd)
        if names and crd.condition != NEVER:
            enums[crd] = names
    requirements = requirements_in("\n".join(rule for crd in enums for rule in rules_of(crd.schema("v1") or {})))
    capabilities = []
    for name in sorted(set().union(*enums.values())):
        capability = _capability(name, [crd for crd in enums if name in enums[crd]], release)
        capabilities.append(capability._replace(requires=requirements.get(name, ())))

    is_whole = sides[0].form != "component" and not any(file.decoded.problems for file in files)
    covered = {name for crd in enums for name in _feature_sets(crd, release)}
    return Learnt(tuple(capabilities), has_all_capabilities=is_whole and covered >= set(release.feature_sets))


def _may_hold_the_crd(file: SourceFile) -> bool:
    return not file.origin.is_operand and CLUSTER_VERSIONS.encode() in file.data


def _listed_capabilities(crd: Manifest) -> set[str]:
    enum = schema_at(crd.schema("v1") or {}, _CAPABILITY_ENUM).get("enum")
    if type(enum) is not list:
        return set()
    return {name for name in enum if type(name) is str}


def _feature_sets(crd: Manifest, release: Release) -> list[str]:
    wanted = crd.condition.feature_sets
    return [name for name in release.feature_sets if wanted is None or name in wanted]


def _capability(name: str, crds: list[Manifest], release: Release) -> Capability:
    """A capability exists where one of the variants of the CRD that list it is applied."""
    ungated = [crd for crd in crds if not crd.condition.gates_on]
    if not ungated:
        return Capability(name, gates=tuple(sorted({gate for crd in crds for gate in crd.condition.gates_on})))
    feature_sets = {feature_set for crd in ungated for feature_set in _feature_sets(crd, release)}
    if DEFAULT in feature_sets:
        return Capability(name)
    return Capability(name, feature_sets=tuple(sorted(feature_sets)))


def _from_go_source(
    release: Release, inputs: Input, tree: Tree, notices: list[str]
) -> tuple[list[Capability], list[Gate]]:
    """A vendored copy can lag. So what it says of the capabilities that we know, or of removed gates, is left out."""
    capabilities, gates = [], []
    for directory in _api_directories(inputs):
        capabilities += capabilities_in(_go_source(os.path.join(directory, CAPABILITIES_FILE), tree, notices))
        gates += gates_in(_go_source(os.path.join(directory, GATES_FILE), tree, notices), release.known_feature_sets)
    known = set(release.capabilities)
    for position, capability in enumerate(capabilities):
        if capability.name in known:
            new_requirements = tuple(name for name in capability.requires if name not in known)
            capabilities[position] = capability._replace(requires=new_requirements)
    if gates:
        old_gates = _gates_in_shipped_indexes(release)
        gates = [gate for gate in gates if gate.name not in old_gates]
    return capabilities, gates


def _api_directories(inputs: Input) -> Iterator[str]:
    """Where openshift/api may be: vendored by a module around the manifests, or the repository itself."""
    top = repository_root(inputs.root) or os.getcwd()
    modules = {top}
    for file in inputs.files:
        directory = os.path.dirname(os.path.abspath(file.path))
        while directory not in modules and directory.startswith(top + os.sep):
            modules.add(directory)
            directory = os.path.dirname(directory)
    yield os.path.relpath(top)
    for module in sorted(modules):
        yield os.path.relpath(os.path.join(module, VENDORED_API))


def _go_source(path: str, tree: Tree, notices: list[str]) -> str:
    if not tree.is_file(path):
        return ""
    file = tree.read(path)
    if file.problem:
        notices.append(f"{path}: {file.problem.message}; the names that it declares may be taken for unknown")
    return file.data.decode(errors="replace")


def _gates_in_shipped_indexes(release: Release) -> set[str]:
    """The gates of the newest two releases that we know. If the index in use lacks one, it has been removed."""
    newest = Release(release.name)
    indexes = [shipped_index(one.name) for one in (newest, newest.previous) if one]
    return {gate for index in indexes if index for gate in index.gates["known"]}
