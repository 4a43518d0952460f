"""What a cluster holds after the CVO has applied a manifest over an older one, and whether the server allows that."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from payload_lint.model.conditions.condition import Cluster, Condition
from payload_lint.model.cvo import PreviousRelease
from payload_lint.model.manifest.field import Document, Field
from payload_lint.model.manifest.manifest import CRD, Manifest
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.schema.built_in import BuiltInValidator
from payload_lint.model.schema.checks import refusals
from payload_lint.model.schema.custom import custom_faults
from payload_lint.model.update.immutable import changed_immutable_fields, indexed_immutable_fields
from payload_lint.model.update.merge import merge_generic, merge_typed, plan_for
from payload_lint.model.update.stored import Body, StoredForm
from payload_lint.model.update.successions import (
    Succession,
    deleted_first,
    deployed_variants,
    successions,
    updating_cluster,
)
from payload_lint.read.yaml.documents import KeyPath
from payload_lint.release.facts import Release


class MergeResult:
    """One manifest applied over another, or over itself as on every later pass.

    The cluster held `before`, and holds `after`. A cluster that is installed with the new manifest holds
    `after_install`. By default, `before` is the stored form of `old`.
    """

    def __init__(self, old: Manifest, new: Manifest, payload: Payload, before: Body | None = None) -> None:
        self.old = old
        self.new = new
        self._payload = payload
        self.form = StoredForm(new, payload)
        self.plan = plan_for(new.kind, payload.release) if payload.kinds.is_typed(new) else None
        self.after_install = self.form.stored(new.body)
        self.before = self.after_install
        if old is not new:
            self.before = self.form.stored(before or old.body)  # the server fills in today's defaults as it reads

    @cached_property
    def sent(self) -> Body | None:
        """What the CVO sends to the server, if it sees a reason to. OLM merges nothing, and sends the object whole."""
        if self.new.origin.is_bundle:
            body: Body = self.new.body
            return body
        if self.plan is None:
            return merge_generic(self.before, self.new.body)
        return merge_typed(self.before, self.form.decoded(self.new.body), self.plan)

    @property
    def is_written(self) -> bool:
        """Whether the CVO finds a difference that its merge takes over."""
        if self.plan is None:
            return self.sent is not None
        return merge_typed(self.before, self.form.compared(self.new.body), self.plan) != self.before

    @cached_property
    def after(self) -> Body:
        if self.sent is None or self.sent == self.before:
            return self.before
        return self.form.stored(self.sent)

    @cached_property
    def frozen(self) -> dict[KeyPath, str]:
        """The fields that it changes and may not, each with the reason."""
        if self.before == self.after:
            return {}
        before, after = (Document(self.new.file, 0, body) for body in (self.before, self.after))
        release = self._payload.release
        if not self.old.origin.is_index:
            return dict(changed_immutable_fields(self.new, before, after, self.form.crd, release))
        changed = changed_immutable_fields(self.new, before, after, None, release)
        return {path: fault for path, fault in changed if path in indexed_immutable_fields(self.new, release)}

    @cached_property
    def refused(self) -> list[tuple[Field, str]]:
        """What the server finds wrong with the merged object, and not with a fresh one. The fields are its own."""
        if self.after == self.after_install:
            return []
        anyway = {fault for _, fault in self._faults(self.after_install)}
        return [(at, fault) for at, fault in self._faults(self.after) if fault not in anyway]

    def _faults(self, body: Body) -> Iterator[tuple[Field, str]]:
        stored = Manifest(self.new.file, self.new.chunk, body)
        yield from refusals(stored, self._payload.kinds)
        if self.form.schema and not self.new.is_a(CRD):  # a CRD's spec is replaced whole
            validate = custom_faults if self.form.crd else BuiltInValidator().faults
            for kind, path, fault in validate(body, self.form.schema):
                is_sent_anyway = kind == "missing" and self.plan and self.form.crd  # a Go type has every field
                if kind != "unknown" and not is_sent_anyway:
                    yield stored.at(*path), fault


@once_per_payload
def update_results(payload: Payload) -> list[tuple[Succession, MergeResult]]:
    """What becomes of each object that the CVO reconciles, from each state that a cluster may hold it in.

    With an index for a start, only `frozen` means anything, as an entry has little but its immutable fields.
    """
    results = []
    reconciled = [manifest for manifest in payload.live if not manifest.create_only]
    for succession in successions(payload, reconciled):
        if _may_differ(succession.old, succession.new, payload.release):
            results.append((succession, MergeResult(succession.old, succession.new, payload)))
    for start in payload.cvo.starts:
        for length in reversed(range(len(start.earlier))):
            chain = [*start.earlier[length:], start]
            results += [result for new in reconciled for result in _along_chain(chain, new, payload)]
    return results


def _may_differ(old: Manifest, new: Manifest, release: Release) -> bool:
    if not old.origin.has_immutable_fields:
        return False
    if old.origin.is_index and not new.is_a(CRD):
        return any(old.at(*path).value != new.at(*path).value for path in indexed_immutable_fields(new, release))
    return bool(old.body != new.body)


def _along_chain(
    chain: Sequence[PreviousRelease[Payload]], new: Manifest, payload: Payload
) -> Iterator[tuple[Succession, MergeResult]]:
    """The last step for clusters that were installed at the head of a chain, and have taken each update in it."""
    head, *steps = chain
    for old in deployed_variants(head, new, payload):
        witness = updating_cluster(payload, head, old, [new.condition], deleted_first(new, payload))
        stored_body = witness and _carried(old, head, steps, witness)
        if witness and stored_body:
            result = MergeResult(old, new, payload, stored_body)
            if result.before != result.after_install:
                yield Succession(old, new, witness, head), result


def _carried(
    old: Manifest, head: PreviousRelease[Payload], steps: Sequence[PreviousRelease[Payload]], cluster: Cluster
) -> Body | None:
    """What a cluster holds after some updates; or None, if one deletes the object or is refused."""
    stored_body = StoredForm(old, head.payload).stored(old.body)
    for step in steps:
        setting = Condition(frozenset([cluster.profile]), frozenset([cluster.feature_set]))
        for manifest in step.payload.variants.get(old.identity, []):
            if not step.payload.solver.find_cluster([manifest.inclusion.as_written, setting]):
                continue
            if manifest.tombstone:
                return None
            if not manifest.create_only:
                result = MergeResult(old, manifest, step.payload, stored_body)
                if result.frozen or result.refused:
                    return None
                stored_body = result.after
    return stored_body


@once_per_payload
def later_passes(payload: Payload) -> list[MergeResult]:
    """The result of each manifest over its own stored form, but for kinds whose merge can only settle."""
    settled = (CRD, "ConfigMap", "Namespace", "ServiceAccount", "Role", "ClusterRole")
    return [MergeResult(m, m, payload) for m in payload.live if not m.create_only and not m.is_a(*settled)]
