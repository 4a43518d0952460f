"""The rule `webhook-unreachable`."""

from base64 import b64decode
from collections.abc import Iterator

from payload_lint import CRD, WEBHOOKS, Code, Finding, Manifest, Payload, Related, grouped, keys, rule
from payload_lint.model.admission.webhooks import Hook, guarded_writes, hooks_of, sees, servers_of
from payload_lint.model.admission.writes import Write, names_write
from payload_lint.model.guesses import may_be_unread
from payload_lint.model.manifest.evidence import blocked_in, evidence_from
from payload_lint.model.manifest.manifest import from_files
from payload_lint.model.workloads.services import certificates_of
from payload_lint.util.go_formats import TEXT_FORMATS

STUCK = "the API server will refuse the write, and the CVO will retry for ever"
CODES = {
    "no-service": Code(
        "It must see one of the CVO's writes, and its Service does not exist.",
        blocks="both",
        assumes="no operator creates the Service at run time",
    ),
    "deleted": Code("It must see one after its Service or its pods have been deleted.", blocks="updates"),
    "no-ca": Code(
        "It has no CA with which to verify its server.",
        "warning",
        assumes="no operator writes the CA into the configuration at run time",
    ),
    "own-pods": Code("It must admit the pods that serve it.", "warning"),
}


@rule("webhook-unreachable", "error", codes=CODES, origins=("payload", "operand"))
def webhook_unreachable(payload: Payload) -> Iterator[Finding]:
    """A webhook that the API server cannot call.

    Unless its `failurePolicy` is `Ignore`, every request that it matches is then refused, the CVO's own included. The
    same goes for a CRD's conversion webhook. A server that merely comes too late is a matter for `dependency-order`.
    In an operand, only `own-pods` is checked, since its operator may add a CA and decides the order.

    ```diff
     # manifests/01_service.yaml
     apiVersion: v1
     kind: Service
     metadata:
       name: lamp
       namespace: openshift-lamp
       annotations: {service.beta.openshift.io/serving-cert-secret-name: lamp-tls}
     # manifests/02_webhook.yaml
     apiVersion: admissionregistration.k8s.io/v1
     kind: ValidatingWebhookConfiguration
     metadata:
       name: lamp
    +  annotations: {service.beta.openshift.io/inject-cabundle: "true"}
     webhooks:
     - name: check.lamp.example.com
       clientConfig:
         service: {name: lamp, namespace: openshift-lamp}
    ```
    """
    by_hook = grouped(guarded_writes(payload.without_operands), lambda pair: (pair[0].owner, pair[0].at.path))
    for pairs in by_hook.values():
        hook, writes = pairs[0][0], [write for _, write in pairs]
        yield from _no_service(hook, writes, payload)
        yield from _deleted(hook, writes, payload)
    for owner in payload.of_kind(*WEBHOOKS, CRD):
        for hook in hooks_of(owner):
            if not owner.origin.is_operand:  # an operator may add a CA of its own
                yield from _no_ca(hook, payload)
            if hook.fails_closed:
                yield from _own_pods(hook, payload)


def _no_service(hook: Hook, writes: list[Write], payload: Payload) -> Iterator[Finding]:
    """An operator may make the Service, unless it is clear which other one was meant."""
    service, providers = hook.service, payload.providers
    is_known = providers.of(service) or providers.tombstones(service) or may_be_unread(payload, service)
    writes = [write for write in writes if payload.find_cluster(hook.owner, write.manifest)]
    if is_known or not writes or hook.owner not in payload.live:
        return
    is_proven = from_files(providers.manifests(service._replace(name=providers.meant_by(service) or "")))
    yield Finding(
        hook.client["service"]["name"],
        f"{hook.owner} calls {service}, which nothing provides{providers.hint(service)}",
        code="no-service",
        evidence=evidence_from(hook.owner, writes[0].manifest) if is_proven else "guess",
        blocks=blocked_in({write.mode for write in writes}),
        related=[Related(writes[0].manifest.title, f"the webhook must admit {writes[0].manifest.in_words}")],
        witness=payload.find_cluster(hook.owner, writes[0].manifest),
        effect=STUCK,
        remedy="correct the name, or ship the Service",
        fingerprint=service.name,
    )


