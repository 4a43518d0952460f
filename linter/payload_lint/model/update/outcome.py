"""What a cluster holds after the CVO has applied a manifest over an older one, and whether the server allows that."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.manifest.field import Document, Field
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.schema.checks import refusals
from payload_lint.model.schema.validator import child_schema
from payload_lint.model.update.merge import merge_generic, merge_typed, plan_for
from payload_lint.model.update.stored import Body, Form
from payload_lint.model.update.successions import successions
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.kubernetes import Schema


class Outcome:
    """One manifest applied over another, or over itself as on every later pass.

    The cluster held `before`, and holds `after`. A cluster that is installed with the new manifest holds `fresh`.
    """

    def __init__(self, old: Manifest, new: Manifest, payload: Payload, witness: Cluster | None = None) -> None:
        self.old, self.new, self.witness = old, new, witness
        self._payload = payload
        self.form = Form(new, payload)
        self.plan = plan_for(new.kind, payload.release) if payload.kinds.is_typed(new) else None
        self.fresh = self.form.stored(new.body)
        self.before = self.fresh if old is new else self.form.stored(old.body)

    @cached_property
    def sent(self) -> Body | None:
        """What the CVO sends to the server, if it sees a reason to."""
        if self.plan is None:
            return merge_generic(self.before, self.new.body)
        return merge_typed(self.before, self.form.decoded(self.new.body), self.plan)

    @cached_property
    def after(self) -> Body:
        return self.before if self.sent is None or self.sent == self.before else self.form.stored(self.sent)

    @cached_property
    def frozen(self) -> list[KeyPath]:
        """The immutable fields that it changes."""
        before, after = (Document(self.new.file, 0, body) for body in (self.before, self.after))
        declared = _declared_immutable(self.form.schema or {}, self.before, self.after, ()) if self.form.crd else ()
        paths = [*immutable_paths(self.new, before, self._payload), *declared]
        return [path for path in paths if before.at(*path).value != after.at(*path).value]

    @cached_property
    def refused(self) -> list[tuple[Field, str]]:
        """What the server finds wrong with the merged object, and not with a fresh one. The fields are its own."""
        if self.after == self.fresh:
            return []
        merged, fresh = (
            list(refusals(Manifest(self.new.file, self.new.chunk, body), self._payload.kinds))
            for body in (self.after, self.fresh)
        )
        return [(at, fault) for at, fault in merged if all(fault != other for _, other in fresh)]


@once_per_payload
def outcomes(payload: Payload) -> list[Outcome]:
    """The outcome of each manifest that has changed since the previous release, and that the CVO reconciles."""
    pairs = successions(payload, (manifest for manifest in payload.live if not manifest.create_only))
    return [Outcome(old, new, payload, witness) for old, new, witness in pairs if old.body != new.body]


@once_per_payload
def later_passes(payload: Payload) -> list[Outcome]:
    """The outcome of each manifest over its own stored form, but for kinds whose merge can only settle."""
    settled = ("CustomResourceDefinition", "ConfigMap", "Namespace", "ServiceAccount", "Role", "ClusterRole")
    return [Outcome(m, m, payload) for m in payload.live if not m.create_only and not m.is_a(*settled)]


def immutable_paths(manifest: Manifest, stored: Document, payload: Payload) -> Iterator[KeyPath]:
    """The fields of a stored object of a built-in kind that may not change."""

    def has(values: dict[str, Any]) -> bool:
        return any(stored.at(*name.split(".")).value == value for name, value in values.items())

    for entry in payload.release.entries("update/immutable"):
        if (
            manifest.is_a(entry["at"])
            and ("when" not in entry or has(entry["when"]))
            and not has(entry.get("unless", {}))
        ):
            yield from (tuple(name.split(".")) for name in entry["names"])


def _declared_immutable(schema: Schema, before: Any, after: Any, path: KeyPath) -> Iterator[KeyPath]:
    """The fields that a CRD freezes with the usual rule. It applies only where both objects have the field."""
    rules = schema.get("x-kubernetes-validations")
    texts = (
        {str(rule.get("rule")).replace(" ", "") for rule in rules if type(rule) is dict} if type(rules) is list else ()
    )
    if "self==oldSelf" in texts or "oldSelf==self" in texts:
        yield path
    elif type(before) is dict and type(after) is dict:
        for key in (key for key in before if key in after and before[key] != after[key]):
            yield from _declared_immutable(child_schema(schema, key) or {}, before[key], after[key], (*path, key))
