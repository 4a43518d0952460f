"""The webhooks that fail closed, conversion webhooks among them, and the writes that must get through each."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.admission.policy_expressions import Expressions
from payload_lint.model.admission.requests import is_selected, scope_of
from payload_lint.model.admission.writes import Write, is_in_place, writes_of, writes_under
from payload_lint.model.manifest.answers import NO
from payload_lint.model.manifest.field import Field, Identity
from payload_lint.model.manifest.manifest import CRD, WEBHOOKS, Manifest, from_files, identify
from payload_lint.model.needs.needs import Need
from payload_lint.model.order.graph import Mode
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.workloads.services import pods_behind


class Hook(NamedTuple):
    """One webhook of a configuration or of a CRD, which is its `owner`."""

    owner: Manifest
    at: Field

    @property
    def client(self) -> Field:
        return self.at["clientConfig"]

    @property
    def service(self) -> Identity:
        return identify("Service", self.client["service"]["namespace"].text, self.client["service"]["name"].text)

    @property
    def fails_closed(self) -> bool:
        return self.at["failurePolicy"].equals("Ignore") is NO


def hooks_of(owner: Manifest) -> list[Hook]:
    """The webhooks that call a Service."""
    hooks = [Hook(owner, at) for at in (*owner["webhooks"], owner["spec"]["conversion"]["webhook"])]
    return [hook for hook in hooks if hook.client["service"]["name"].text]


@once_per_payload
def guarded_writes(payload: Payload) -> list[tuple[Hook, Write]]:
    """Each write that cannot succeed unless a webhook answers.

    A configuration that no longer ships may still be there.
    """
    owners = [owner for owner in payload.of_kind(*WEBHOOKS, CRD) if not owner.origin.is_operand]
    if payload.cvo.previous:
        olds = payload.cvo.previous.payload.of_kind(*WEBHOOKS)
        owners += [old for old in olds if not payload.live_variants(old.identity) and not old.excluded_by_mistake]
    hooks = [hook for owner in owners for hook in hooks_of(owner) if hook.fails_closed]
    return [(hook, write) for hook in hooks for write in _writes_through(hook, payload)]


def _writes_through(hook: Hook, payload: Payload) -> Iterator[Write]:
    if hook.owner.is_a(CRD):
        spec = hook.owner["spec"]
        stored = [version["name"].text for version in spec["versions"] if version["storage"]]
        writes = writes_of(spec["names"]["plural"].text, payload)
        yield from (w for w in writes if w.manifest.group == spec["group"].text and w.manifest.version not in stored)
        return
    for write in writes_under(hook.at["rules"], payload):
        if is_in_place(hook.owner, write, payload) and sees(hook, write, payload):
            yield write


def sees(hook: Hook, write: Write, payload: Payload) -> bool:
    """Whether a write that its rules name also passes its selectors and its conditions."""
    if not is_selected(hook.at, write, payload):
        return False
    if not hook.at["matchConditions"]:
        return True
    return Expressions(hook.at).surely_match(scope_of(write, payload))


def servers_of(hook: Hook, payload: Payload) -> list[Manifest]:
    """The workloads that answer it."""
    services = payload.live_variants(hook.service)
    return from_files(dict.fromkeys(pod for service in services for pod in pods_behind(payload, service)))


def webhook_waits(payload: Payload, mode: Mode) -> Iterator[tuple[Manifest, Need]]:
    """A write waits for the webhook's Service; and for its pods, if just one workload serves it."""
    for hook, write in guarded_writes(payload):
        if write.mode != mode or hook.owner not in payload.live_variants(hook.owner.identity):
            continue
        targets = [hook.service]
        servers = [server for server in servers_of(hook, payload) if not server.origin.is_operand]
        if len({server.identity for server in servers}) == 1:
            targets.append(servers[0].identity)
        for target in targets:
            yield write.manifest, Need(hook.owner, hook.client["service"]["name"], target, hard=True)
