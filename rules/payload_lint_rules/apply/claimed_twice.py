"""The rule `claimed-twice`."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from payload_lint import CRD, Code, Field, Finding, Manifest, Payload, Related, evidence_from, grouped, rule
from payload_lint.model.update.successions import Succession, assumption_of_update, evidence_of_update, updating_cluster
from payload_lint.model.workloads.alternatives import are_rivals
from payload_lint_rules.update.remedies import unless_it_loses_data

CODES = {
    "node-port": Code("Two Services ask for one node port.", blocks="both"),
    "default-priority": Code("Two PriorityClasses are the global default.", blocks="both"),
    "crd-name": Code("Two CRDs of a group share a kind, a plural or a short name.", blocks="updates"),
    "secret": Code("Two CredentialsRequests for one cloud fill one Secret.", "warning"),
}
_EFFECTS = {
    "node-port": "the API server will refuse the second",
    "default-priority": "the API server will refuse the second",
    "crd-name": "the second will never be established",
    "secret": "each will overwrite the other's credentials",
}


class _Claim(NamedTuple):
    """`key` is what only one object of a cluster may have."""

    manifest: Manifest
    at: Field
    code: str
    key: object
    words: str


@rule("claimed-twice", "error", codes=CODES, origins=("payload", "operand", "bundle"))
def claimed_twice(payload: Payload) -> Iterator[Finding]:
    """Two objects that claim what only one on a cluster may have.

    Each is valid by itself. An object that the last release shipped, and that has no tombstone, still holds its claim.

    ```diff
     # manifests/01_priorities.yaml
     apiVersion: scheduling.k8s.io/v1
     kind: PriorityClass
     metadata: {name: lamp-low}
     globalDefault: true
     ---
     apiVersion: scheduling.k8s.io/v1
     kind: PriorityClass
     metadata: {name: lamp-high}
    -globalDefault: true
    ```
    """
    kinds = [kind for kind in ("Service", "PriorityClass", CRD) if payload.of_kind(kind)]
    claimants = payload.all_of_kind(*kinds) + payload.of_kind("CredentialsRequest")
    claims = [claim for manifest in claimants for claim in _claims(manifest) if not claim.at.is_unknown]
    claims.sort(key=lambda claim: not claim.manifest.origin.is_index)
    by_key = grouped(claims, lambda claim: (claim.code, claim.key))
    for rivals in by_key.values():
        for first, second in combinations(rivals, 2):
            if are_rivals(first.manifest, second.manifest) and not second.manifest.origin.is_index:
                witness = payload.find_cluster(first.manifest, second.manifest)
                if witness:
                    yield _twice(first, second)._replace(witness=witness)
    yield from _left_behind(by_key, payload)


def _left_behind(by_key: dict[tuple[str, object], list[_Claim]], payload: Payload) -> Iterator[Finding]:
    start = payload.cvo.previous
    if not start:
        return
    graph = payload.cvo.graphs["update"]
    olds = [m for m in start.payload.of_kind("Service", "PriorityClass", CRD) if not payload.live_variants(m.identity)]
    for first in (claim for old in olds for claim in _claims(old)):
        for second in by_key.get((first.code, first.key), []):
            if second.manifest.origin.is_index or second.manifest.origin.is_operand:
                continue
            tombstones = payload.providers.tombstones(first.manifest.identity)
            in_time = [one.condition for one in tombstones if not graph.precedes(second.manifest, one)]
            witness = updating_cluster(payload, start, first.manifest, [second.manifest.condition], in_time)
            remedy = f"delete {first.manifest} first, with a tombstone"
            remedy = unless_it_loses_data(remedy, first.manifest, f"keep {first.manifest}, or claim another name")
            if second.manifest.origin.is_bundle:
                remedy = f'keep the name "{first.manifest.name}", as the old object is still there during the update'
            if witness:
                succession = Succession(first.manifest, second.manifest, witness, start)
                yield _twice(first, second)._replace(
                    witness=witness,
                    evidence=evidence_of_update(succession, payload.release),
                    assumes=assumption_of_update(succession, payload.release),
                    blocks="updates",
                    start=start.name,
                    remedy=remedy,
                )


def _twice(first: _Claim, second: _Claim) -> Finding:
    return Finding(
        second.at,
        f"{second.manifest} claims {second.words}, and so does {first.manifest}",
        code=second.code,
        evidence=evidence_from(first.manifest, second.manifest),
        related=[Related(first.at, "the first claim is here")],
        effect=_EFFECTS[second.code],
        remedy="give one of the two objects another value",
        fingerprint=first.manifest.name,
        group=f"{first.manifest.identity.address} {second.manifest.identity.address}",
    )


def _claims(manifest: Manifest) -> Iterator[_Claim]:
    spec = manifest["spec"]
    if manifest.kind == "Service":
        for at in (
            port["nodePort"] for port in spec["ports"] if type(port["nodePort"].value) is int and port["nodePort"]
        ):
            yield _Claim(manifest, at, "node-port", at.value, f"the node port {at.value}")
    elif manifest.kind == CRD:
        names = spec["names"]
        kinds = [names["kind"], names["listKind"]]
        for sort, fields in (("kind", kinds), ("name", [names["plural"], names["singular"], *names["shortNames"]])):
            for at in (at for at in fields if at.text):
                yield _Claim(manifest, at, "crd-name", (spec["group"].text, sort, at.text), f'the {sort} "{at.text}"')
    elif manifest.kind == "CredentialsRequest":
        secret = spec["secretRef"]
        key = (spec["providerSpec"]["kind"].text, secret["namespace"].text, secret["name"].text)
        if all(key):
            yield _Claim(manifest, secret["name"], "secret", key, f'the Secret "{secret["name"].text}"')
    elif manifest["globalDefault"].value is True:
        yield _Claim(manifest, manifest["globalDefault"], "default-priority", True, "to be the default")
