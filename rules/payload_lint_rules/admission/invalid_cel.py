"""The rule `invalid-cel`."""

from collections.abc import Iterator

from payload_lint import CRD, WEBHOOKS, Code, Finding, Manifest, Payload, rule
from payload_lint.model.admission.crd_rules import RuleJudge
from payload_lint.model.admission.faults import CelFault
from payload_lint.model.admission.policies import POLICY
from payload_lint.model.admission.policy_expressions import Expressions
from payload_lint.model.schema.custom_resources import has_rules
from payload_lint.model.staleness import KEEP_IF_NEW, may_be_newer

REFUSED = "the API server will refuse the whole object"
CODES = {
    "expression": Code(
        "An expression does not parse, or its types do not fit.", blocks="both", remedy="correct the expression"
    ),
    "unknown-function": Code(
        "It calls a function that no version of Kubernetes has.",
        blocks="both",
        remedy="use a function that Kubernetes' CEL has",
    ),
    "new-library": Code(
        "It uses a library that the release may not yet offer to new expressions.",
        "warning",
        rests_on_data=True,
        remedy_if_new=KEEP_IF_NEW,
    ),
    "entry": Code(
        "A rule's message, reason or field path is not valid.",
        blocks="both",
        remedy="correct the rule's message, reason or field path",
    ),
    "old-self": Code("A rule reads `oldSelf` where the server cannot tell which the old value is.", blocks="both"),
    "cost": Code("The estimated cost of a rule, or of all rules of a version, is over the limit.", blocks="both"),
    "default": Code("A default breaks a rule.", blocks="both", remedy="change the default or the rule"),
    "unguarded": Code("A rule reads an optional field without `has()`, and so refuses valid objects.", "warning"),
}


@rule("invalid-cel", "error", codes=CODES, origins=("payload", "operand", "bundle"))
def invalid_cel(payload: Payload) -> Iterator[Finding]:
    """A CEL expression in a CRD, a policy or a webhook that the API server refuses.

    The server compiles each expression against the schema, estimates what a CRD's rules can cost, and runs its defaults
    through them. An unknown function is a warning if the release may be newer than payload-lint, and so is a library
    that looks too new, since OpenShift backports some.

    ```diff
     # manifests/01_crd.yaml
     apiVersion: apiextensions.k8s.io/v1
     kind: CustomResourceDefinition
     metadata: {name: lamps.lamp.example.com}
     spec:
       group: lamp.example.com
       names: {kind: Lamp, plural: lamps}
       scope: Cluster
       versions:
       - name: v1
         served: true
         storage: true
         schema:
           openAPIV3Schema:
             type: object
             properties:
               shades:
                 type: array
    +            maxItems: 100
                 items: {type: string, maxLength: 20}
                 x-kubernetes-validations:
                 - rule: self.all(a, self.exists_one(b, a == b))
    ```
    """
    for manifest, fault in (*_in_crds(payload), *_in_policies(payload)):
        key = fault.at.path[-1]
        what = f"the {key} of {fault.place}" if fault.place else str(fault.at)
        causes = {"new-library": fault.subject, "unguarded": manifest.name}
        finding = Finding(
            fault.at,
            f"in {manifest}, {what} {fault.message}",
            code=fault.kind,
            offset=fault.offset,
            effect="such objects will be refused" if fault.kind == "unguarded" else REFUSED,
            remedy=fault.remedy,
            fingerprint=f"{fault.place} {key} {fault.subject}".strip(),
            cause=causes.get(fault.kind, ""),
        )
        if fault.kind == "unknown-function" and may_be_newer(payload, manifest):
            finding = finding._replace(evidence="data", remedy=KEEP_IF_NEW)
        yield finding


def _in_crds(payload: Payload) -> Iterator[tuple[Manifest, CelFault]]:
    crds = [crd for crd in payload.of_kind(CRD) if has_rules(crd, payload.release)]
    judge = RuleJudge(payload.release)
    for crd in crds:
        for version in crd["spec"]["versions"]:
            yield from ((crd, fault) for fault in judge.faults(version["schema"]["openAPIV3Schema"]))


def _in_policies(payload: Payload) -> Iterator[tuple[Manifest, CelFault]]:
    holders = [(policy, policy["spec"]) for policy in payload.of_kind(POLICY)]
    holders += [
        (one, hook) for one in payload.of_kind(*WEBHOOKS) for hook in one["webhooks"] if hook["matchConditions"]
    ]
    for manifest, holder in holders:
        yield from ((manifest, fault) for fault in Expressions(holder).faults(payload.release))
