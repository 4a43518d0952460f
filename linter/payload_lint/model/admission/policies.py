"""The admission policies that deny, with their bindings and parameters, and the writes that each checks."""

from collections.abc import Iterator
from typing import NamedTuple

from payload_lint.model.admission.requests import is_selected
from payload_lint.model.admission.writes import ADMISSION, Write, has_mutator, is_in_place, names_write, writes_under
from payload_lint.model.manifest.field import Identity
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.needs.needs import Need
from payload_lint.model.order.graph import Mode
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.util.grouping import grouped

POLICY = "ValidatingAdmissionPolicy"
POLICY_BINDING = "ValidatingAdmissionPolicyBinding"


class Enforced(NamedTuple):
    """A policy, and a binding that makes it deny."""

    policy: Manifest
    binding: Manifest

    @property
    def parameter_kind(self) -> Identity | None:
        kind = self.policy["spec"]["paramKind"]
        return Identity(kind["apiVersion"].text.rpartition("/")[0], kind["kind"].text) if kind["kind"].text else None

    @property
    def fails_closed(self) -> bool:
        return self.policy["spec"]["failurePolicy"].text != "Ignore"

    def required_parameter(self, payload: Payload) -> Identity | None:
        """The object without which the policy denies every write. A parameter in each write's namespace is left out."""
        kind, reference = self.parameter_kind, self.binding["spec"]["paramRef"]
        is_required = self.fails_closed and reference["parameterNotFoundAction"].text == "Deny"
        if not (is_required and kind in payload.kinds.known and kind and reference["name"].text):
            return None
        if payload.kinds.known[kind].namespaced and not reference["namespace"].text:
            return None
        return kind._replace(namespace=reference["namespace"].text, name=reference["name"].text)


@once_per_payload
def enforced_policies(payload: Payload) -> list[Enforced]:
    policies = grouped(payload.of_kind(f"{POLICY}.{ADMISSION}"), lambda policy: policy.name)
    enforced = []
    for binding in payload.of_kind(f"{POLICY_BINDING}.{ADMISSION}"):
        if "Deny" in binding["spec"]["validationActions"]:
            named = policies.get(binding["spec"]["policyName"].text, [])
            enforced += [Enforced(policy, binding) for policy in named if payload.find_cluster(policy, binding)]
    return enforced


def checked_writes(enforced: Enforced, payload: Payload) -> Iterator[Write]:
    """The writes that both the policy and the binding match, whatever the policy's conditions then say."""
    for write in writes_under(enforced.policy["spec"]["matchConstraints"]["resourceRules"], payload):
        write = write._replace(may_be_mutated=has_mutator(write, payload))
        if is_checked(enforced, write, payload):
            yield write


def is_checked(enforced: Enforced, write: Write, payload: Payload) -> bool:
    """Whether a write that the policy's rules name passes the binding's rules, and the selectors of both."""
    constraints, narrower = enforced.policy["spec"]["matchConstraints"], enforced.binding["spec"]["matchResources"]
    rules = narrower["resourceRules"]
    is_named = not rules or any(names_write(rule, write) for rule in rules)
    return is_named and is_selected(constraints, write, payload) and is_selected(narrower, write, payload)


def is_enforced_by_then(enforced: Enforced, write: Write, payload: Payload) -> bool:
    return all(is_in_place(manifest, write, payload) for manifest in enforced)


def parameter_waits(payload: Payload, mode: Mode) -> Iterator[tuple[Manifest, Need]]:
    for enforced in enforced_policies(payload):
        parameter = enforced.required_parameter(payload)
        if not parameter:
            continue
        for write in checked_writes(enforced, payload):
            if write.mode == mode and is_enforced_by_then(enforced, write, payload):
                at = enforced.binding["spec"]["paramRef"]["name"]
                yield write.manifest, Need(enforced.binding, at, parameter, hard=True)
