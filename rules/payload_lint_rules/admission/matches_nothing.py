"""The rule `matches-nothing`."""

from collections.abc import Iterator
from functools import partial

from payload_lint import WEBHOOKS, Code, Field, Finding, Fix, Manifest, Payload, SetValue, rule
from payload_lint.model.admission.policies import POLICY, POLICY_BINDING
from payload_lint.model.manifest.answers import NO, any_of, equal, is_among
from payload_lint.model.schema.kinds import Kind, names_kind
from payload_lint.util.wording import listed, near_miss

UNCHECKED = "the requests that it is meant for will not be checked"
CODES = {
    "resource": Code("A rule names a resource or a group that does not exist.", rests_on_data=True),
    "version": Code("It names only versions that the resource does not have.", rests_on_data=True),
    "scope": Code("It names the wrong scope."),
    "unbound": Code(
        "No binding names the policy, unless one is made at run time.",
        "note",
        assumes="no operator creates a binding at run time",
    ),
}


@rule("matches-nothing", "warning", codes=CODES, origins=("payload", "operand"))
def matches_nothing(payload: Payload) -> Iterator[Finding]:
    """An admission policy or a webhook that no request will ever reach.

    The API server accepts any words in a rule, and a policy does nothing until a binding names it. Only a name that is
    nearly a known one is reported, since operators add kinds at run time.

    Fix safety: unsafe. Requests will then be checked.

    ```diff
     # manifests/01_webhook.yaml
     apiVersion: admissionregistration.k8s.io/v1
     kind: ValidatingWebhookConfiguration
     metadata: {name: lamp}
     webhooks:
     - name: check.lamp.example.com
       rules:
    -  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [ConfigMap]}
    +  - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
    ```
    """
    for manifest in payload.of_kind(*WEBHOOKS, POLICY, POLICY_BINDING):
        spec = manifest["spec"]
        holders = (spec["matchConstraints"]["resourceRules"], spec["matchResources"]["resourceRules"])
        for rules in (*holders, *(hook["rules"] for hook in manifest["webhooks"])):
            for entry in rules:
                yield from _entry(manifest, entry, payload)
    bound = {binding["spec"]["policyName"].text for binding in payload.of_kind(POLICY_BINDING)}
    is_all_there = payload.has_all_component_files and not payload.broken_files
    for policy in payload.of_kind(POLICY) if is_all_there else ():
        if policy.name not in bound and not near_miss(policy.name, bound) and not policy.origin.is_operand:
            message = f"no binding names {policy}"
            yield Finding(
                policy.title,
                message,
                code="unbound",
                evidence="guess",
                effect=UNCHECKED,
                remedy="ship a ValidatingAdmissionPolicyBinding that names the policy",
            )


def _entry(manifest: Manifest, entry: Field, payload: Payload) -> Iterator[Finding]:
    if entry["apiGroups"].is_open:
        return
    groups = entry["apiGroups"].texts
    known = {api: kind for api, kind in payload.kinds.known.items() if api.group in groups or "*" in groups}
    for at in entry["resources"]:
        name, slash, subresource = at.text.partition("/")
        kinds = [kind for kind in known.values() if equal(kind.plural, name) is not NO]
        if kinds:
            yield from _unreachable(manifest, entry, kinds)
        elif name != "*":
            by_kind = (kind.plural for api, kind in known.items() if names_kind(name, api.kind))
            meant = next(by_kind, None) or near_miss(name, (kind.plural for kind in known.values()))
            if meant:
                yield _misnamed(manifest, at, "resource", meant + slash + subresource)
            elif len(groups) == 1:
                yield from _wrong_group(manifest, entry["apiGroups"][0], name, payload)


def _wrong_group(manifest: Manifest, at: Field, resource: str, payload: Payload) -> Iterator[Finding]:
    homes = [api.group for api, kind in payload.kinds.known.items() if kind.plural == resource]
    is_built_in = at.text in payload.kinds.built_in_groups or "/" in at.text or at.text in ("v1", "core")
    meant = homes[0] if is_built_in and len(homes) == 1 else near_miss(at.text, homes)
    if meant is not None:
        yield _misnamed(manifest, at, "group", meant)


def _misnamed(manifest: Manifest, at: Field, noun: str, meant: str) -> Finding:
    return Finding(
        at,
        f'a rule of {manifest} matches nothing, as it names the {noun} "{at.text}"',
        code="resource",
        effect=UNCHECKED,
        remedy=f'write "{meant}"',
        fix=Fix([SetValue(at, meant)], "requests will then be checked"),
        fingerprint=at.text,
    )


def _unreachable(manifest: Manifest, entry: Field, kinds: list[Kind]) -> Iterator[Finding]:
    resource = kinds[0].plural
    versions = sorted({version for kind in kinds for version in kind.versions})
    scopes = {"Namespaced" if kind.namespaced else "Cluster" for kind in kinds}
    if any(crd["spec"]["scope"].is_unknown for kind in kinds for crd in kind.crds):
        scopes = {"Namespaced", "Cluster"}
    idle = partial(Finding, effect=UNCHECKED, fingerprint=resource)
    names_a_version = any_of(is_among(name, ["*", *versions]) for name in entry["apiVersions"].texts)
    if versions and entry["apiVersions"] and names_a_version is NO:
        message = f"a rule of {manifest} names no version that {resource} have"
        yield idle(entry["apiVersions"], message, code="version", remedy=f"write {listed(versions, 'or')}")
    elif entry["scope"].text in ("Cluster", "Namespaced") and entry["scope"].text not in scopes:
        message = f"a rule of {manifest} is for the scope {entry['scope'].text}, which {resource} do not have"
        yield idle(entry["scope"], message, code="scope", remedy=f"write {scopes.pop()}")