def _deleted(hook: Hook, writes: list[Write], payload: Payload) -> Iterator[Finding]:
    graph = payload.cvo.graphs["update"]
    for tombstone in _ends_of_server(hook, payload):
        for write in (
            write for write in writes if write.mode == "update" and graph.precedes(tombstone, write.manifest)
        ):
            witness = payload.find_cluster(hook.owner, tombstone, write.manifest)
            if witness:
                yield Finding(
                    tombstone.title,
                    f"{tombstone} is deleted while {hook.owner} still needs it to admit {write.manifest.in_words}",
                    code="deleted",
                    evidence=evidence_from(tombstone, write.manifest),
                    related=[
                        Related(hook.owner.title, f"{hook.owner} calls the Service"),
                        Related(write.manifest.title, f"the CVO stops at {write.manifest.in_words}"),
                    ],
                    witness=witness,
                    effect=STUCK,
                    remedy="delete the webhook's configuration first",
                    fingerprint=hook.owner.name,
                )
                return


def _ends_of_server(hook: Hook, payload: Payload) -> list[Manifest]:
    """The tombstones of its Service; or else those of the pods that served it, if no others take over."""
    if not payload.live_variants(hook.service):
        return payload.providers.tombstones(hook.service)
    previous = payload.cvo.previous
    if not previous or servers_of(hook, payload):
        return []
    olds = servers_of(hook, previous.payload)
    return [tombstone for old in olds for tombstone in payload.providers.tombstones(old.identity)]


def _no_ca(hook: Hook, payload: Payload) -> Iterator[Finding]:
    """With no bundle, the server trusts the system's CAs. The CVO keeps only the service CA's bundle in a CRD."""
    owner, bundle, services = hook.owner, hook.client["caBundle"], payload.live_variants(hook.service)
    has_certificate = any(any(certificates_of(service)) for service in services)
    is_reconciled = owner.is_a(CRD) and not owner.create_only
    has_cert_manager = any("inject-ca-from" in key for key in owner.annotations) and not is_reconciled
    finding = Finding(
        bundle if bundle.text else owner.metadata["annotations"],
        f"{owner} has no CA for {hook.service}, and does not ask for one",
        code="no-ca",
        evidence="guess",
        effect="every call of the webhook will fail",
        remedy=f'annotate it with {keys.INJECT_SERVICE_CA[0]}: "true"',
        cause=owner.name,
    )
    if any(owner.annotations.get(key, "").lower() == "true" for key in keys.INJECT_SERVICE_CA):
        if from_files(services) and not has_certificate:
            message = f"{owner} trusts the service CA, from which {hook.service} asks for no certificate"
            yield finding._replace(message=message, remedy=f"annotate the Service with {keys.SERVING_CERT[0]}")
    elif has_cert_manager or _holds_certificate(bundle.text):
        return
    elif bundle.text or has_certificate:
        yield finding
    elif is_reconciled:  # the operator may make a CA of its own, and put it back after the CVO
        yield finding._replace(severity="note")


def _holds_certificate(bundle: str) -> bool:
    """A CA bundle that is not base64 is left to the rule that reports it."""
    if not TEXT_FORMATS["byte"](bundle):
        return bundle != ""
    return b"BEGIN CERTIFICATE" in b64decode(bundle)


def _own_pods(hook: Hook, payload: Payload) -> Iterator[Finding]:
    for server in servers_of(hook, payload):
        metadata = {"name": server.name, "namespace": server.namespace, "labels": server.pod_labels.mapping}
        pod = Manifest(server.file, server.chunk, {"apiVersion": "v1", "kind": "Pod", "metadata": metadata})
        write = Write(pod, "CREATE", "install", "pods", pod.namespace)
        witness = payload.find_cluster(hook.owner, server)
        if witness and any(names_write(one, write) for one in hook.at["rules"]) and sees(hook, write, payload):
            yield Finding(
                hook.at["namespaceSelector"],
                f"{hook.owner} must admit the pods of {server}, which serve it",
                code="own-pods",
                related=[Related(server.title, f"{server} serves the webhook")],
                witness=witness,
                effect="once none of those pods is running, no pod that it matches can be created",
                remedy="leave their namespace out with namespaceSelector",
            )
            return
