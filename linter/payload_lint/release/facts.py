"""One release's facts, by name. Code asks for a fact and never tests a release number."""

import os
import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

from payload_lint.errors import LintError
from payload_lint.read.yaml.decode import decode
from payload_lint.release.learnt import NOTHING_LEARNT, Learnt, capability_entries, implication_entries

DATA = os.path.join(os.path.dirname(__file__), "data")

Behaviour = Literal[
    "aggregated-rules-kept",
    "architecture-must-be-multi",
    "bootstrap-required-annotation",
    "capability-annotation",
    "catalog-follows-namespace",
    "comments-separate",
    "crd-ratcheting",
    "crd-rules",
    "feature-set-annotation",
    "gate-expressions",
    "gate-means-tech-preview",
    "injected-ca-bundle-kept",
    "global-catalogs-can-be-excluded",
    "inject-tls-annotation",
    "major-version-annotation",
    "name-required",
    "null-annotation-is-empty",
    "overrides-block-patch-updates",
    "overrides-may-ignore-group",
    "overrides-unique",
    "pod-security-admission",
    "required-scc-annotation",
    "template-error-skips-file",
    "template-has-images",
    "unique-in-file",
    "version-always-replaced",
]


@cache
def _topic(name: str) -> dict[str, Any]:
    """The sections of one YAML file in DATA."""
    documents, problems = decode(Path(DATA, f"{name}.yaml").read_bytes())
    if problems:
        raise LintError(f"{DATA}/{name}.yaml:{problems[0].line}: {problems[0].message}")
    sections: dict[str, Any] = documents[0].value
    return sections


def known_releases() -> list[str]:
    """Every release that there are facts for, oldest first."""
    return list(_topic("releases")["releases"])


def is_section(section: str) -> bool:
    """Whether `Release.names` can be asked for a section."""
    topic, _, name = section.rpartition("/")
    if topic and f"{topic}.yaml" not in os.listdir(DATA):
        return False
    entries = _topic(topic or "releases").get(name)
    return isinstance(entries, list) and all("names" in entry for entry in entries)


def minor_of(version: str) -> str | None:
    """`4.20` from `4.20`, `v4.20.3` or `4.20.0-rc.1`."""
    match = re.fullmatch(r"v?([0-9]{1,4})\.([0-9]{1,4})(?:\.[0-9x]+(?:[-+][\w.+-]*)?)?", version)
    return f"{int(match[1])}.{int(match[2])}" if match else None


def nearest_release(version: str) -> str:
    """The known release to lint a version as: itself, else the next one after it, else the newest."""
    if (minor := minor_of(version)) is None:
        raise LintError(f'"{version}" is not a release; write it like {known_releases()[-2]}')
    return next(
        (name for name in known_releases() if version_numbers(name) >= version_numbers(minor)), known_releases()[-1]
    )


@cache
def version_numbers(name: str) -> tuple[int, ...]:
    return tuple(map(int, name.split(".")))


def release_before(version: str) -> str | None:
    """The minor release that updates to this one. For the first release of an unknown major version, we cannot tell."""
    known = known_releases()
    if version in known[1:]:
        return known[known.index(version) - 1]
    major, minor = version_numbers(version)
    return f"{major}.{minor - 1}" if minor else None


