"""One object of a payload."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any, Final, TypeVar

from payload_lint.model.conditions.condition import NEVER, Condition
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.field import Document, Field, Identity
from payload_lint.model.manifest.inclusion import EVERYWHERE, NOWHERE, Inclusion, read_inclusion
from payload_lint.read.files.source import SourceFile
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.facts import Release

T = TypeVar("T")
RBAC = "rbac.authorization.k8s.io"

# The usual groups of well-known kinds. Another group may have a kind of the same name, which is a different thing.
GROUPS = {
    kind: group
    for group, kinds in {
        "": "ConfigMap Namespace Pod Secret Service ServiceAccount",
        "admissionregistration.k8s.io": "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
        "apiextensions.k8s.io": "CustomResourceDefinition",
        "apiregistration.k8s.io": "APIService",
        "apps": "DaemonSet Deployment ReplicaSet StatefulSet",
        "batch": "CronJob Job",
        "cloudcredential.openshift.io": "CredentialsRequest",
        "config.openshift.io": "ClusterOperator FeatureGate",
        "image.openshift.io": "ImageStream",
        "monitoring.coreos.com": "PodMonitor PrometheusRule ServiceMonitor",
        "networking.k8s.io": "NetworkPolicy",
        "operators.coreos.com": "CatalogSource OperatorGroup Subscription",
        "policy": "PodDisruptionBudget",
        RBAC: "ClusterRole ClusterRoleBinding Role RoleBinding",
        "scheduling.k8s.io": "PriorityClass",
        "security.openshift.io": "SecurityContextConstraints",
    }.items()
    for kind in kinds.split()
}
UNKNOWN_COMPONENT = "component"  # the name of one that neither the user nor the index has named
CRD = "CustomResourceDefinition"
SCC = "SecurityContextConstraints"
ROLES = ("Role", "ClusterRole")
BINDINGS = ("RoleBinding", "ClusterRoleBinding")
WEBHOOKS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")
WORKLOADS = ("Deployment", "DaemonSet", "StatefulSet", "ReplicaSet", "Job", "CronJob", "Pod")

_RUN_LEVEL = re.compile(r"0000_([0-9]+)_([a-zA-Z0-9]+(?:-[a-zA-Z0-9]+)*)_")


def identify(kind: str, namespace: str, name: str) -> Identity:
    """The identity of an object of a well-known kind."""
    return Identity(GROUPS[kind], kind, namespace, name)


@lru_cache(maxsize=4096)
def run_level(file_name: str) -> tuple[str, str] | None:
    """The run level and component in a shipped file name, if the CVO can parse them."""
    match = _RUN_LEVEL.match(file_name)
    return (match[1], match[2]) if match else None


def _typed(mapping: dict[str, Any], key: str, wanted: type[T]) -> T:
    value = mapping.get(key)
    return value if isinstance(value, wanted) else wanted()


class Manifest(Document):
    """An object, its file, and the clusters that get it.

    `annotations` has every value as a string, as it would be if quoted. `order` is the manifest's position in the
    CVO's load order. `origin` says who applies it, and how much of it is known.
    """

    identity: Identity

    def __init__(
        self,
        file: SourceFile,
        chunk: int,
        body: dict[str, Any],
        repeated: tuple[KeyPath, ...] = (),
        *,
        release: Release | None = None,
        order: int = 0,
    ) -> None:
        super().__init__(file, chunk, body, repeated)
        metadata = _typed(body, "metadata", dict)
        self._release = release
        self.origin: Final = file.origin
        self.order: Final = order
        self.api_version: Final = _typed(body, "apiVersion", str)
        self.group, _, self.version = self.api_version.rpartition("/")
        self.kind: Final = _typed(body, "kind", str)
        self.namespace: Final = _typed(metadata, "namespace", str)
        self.name: Final = _typed(metadata, "name", str)
        self.identity = Identity(self.group, self.kind, self.namespace, self.name)
        self._kind_and_group = f"{self.kind}.{self.group or 'core'}"
        written = _typed(metadata, "annotations", dict)
        self.annotations = {key: keys.as_written(value) for key, value in written.items()}
        is_marked = self.annotations.get(keys.DELETE) == "true"
        # Only the CVO reads the annotation, and it ignores it on a ClusterOperator.
        self.tombstone: Final = is_marked and self.origin.is_for_cvo and not self.is_a("ClusterOperator")

    def __str__(self) -> str:
        return str(self.identity) if self.name else f"the unnamed {self.kind}"

    @property
    def in_words(self) -> str:
        """The manifest in words, where it matters whether it is the object or its tombstone."""
        return f"the tombstone of {self}" if self.tombstone else str(self)

    def __repr__(self) -> str:
        return f"<{self.identity.qualified} in {self.file.name}>"

    def is_a(self, *kinds: str) -> bool:
        """Whether this is of one of the kinds, each written `Kind` or `Kind.group`.

        A bare name matches in any group, except that a well-known kind, such as Role, must be in its usual one.
        """
        if self.kind in kinds and GROUPS.get(self.kind, self.group) == self.group:
            return True
        return self._kind_and_group in kinds

    @cached_property
    def metadata(self) -> Field:
        return self["metadata"]

    @cached_property
    def inclusion(self) -> Inclusion:
        """What its annotations mean to the CVO of its release. They mean nothing to an operator or to OLM."""
        if not self.origin.is_for_cvo:
            return EVERYWHERE
        if not self._release:
            return NOWHERE
        all_strings = self.annotations == self.metadata["annotations"].value
        readable = all_strings or not unreadable_annotations(self, self._release)
        inclusion = read_inclusion(self.annotations, readable, self.may_name_major_version, self._release)
        if self.file.dialect.profile:
            return inclusion.within(Condition(frozenset([self.file.dialect.profile])))
        return inclusion

    @property
    def condition(self) -> Condition:
        """The clusters that get it, or that would but for a mistake in its annotations."""
        return self.inclusion.as_corrected

    @property
    def excluded_on_purpose(self) -> bool:
        """Whether it is meant for no cluster of this release, such as data that ships for another program to read."""
        if self.condition == NEVER:
            return True
        if not (self.excluded_by_mistake and self._release):
            return False
        values = [self.annotations.get(keys.INCLUDE + profile) for profile in self._release.profiles]
        return "true" not in values and (
            any(value in self._release.names("exclusion_values") for value in values)
            or (self.is_a("FeatureGate") and "status" in self.body)
            or self.file.name.rpartition(".")[0].endswith("-hypershift")
        )

    @property
    def excluded_by_mistake(self) -> bool:
        """Whether its annotations, as they are written, keep it off every cluster."""
        return self.inclusion.as_written != self.inclusion.as_corrected

    @property
    def create_only(self) -> bool:
        return self.annotations.get(keys.CREATE_ONLY, "").lower() == "true" and not self.origin.is_bundle

    @property
    def may_name_major_version(self) -> bool:
        return self.is_a(CRD, "FeatureGate")

    @property
    def title(self) -> Field:
        """Where to point at the object as a whole."""
        return self.metadata["name"]

    @property
    def labels(self) -> dict[str, Any]:
        return self.metadata["labels"].mapping

    def annotation(self, key: str) -> Field:
        return self.metadata["annotations"][key]

    @cached_property
    def template(self) -> Field:
        """A workload's pod template."""
        if self.kind == "Pod":
            return self.at()
        if self.kind == "CronJob":
            return self.at("spec", "jobTemplate", "spec", "template")
        return self["spec"]["template"]

    @cached_property
    def pod(self) -> Field:
        """A workload's pod spec."""
        return self.template["spec"]

    @cached_property
    def pod_labels(self) -> Field:
        """The labels of a workload's pods."""
        return self.template["metadata"]["labels"]

    @cached_property
    def containers(self) -> list[Field]:
        """A workload's containers, init containers included."""
        return [*self.pod["initContainers"], *self.pod["containers"]]

    @property
    def service_account(self) -> Identity:
        """The account that a workload runs as."""
        name = self.pod["serviceAccountName"].text or self.pod["serviceAccount"].text or "default"
        return identify("ServiceAccount", self.namespace, name)

    def schema(self, version: str) -> dict[str, Any] | None:
        """The schema that a CRD gives one version of its kind."""
        versions = (entry for entry in self["spec"]["versions"] if entry["name"].text == version)
        return next((entry["schema"]["openAPIV3Schema"].mapping for entry in versions), None)


def unreadable_annotations(manifest: Manifest, release: Release) -> list[Field]:
    """The values that make the CVO see no annotations at all on a manifest."""
    block = manifest.metadata["annotations"]
    if block.value is None:
        return []
    if type(block.value) is not dict:
        return [block]
    allowed: list[type] = [str]
    if release.has("null-annotation-is-empty"):
        allowed.append(type(None))
    return [field for _, field in block.items() if type(field.value) not in allowed]


def in_load_order(manifests: Iterable[Manifest]) -> list[Manifest]:
    return sorted(manifests, key=attrgetter("order"))


def from_files(manifests: Iterable[Manifest]) -> list[Manifest]:
    """The manifests that were read from files, and are not mere entries of the release index."""
    return [manifest for manifest in manifests if not manifest.origin.is_index]


def any_from_index(manifests: Iterable[Manifest]) -> bool:
    return any(manifest.origin.is_index for manifest in manifests)


def are_alternatives(manifests: Iterable[Manifest]) -> bool:
    """Whether some are from different variants of one operand's template, and so are never on one cluster."""
    files = {manifest.file for manifest in manifests if manifest.origin.is_operand}
    return len(files) > len({file.path for file in files})
