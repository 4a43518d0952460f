"""The rule `policy-denies`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Identity, Payload, Related, rule
from payload_lint.model.admission.policies import Enforced, checked_writes, enforced_policies, is_enforced_by_then
from payload_lint.model.admission.policy_expressions import Expressions
from payload_lint.model.admission.writes import Write, scope_of
from payload_lint.model.conditions.profiles import standalone
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.manifest.evidence import blocked_in, evidence_from
from payload_lint.model.manifest.field import Field
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import shortened

CODES = {
    "write": Code("It denies an object or a tombstone that the payload ships.", blocks="both"),
    "parameter": Code("Some clusters get it without its parameter, so it denies all that it matches.", "warning"),
    "parameter-kind": Code("Some clusters get it without the kind of its parameter.", "warning"),
}


@rule("policy-denies", "error", codes=CODES)
def policy_denies(payload: Payload) -> Iterator[Finding]:
    """An admission policy that denies the CVO's own writes, or lacks its parameter.

    The CVO's requests pass through the payload's policies as anyone's do. It is an error if the policy is surely in
    place by then, and a warning if the two race. An expression that reads what the files do not show, such as
    `authorizer`, is taken to allow the write.

    ```diff
     # manifests/01_policy.yaml
     apiVersion: admissionregistration.k8s.io/v1
     kind: ValidatingAdmissionPolicy
     metadata: {name: lamp}
     spec:
       matchConstraints:
         resourceRules:
         - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [configmaps]}
       validations:
       - expression: object.metadata.name.startsWith('lamp-')
     ---
     apiVersion: admissionregistration.k8s.io/v1
     kind: ValidatingAdmissionPolicyBinding
     metadata: {name: lamp}
     spec: {policyName: lamp, validationActions: [Deny]}
     # manifests/02_settings.yaml
     apiVersion: v1
     kind: ConfigMap
    -metadata: {name: settings, namespace: openshift-lamp}
    +metadata: {name: lamp-settings, namespace: openshift-lamp}
    ```
    """
    for enforced in enforced_policies(payload):
        yield from _denied(enforced, payload)
        yield from _without_parameter(enforced, payload)


def _denied(enforced: Enforced, payload: Payload) -> Iterator[Finding]:
    writes = list(checked_writes(enforced, payload))
    if not writes or (
        enforced.parameter_kind and enforced.binding["spec"]["paramRef"]["parameterNotFoundAction"].text != "Deny"
    ):
        return  # without its parameter, such a binding checks nothing
    expressions = Expressions(enforced.policy["spec"])
    denials = []
    for write in writes:
        scope = scope_of(write, payload)
        validation = expressions.denial(scope) if expressions.surely_match(scope) else None
        if validation is not None:
            denials.append((write, validation))
    for alike in grouped(denials, lambda denial: denial[0].manifest).values():
        sure = [denial for denial in alike if is_enforced_by_then(enforced, denial[0], payload)]
        yield from _denial(enforced, sure or alike, bool(sure), payload)


def _denial(
    enforced: Enforced, denials: list[tuple[Write, Field]], is_sure: bool, payload: Payload
) -> Iterator[Finding]:
    write, validation = denials[0]
    manifest = write.manifest
    witness = payload.solver.find_cluster([standalone(payload.release), *(m.condition for m in (manifest, *enforced))])
    if not witness:
        return
    modes = {write.mode for write, _ in denials}
    reason = shortened(" ".join((validation["message"].text or validation["expression"].text).split()), 120)
    is_proven = is_sure and (write.operation != "DELETE" or write.old is not None)
    yield Finding(
        manifest.title,
        f"{enforced.policy} denies {manifest.in_words}: {reason}",
        code="write",
        evidence=evidence_from(manifest, *enforced) if is_proven else "guess",
        blocks=blocked_in(modes),
        related=[
            Related(validation["expression"], "this is false"),
            Related(enforced.binding.title, "it is enforced here"),
        ],
        witness=witness,
        effect="the CVO will retry for ever",
        remedy="exempt the CVO's account in the policy's matchConditions, or change the object",
        fingerprint=enforced.policy.name,
        cause=enforced.policy.name,
    )


def _without_parameter(enforced: Enforced, payload: Payload) -> Iterator[Finding]:
    kind, parameter = enforced.parameter_kind, enforced.required_parameter(payload)
    if kind and enforced.fails_closed and kind.group not in payload.kinds.built_in_groups:
        for finding in _lacking(enforced, kind, enforced.policy["spec"]["paramKind"]["kind"], payload):
            yield finding._replace(code="parameter-kind")
            return
    # An operator or an administrator may make a parameter that no manifest has.
    if parameter and payload.providers.manifests(parameter):
        yield from _lacking(enforced, parameter, enforced.binding["spec"]["paramRef"]["name"], payload)


def _lacking(enforced: Enforced, target: Identity, at: Field, payload: Payload) -> Iterator[Finding]:
    witness = payload.solver.find_cluster([m.condition for m in enforced], payload.providers.conditions(target))
    if witness and not may_be_unread(payload, target):
        yield Finding(
            at,
            f"{at.source} needs {target}, which some clusters that get it lack",
            code="parameter",
            evidence="guess",
            related=[
                Related(provider.title, "is left out there") for provider in payload.providers.manifests(target)[:1]
            ],
            witness=witness,
            effect="every request that the policy matches will be denied",
            remedy="give both the same annotations",
        )
