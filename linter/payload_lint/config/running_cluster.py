"""The cluster that a ClusterVersion describes, with the FeatureGate and the Infrastructure that go with it."""

from typing import NamedTuple

from payload_lint.config.cluster import (
    make_cluster,
    own_gates,
    requested_capabilities,
    requested_feature_set,
    stray_keys,
    typed,
)
from payload_lint.model.conditions.condition import CUSTOM, DEFAULT, Cluster, Names
from payload_lint.model.conditions.solver import Solver
from payload_lint.model.manifest.field import Field
from payload_lint.release.facts import Release, minor_of, release_of


class ClusterObjects(NamedTuple):
    """What says how a cluster is set up. `main` is its ClusterVersion, or its install config."""

    main: Field
    feature_gate: Field | None = None
    infrastructure: Field | None = None
    operators: tuple[Field, ...] = ()

    @property
    def complaints(self) -> list[Field]:
        """The conditions of the ClusterVersion that say why it does not get on."""
        return _conditions(self.main, {"ReleaseAccepted": "False", "Failing": "True", "Progressing": "True"})

    @property
    def unwell_operators(self) -> dict[str, list[Field]]:
        """By the name of each ClusterOperator that has some, the conditions that hold up the CVO."""
        bad = {"Available": "False", "Degraded": "True"}
        by_operator = {one["metadata"]["name"].text: _conditions(one, bad) for one in self.operators}
        return {name: conditions for name, conditions in by_operator.items() if conditions}

    @property
    def minor_version(self) -> str | None:
        return minor_of(self.version)

    @property
    def is_running(self) -> bool:
        return self.main["kind"].text == "ClusterVersion"

    @property
    def is_installed(self) -> bool:
        """Whether its install has finished, so that only updates are still to come."""
        return any(entry["state"].text == "Completed" for entry in self.main["status"]["history"])

    @property
    def version(self) -> str:
        """The version that it runs, or is on its way to."""
        return self.main["status"]["desired"]["version"].text


def _conditions(holder: Field, wanted: dict[str, str]) -> list[Field]:
    conditions = holder["status"]["conditions"]
    return [one for one in conditions if wanted.get(one["type"].text) == str(one["status"].value)]


def from_cluster_version(objects: ClusterObjects, solver: Solver) -> Cluster:
    """A status beats a spec, as far as it is about the release that is linted."""
    release, gate = solver.release, objects.feature_gate
    runs = release
    if objects.minor_version and objects.minor_version != release.version:
        runs = release_of(objects.minor_version)
    hosted = (
        objects.infrastructure is not None
        and objects.infrastructure["status"]["controlPlaneTopology"].text == "External"
    )
    profile = next(profile for profile in release.profiles if release.is_hosted(profile) == hosted)
    feature_set, forced = DEFAULT, {}
    if gate is not None:
        feature_set = requested_feature_set(gate["spec"]["featureSet"], release)
        custom = gate["spec"]["customNoUpgrade"]
        if feature_set == CUSTOM:
            forced = dict.fromkeys(custom["enabled"].texts, True) | dict.fromkeys(custom["disabled"].texts, False)
    gates = own_gates(profile, feature_set, solver)
    for row in gate["status"]["featureGates"] if gate is not None and runs is release else ():
        if row["version"].text == objects.version:
            gates = frozenset(entry["name"].text for entry in row["enabled"])
    return make_cluster(solver, profile, feature_set, gates, _capabilities(objects.main, runs, release), forced)


def ignored_settings(root: Field) -> list[str]:
    """Notices about the keys of a ClusterVersion that seem meant for us, and do nothing."""
    misplaced = [
        f"{root.source.file.path}: {root[key]} does nothing there; it belongs under spec"
        for key in ("overrides", "capabilities")
        if key in root
    ]
    return [*misplaced, *stray_keys(root, ["spec", "status"]), *stray_keys(root["spec"], ["overrides", "capabilities"])]


def _capabilities(root: Field, runs: Release, release: Release) -> Names:
    """Of the capabilities that the cluster's own release lacks, the spec says which an update turns on."""
    status = typed(root["status"]["capabilities"]["enabledCapabilities"], list)
    if status.value is None and "knownCapabilities" not in status.parent:
        return requested_capabilities(root["spec"]["capabilities"], release)
    new = frozenset(release.capabilities).difference(runs.capabilities)
    return frozenset(status.texts) | (new and new & requested_capabilities(root["spec"]["capabilities"], release))
