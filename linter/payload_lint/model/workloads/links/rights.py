"""An operator's account must be allowed to read its ClusterOperator and to write its status."""

from collections.abc import Iterator

from payload_lint.model.guesses import kind_may_be_unread
from payload_lint.model.manifest.manifest import BINDINGS, Manifest
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.operators import statuses
from payload_lint.model.workloads.rbac import Request, rbac_of
from payload_lint.util.wording import listed

GROUP = "config.openshift.io"
SILENT = "the operator will not be able to report"


def rights_breaks(payload: Payload) -> Iterator[Break]:
    if kind_may_be_unread(payload, *BINDINGS):
        return
    for operator, reported in statuses(payload).items():
        for status in () if operator.indexed else reported:
            writing = status_writing(operator, status, payload)
            yield writing
            if not writing.witness(payload):
                # An operator that applies its status on the server need never read it.
                reading = _lacking(operator, status, "read", ("get", "list"), "clusteroperators", payload)
                yield reading._replace(evidence="guess")
        yield from _no_token(operator, payload)


def _no_token(operator: Manifest, payload: Payload) -> Iterator[Break]:
    """The pod's own setting decides whether it gets its account's token, and failing that the account's does."""
    sources = (source for volume in operator.pod["volumes"] for source in volume["projected"]["sources"])
    if any("serviceAccountToken" in source and not source["serviceAccountToken"]["audience"] for source in sources):
        return
    own = operator.pod["automountServiceAccountToken"]
    accounts = payload.live_variants(operator.service_account) if own.value is None else []
    for at, given in [(own, []), *((account["automountServiceAccountToken"], [account]) for account in accounts)]:
        if at.value is False:
            message = f"the pods of {operator} get no token for their account"
            yield Break("no-token", operator, at, message, SILENT, "remove the field", given=given, evidence="guess")


def status_writing(operator: Manifest, status: Manifest, payload: Payload) -> Break:
    """The break on the clusters, if there are any, where an operator may not write its status."""
    return _lacking(operator, status, "write", ("update", "patch"), "clusteroperators/status", payload)


def _lacking(
    operator: Manifest, status: Manifest, code: str, verbs: tuple[str, ...], resource: str, payload: Payload
) -> Break:
    rbac, account = rbac_of(payload), operator.service_account
    grants = rbac.grants(account, *(Request(verb, GROUP, resource, status.name) for verb in verbs))
    if grants:
        message = f"on some clusters, no binding lets {operator} {code} {resource}"
        related = [(manifest.metadata["annotations"], f"{manifest} grants it on others") for manifest in grants[0]]
        remedy = "give the binding and its role the operator's annotations"
    else:
        message = f"no binding lets {operator} {code} {resource}"
        related = [(binding["roleRef"], f"{binding} does not grant it") for binding in rbac.bindings_of(account)[:3]]
        remedy = f"bind {account.qualified} to a ClusterRole that allows {listed(verbs)} on {resource}"
    in_files = bool(grants) and not any(manifest.indexed for grant in grants for manifest in grant)
    return Break(
        code,
        operator,
        operator.pod["serviceAccountName"],
        message,
        SILENT,
        remedy,
        related=related,
        given=[] if status.indexed else [status],
        cures=grants,
        evidence="files" if payload.whole or in_files else "index",
        fingerprint=status.name,
    )
