"""The form in which the API server stores a manifest: less what it drops, and with its defaults."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any

from payload_lint.model.manifest.annotations import NAMESPACE_NAME
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.schema.stored_values import as_stored
from payload_lint.release.facts import Release
from payload_lint.release.kubernetes import Schema
from payload_lint.util.grouping import grouped

Body = dict[str, Any]


class StoredForm:
    """How the bodies of one manifest's kind are stored. `crd` is where the schema is from, for a custom kind.

    With no `schema` the defaults are not known, and a body stays as it is.
    """

    def __init__(self, manifest: Manifest, payload: Payload) -> None:
        self._go = _go_types(payload)
        self.schema = payload.kinds.built_in_schema(manifest)
        self.crd: Manifest | None = None
        kind = payload.kinds.of(manifest)
        if self.schema is None and kind:
            self.crd = next((c for c in kind.crds if c.origin.has_content and payload.find_cluster(manifest, c)), None)
        if self.crd:
            self.schema = self.crd.schema(manifest.version)

    def stored(self, body: Body) -> Body:
        """What the server holds once it has accepted the body. The status is left out."""
        return self._walk(body, lambda entry, path: True)

    def decoded(self, body: Body) -> Body:
        """The body as the CVO's Go type holds it, with no defaults."""
        if self.schema and not self.crd:
            decoded: Body = self._go.walk(body, self.schema, (), None)
            return decoded
        return self.stored(body)

    def compared(self, body: Body) -> Body:
        """The body with those defaults that the CVO fills in before it compares a kind that it has a type for."""
        return self._walk(body, lambda entry, path: entry.get("cvo_misses") not in path)

    def _walk(self, body: Body, wanted: "_Wanted") -> Body:
        if self.schema and self.crd:
            return as_stored(body, self.schema)
        content = {key: value for key, value in body.items() if key != "status"}
        if self.schema:
            content = self._go.walk(content, self.schema, (), wanted)
        return content


_Wanted = Callable[[dict[str, Any], tuple[str, ...]], bool]


class _GoTypes:
    """A round trip through the Go types of the built-in kinds."""

    def __init__(self, release: Release) -> None:
        self._defaults = grouped(release.entries("stored/defaults"), lambda entry: entry["at"])
        self._zero_is_absent = frozenset(release.names("stored/zero_is_absent"))
        self._empty_is_kept = frozenset(release.names("stored/empty_is_kept"))

    def walk(self, value: Any, schema: Schema, path: tuple[str, ...], wanted: _Wanted | None) -> Any:
        """`wanted` picks the defaults to fill in, by their entry and the keys that lead to them."""
        if type(value) is list:
            return [self.walk(item, schema.get("items", {}), path, wanted) for item in value]
        fields, title = schema.get("properties"), schema.get("title")
        if type(value) is not dict or fields is None or title == "apiextensions.CustomResourceDefinitionSpec":
            return value  # a CRD's schemas are most of a payload, and are only ever replaced whole
        result = {
            key: self.walk(item, fields[key], (*path, key), wanted) if type(item) in (dict, list) else item
            for key, item in value.items()
            if key in fields and (item or self._keeps_empty(key, item, fields[key]))
        }
        if wanted:
            for entry in self._defaults.get(title, ()):
                if wanted(entry, path) and all(
                    result.get(k) in allowed for k, allowed in entry.get("when", {}).items()
                ):
                    for key, default in entry["values"].items():
                        if key in fields and key not in result:
                            result[key] = self.walk(default, fields[key], (*path, key), wanted)
            if title in _DERIVED:
                _DERIVED[title](result)
        return result

    def _keeps_empty(self, key: str, value: Any, schema: Schema) -> bool:
        if type(value) is dict:
            return "properties" in schema
        if type(value) is str:
            return key in self._empty_is_kept
        return type(value) in (bool, int) and key not in self._zero_is_absent


@once_per_payload
def _go_types(payload: Payload) -> _GoTypes:
    return _GoTypes(payload.release)


def _mappings(value: Any) -> list[Body]:
    return [item for item in value if type(item) is dict] if type(value) is list else []


def _pod(pod: Body) -> None:
    account = pod.get("serviceAccountName") or pod.get("serviceAccount")
    if account:
        pod["serviceAccountName"] = pod["serviceAccount"] = account
    for volume in _mappings(pod.get("volumes")):
        if volume.keys() <= {"name"}:
            volume["emptyDir"] = {}
    if not pod.get("hostNetwork"):
        return
    for container in _mappings(pod.get("initContainers")) + _mappings(pod.get("containers")):
        for port in _mappings(container.get("ports")):
            port.setdefault("hostPort", port.get("containerPort"))


def _job(job: Body) -> None:
    """A CronJob's template of a Job gets none of these."""
    spec = job.get("spec")
    if type(spec) is dict:
        defaults = {"backoffLimit": 6, "completionMode": "NonIndexed", "suspend": False}
        if "parallelism" not in spec:
            defaults |= {"parallelism": 1, "completions": 1}
        job["spec"] = defaults | spec


def _namespace(namespace: Body) -> None:
    metadata = namespace.get("metadata")
    if type(metadata) is dict and type(metadata.get("labels", {})) is dict:
        metadata["labels"] = metadata.get("labels", {}) | {NAMESPACE_NAME: metadata.get("name")}


def _secret(secret: Body) -> None:
    plain, data = secret.pop("stringData", None), secret.get("data", {})
    if type(plain) is dict and type(data) is dict:
        secret["data"] = data | {k: b64encode(str(v).encode(errors="replace")).decode() for k, v in plain.items()}


def _network_policy(policy: Body) -> None:
    policy.setdefault("policyTypes", ["Ingress", "Egress"] if "egress" in policy else ["Ingress"])


def _service_port(port: Body) -> None:
    port.setdefault("targetPort", port.get("port"))


# Defaults that follow from other fields, or from where the type stands.
_DERIVED: dict[str | None, Callable[[Body], None]] = {
    "core.PodSpec": _pod,
    "batch.Job": _job,
    "core.Namespace": _namespace,
    "core.Secret": _secret,
    "networking.NetworkPolicySpec": _network_policy,
    "core.ServicePort": _service_port,
}
