"""Admission policies and their bindings, but for their expressions."""

import re

from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.schema.checks.names import Refusals, repeats, selector

_ACTIONS = ("Deny", "Warn", "Audit")


def policy_refusals(policy: Manifest) -> Refusals:
    spec = policy["spec"]
    if not spec["validations"] and not spec["auditAnnotations"]:
        yield spec["validations"], "is required where there are no auditAnnotations"
    if not spec["matchConstraints"]["resourceRules"]:
        yield spec["matchConstraints"]["resourceRules"], "is required"
    yield from selector(spec["matchConstraints"]["namespaceSelector"])
    yield from selector(spec["matchConstraints"]["objectSelector"])
    yield from repeats(condition["name"] for condition in spec["matchConditions"])
    for name in (variable["name"] for variable in spec["variables"]):
        if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name.text):
            yield name, "must be a name of letters, digits and underscores"
    for validation in spec["validations"]:
        if "\n" in validation["message"].text.strip():
            yield validation["message"], "may not have a line break"


def binding_refusals(binding: Manifest) -> Refusals:
    actions, reference = binding["spec"]["validationActions"], binding["spec"]["paramRef"]
    yield from repeats(actions)
    yield from ((action, "must be Deny, Warn or Audit") for action in actions if action.text not in _ACTIONS)
    if not actions and binding.version != "v1alpha1":
        yield actions, "is required"
    if "Deny" in actions and "Warn" in actions:
        yield actions, "may not have both Deny and Warn"
    if reference.value is None:
        return
    has_both = reference["name"].is_set and reference["selector"].is_present
    if has_both or (not reference["name"] and reference["selector"].value is None):
        yield reference, "needs exactly one of name and selector"
    if not reference["parameterNotFoundAction"] and binding.version != "v1alpha1":
        yield reference["parameterNotFoundAction"], "is required"