class Release:
    """The facts about a release. They are those of the known release `name`, which stands in for any other `version`.

    It is `outdated` if the version is, or may be, a later one. The input adds what is `learnt` from it, and the
    config adds the names that it has `declared`, by section.
    """

    def __init__(
        self,
        name: str,
        declared: dict[str, list[str]] | None = None,
        major: int | None = None,
        outdated: bool = False,
        version: str = "",
        learnt: Learnt = NOTHING_LEARNT,
    ) -> None:
        self.name = name
        self.version = version or name
        self.outdated = outdated or is_past_data(self)
        self.major = major or version_numbers(self.version)[0]
        self.learnt = learnt
        self.kubernetes: str = _topic("releases")["releases"][name]
        self.declared = declared or {}
        self._key = repr((name, self.version, self.major, self.outdated, self.declared, learnt))
        self._entries: dict[str, list[dict[str, Any]]] = {}
        self._names: dict[object, tuple[str, ...]] = {}
        self._behaviours = frozenset(self.names("behaviours"))

    def __str__(self) -> str:
        return self.name

    def __eq__(self, other: object) -> bool:
        """Equal releases share what is cached by release, which would otherwise grow with each run in a server."""
        return isinstance(other, Release) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def has(self, behaviour: Behaviour) -> bool:
        """Whether the CVO or oc of this release behaves in the named way."""
        return behaviour in self._behaviours

    def entries(self, section: str) -> list[dict[str, Any]]:
        """The entries that hold in this release, of a section of releases.yaml or, as `topic/section`, of another."""
        if section not in self._entries:
            topic, _, name = section.rpartition("/")
            shipped = [
                entry
                for entry in _topic(topic or "releases")[name]
                if version_numbers(entry.get("since", "0"))
                <= version_numbers(self.name)
                <= version_numbers(entry.get("until", "999"))
            ]
            self._entries[section] = self._with_learnt(section, shipped)
        return self._entries[section]

    def _with_learnt(self, section: str, shipped: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if section == "capabilities":
            return list(capability_entries(shipped, self.learnt))
        if section == "capability_implications":
            return implication_entries(shipped, self.learnt, self.capabilities)
        if section == "hosted_optional":  # only HyperShift's code says, so a new capability may be on or off there
            return [*shipped, {"names": self.names("capabilities", learnt=True)}]
        if section == "cluster_scoped" and self.learnt.kubernetes:
            return [*shipped, {"names": self.learnt.kubernetes["cluster_scoped"]}]
        return shipped

    def names(self, section: str, **where: object) -> tuple[str, ...]:
        """The names in a section's entries, or in those whose fields match `where`."""
        if (key := (section, *where.items())) not in self._names:
            entries = [entry for entry in self.entries(section) if where.items() <= entry.items()]
            names = [name for entry in entries for name in entry["names"]]
            self._names[key] = tuple(dict.fromkeys(names if where else [*names, *self.declared.get(section, [])]))
        return self._names[key]

    @cached_property
    def previous(self) -> "Release | None":
        if not is_past_data(self):
            return self._neighbour(-1)
        before = release_before(self.version)
        return release_of(before) if before else None

    @cached_property
    def next(self) -> "Release | None":
        return self._neighbour(1)

    def _neighbour(self, step: int) -> "Release | None":
        releases = known_releases()
        position = releases.index(self.name) + step
        return Release(releases[position]) if 0 <= position < len(releases) else None

    @cached_property
    def profiles(self) -> tuple[str, ...]:
        """The profiles that clusters use, the default first."""
        return self.names("profiles")

    def is_hosted(self, profile: str) -> bool:
        return profile in self._hosted_profiles

    @cached_property
    def _hosted_profiles(self) -> tuple[str, ...]:
        return self.names("profiles", hosted=True)

    @cached_property
    def feature_sets(self) -> tuple[str, ...]:
        """The feature sets that a cluster can have."""
        return self.names("feature_sets")

    @cached_property
    def known_feature_sets(self) -> tuple[str, ...]:
        """The feature sets that an annotation may name."""
        return self.feature_sets + self.names("unused_feature_sets")

    @cached_property
    def capabilities(self) -> tuple[str, ...]:
        return self.names("capabilities")

    @cached_property
    def capability_gates(self) -> dict[str, tuple[str, ...]]:
        """For each capability that exists only behind a feature gate, the gates of which one must be on."""
        gated = (entry for entry in self.entries("capabilities") if "gates" in entry)
        return {name: tuple(entry["gates"]) for entry in gated for name in entry["names"]}

    @cached_property
    def baselines(self) -> dict[str, frozenset[str]]:
        """The capabilities of each `baselineCapabilitySet`."""
        sets = {"None": frozenset[str](), "vCurrent": frozenset(self.capabilities)}
        for baseline in self.names("baselines"):
            if version_numbers(baseline) <= version_numbers(self.name):
                entries = [
                    e
                    for e in self.entries("capabilities")
                    if version_numbers(e.get("baseline", "999")) <= version_numbers(baseline)
                ]
                sets[f"v{baseline}"] = frozenset(name for entry in entries for name in entry["names"])
        return sets

    @cached_property
    def typed_kinds(self) -> frozenset[str]:
        """`apiVersion/kind` of the kinds that the CVO decodes into Go types."""
        return frozenset(self.names("typed_kinds"))

    @cached_property
    def _removed(self) -> frozenset[str]:
        return frozenset(self.names("removed_apis"))

    def has_removed(self, api_version: str, kind: str) -> bool:
        """Whether this version of a built-in kind is gone by this release."""
        return f"{api_version}/{kind}" in self._removed or f"{api_version}/*" in self._removed


def release_of(version: str, declared: dict[str, list[str]] | None = None, outdated: bool = False) -> Release:
    """A minor release, known or not, with the facts of the nearest one that is."""
    return Release(nearest_release(version), declared, outdated=outdated, version=version)


def learning(release: Release, learnt: Learnt) -> Release:
    """The same release, with what the input says of it."""
    return Release(release.name, release.declared, release.major, release.outdated, release.version, learnt)


def is_past_data(release: Release) -> bool:
    """Whether a release is surely later than the one whose facts it has."""
    return version_numbers(release.version) > version_numbers(release.name)


def may_gain_names(release: Release) -> bool:
    """Whether a release may have names that our data lacks. The newest known one may still be in development."""
    return release.outdated or release.next is None
