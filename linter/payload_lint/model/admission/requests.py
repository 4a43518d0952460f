"""What a policy or a webhook sees of a write: its objects, their labels, and the request."""

from typing import Any

from payload_lint.cel.values import UNKNOWN, Partial, Undecided, has_key, known
from payload_lint.model.admission.certain_form import Past, certain_form
from payload_lint.model.admission.writes import Write, names_write
from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.answers import YES
from payload_lint.model.manifest.field import Field
from payload_lint.model.manifest.images import released_body
from payload_lint.model.manifest.manifest import Manifest, identify
from payload_lint.model.payload import Payload, once_per_payload
from payload_lint.model.update.merge import merge_generic, merge_typed, plan_for
from payload_lint.model.update.stored import Body, StoredForm
from payload_lint.model.workloads.rbac import group_names, user_name
from payload_lint.model.workloads.selectors import LabelValues, partly_known, selects
from payload_lint.read.templates.unknowns import MORE


def scope_of(write: Write, payload: Payload) -> dict[str, Any]:
    """The variables that an expression sees, on a standalone cluster."""
    manifest = write.manifest
    api = {"group": manifest.group, "version": manifest.version}
    request = {
        "operation": write.operation,
        "name": manifest.name,
        "kind": api | {"kind": manifest.kind},
        "resource": api | {"resource": write.resource},
        "userInfo": Partial(_user(payload)),
    }
    if write.namespace:
        request["namespace"] = write.namespace
    return {
        "request": Partial(request),
        "object": _new_object(write, payload),
        "oldObject": _old_object(write, payload),
    }


def is_selected(holder: Field, write: Write, payload: Payload) -> bool:
    """Whether a write surely passes the selectors and the exclusions of a webhook, a policy or a binding."""
    is_any_version = holder["matchPolicy"].text != "Exact"
    if any(names_write(rule, write, is_any_version) for rule in holder["excludeResourceRules"]):
        return False
    if holder["objectSelector"]:
        objects = [one for one in (_new_object(write, payload), _old_object(write, payload)) if one is not None]
        if not any(selects(holder["objectSelector"], _labels_of(one)) is YES for one in objects):
            return False
    name = write.manifest.name if write.manifest.is_a("Namespace") else write.namespace
    if not name or not holder["namespaceSelector"]:
        return True
    variants = [m for m in payload.live_variants(identify("Namespace", "", name)) if m.origin.has_content]
    labels: list[LabelValues] = [namespace.labels | {keys.NAMESPACE_NAME: name} for namespace in variants]
    if write.follows_edits:
        labels = [partly_known(one) for one in labels]
    return bool(labels) and all(selects(holder["namespaceSelector"], one) is YES for one in labels)


def _new_object(write: Write, payload: Payload) -> Any:
    manifest = write.manifest
    if write.operation == "DELETE":
        return None
    is_changed_by_cvo = manifest.origin.is_cvos_own or keys.INJECT_TLS in manifest.annotations
    if write.may_be_mutated or is_changed_by_cvo:
        return Partial({"metadata": Partial({"name": manifest.name})})
    if write.operation == "CREATE":
        return certain_form(_body_of(manifest, payload), manifest, payload)
    return certain_form(_merged_body(write, payload), manifest, payload, _past(write))


def _old_object(write: Write, payload: Payload) -> Any:
    if write.operation == "CREATE":
        return None
    if not write.old or write.old.origin.is_index:
        return UNKNOWN
    return certain_form(_old_body(write, payload), write.old, payload, _past(write))


def _past(write: Write) -> Past:
    return "edited" if write.follows_edits else "stored"


def _merged_body(write: Write, payload: Payload) -> Body:
    """On update, the CVO sends the manifest merged into the stored object. Defaults are left to `certain_form`."""
    manifest, body = write.manifest, _body_of(write.manifest, payload)
    form, old_body = StoredForm(manifest, payload), _old_body(write, payload)
    if payload.kinds.is_typed(manifest):
        return merge_typed(form.decoded(old_body), form.decoded(body), plan_for(manifest.kind, payload.release))
    return merge_generic(form.stored(old_body), body) or body


def _old_body(write: Write, payload: Payload) -> Body:
    previous = payload.cvo.previous
    return _body_of(write.old, previous.payload) if previous and write.old else {}


def _body_of(manifest: Manifest, payload: Payload) -> Body:
    return released_body(manifest, payload.image_references(in_repo=True))


def _labels_of(seen: Any) -> LabelValues:
    """The labels of an object in its certain form, as a selector takes them."""
    try:
        for key in ("metadata", "labels"):
            seen = seen[key] if has_key(known(seen), key) else {}
    except Undecided:
        return partly_known({})
    if not isinstance(seen, dict):
        return partly_known({})
    labels = {key: value if type(value) is str else MORE for key, value in seen.items()}
    return partly_known(labels) if isinstance(seen, Partial) else labels


@once_per_payload
def _user(payload: Payload) -> dict[str, Any]:
    for deployment in payload.all_of_kind("Deployment"):
        if deployment.origin.is_cvos_own and deployment.origin.has_content:
            account = deployment.service_account
            return {"username": user_name(account), "groups": list(group_names(account))}
    return {}
