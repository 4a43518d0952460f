"""The rule `override-collision`."""

from collections.abc import Iterator

from payload_lint import Cluster, Code, Field, Finding, Manifest, Need, Payload, Related, Release, rule
from payload_lint.model.manifest.overrides import Override, unmanaged_by
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.workloads.chain import cluster_with, link
from payload_lint.model.workloads.operators import cluster_operators_by_deployment
from payload_lint_rules.operator.chain_findings import with_levels
from payload_lint_rules.operator.operator_rbac import status_writing

CODES = {
    "create-only": Code("A create-only object is never created.", blocks="installs"),
    "hard-need": Code("A Namespace or CRD that other manifests need is left out.", blocks="installs"),
    "operator": Code("The operator of a ClusterOperator is unmanaged.", blocks="both"),
    "operator-need": Code("Its account, a mount or its only grant is left out.", blocks="installs"),
    "soft-need": Code("An account, a role or a mount is left out.", "warning"),
    "other-group": Code(
        "An early 4.9 CVO also skips an object of another group.",
        blocks="installs",
        remedy="update to a later 4.9 before you set the override",
    ),
    "look-alike": Code(
        "The same on a later release, whose CVO tells the two apart.",
        "note",
        remedy="check that the override names the group that you mean",
    ),
}


@link("operator")
def override_faults(payload: Payload) -> Iterator[Finding]:
    """Operators that an override leaves unmanaged, while the CVO still waits for their ClusterOperators."""
    overrides = payload.cvo.overrides or []
    for operator, reported in cluster_operators_by_deployment(payload).items():
        override = unmanaged_by(overrides, operator.identity)
        if not override:
            continue
        at, other_place, fingerprint = _places(operator, override)
        for status in reported:
            if not unmanaged_by(overrides, status.identity):
                yield Finding(
                    at,
                    f"an override leaves {operator}, the operator of {status}, unmanaged",
                    code="operator",
                    workload=operator,
                    effect="a new cluster will not get the operator, and a running one will keep the old version of it",
                    remedy="drop the override before installing or updating, or override the ClusterOperator too",
                    related=[other_place],
                    requires=[status],
                    fingerprint=fingerprint,
                )


@rule("override-collision", "error", requires="overrides", codes=CODES, links=[override_faults])
def override_collision(payload: Payload) -> Iterator[Finding]:
    """An override that keeps a needed object from being created.

    The CVO skips an unmanaged object altogether. On install, the object is then never created. That is an error for a
    create-only object, and for a Namespace or CRD that other manifests need. For a ServiceAccount, a role or a mount it
    is a warning, unless an operator cannot do without it. An unmanaged operator is never created on install, and on a
    running cluster stays at its old version, for which the next update waits for ever.

    Early 4.9 CVOs ignore an override's group, so it also catches an object of the same kind and name in another group
    (Bugzilla 2022509). On later releases such a look-alike is a note.

    ```diff
     # manifests/01_settings.yaml
     apiVersion: v1
     kind: ConfigMap
     metadata:
       name: lamp-settings
       namespace: default
       annotations: {release.openshift.io/create-only: "true"}
     # overrides.yaml
     spec:
       overrides:
    -  - {group: "", kind: ConfigMap, namespace: default, name: lamp-settings, unmanaged: true}
    ```
    """
    overrides = payload.cvo.overrides or []
    yield from with_levels(override_faults(payload), payload)
    for identity in payload.variants:
        live = [manifest for manifest in payload.live_variants(identity) if payload.find_cluster(manifest)]
        override = unmanaged_by(overrides, identity)
        look_alike = unmanaged_by(overrides, identity, any_group=True)
        if not live:
            continue
        if override:
            yield from _left_out(live, override, payload)
        elif look_alike and look_alike.identity.api in payload.kinds.known:  # else its group is just wrong
            yield _look_alike(live[0], look_alike, payload.release)


def _look_alike(manifest: Manifest, override: Override, release: Release) -> Finding:
    subject = f'an override for "{override.identity.group}"'
    if release.has("overrides-may-ignore-group"):
        finding = _about(manifest, override, f'{subject} also catches {manifest} of "{manifest.group}"')
        return finding._replace(
            code="other-group", effect="early CVOs of this release do not compare groups, and skip both"
        )
    finding = _about(manifest, override, f'{subject} looks like one for {manifest} of "{manifest.group}"')
    return finding._replace(code="look-alike", effect="only CVOs up to early 4.9 confuse the two")


def _left_out(variants: list[Manifest], override: Override, payload: Payload) -> Iterator[Finding]:
    if variants[0].create_only and payload.providers.cluster_has(variants[0].identity):
        return  # the installer creates it
    for manifest in variants:
        if manifest.create_only:
            message = f"an override keeps the create-only {manifest} from ever being created"
            yield _about(manifest, override, message)._replace(
                code="create-only",
                witness=payload.find_cluster(manifest),
                effect="on install, whatever waits for the object will wait for ever",
                remedy="drop the override: the CVO leaves a create-only object alone once it exists",
            )
            return
    users = [*_needs_left_unmet(variants, payload), *_rights_left_out(variants, payload)]
    if not users:
        return
    operators = cluster_operators_by_deployment(payload)
    need, witness = min(users, key=lambda user: (not user[0].hard, user[0].manifest not in operators))
    if need.hard:
        code = "hard-need"
    elif need.manifest in operators:
        code = "operator-need"
    else:
        code = "soft-need"
    finding = _about(variants[0], override, f"an override leaves out {variants[0]}, which {need.manifest} needs")
    yield finding._replace(
        code=code,
        related=[*finding.related, *(Related(n.at, f"{n.manifest} needs it") for n, _ in users)],
        witness=witness,
        effect="on a new cluster, what needs it will not work",
        remedy="override what needs it too, or drop the override",
    )


def _needs_left_unmet(variants: list[Manifest], payload: Payload) -> Iterator[tuple[Need, Cluster]]:
    """The needs of managed manifests that only these unmanaged ones would have met."""

    def managed(manifest: Manifest | None) -> bool:
        return manifest is None or not unmanaged_by(payload.cvo.overrides or [], manifest.identity)

    for target in dict.fromkeys(target for manifest in variants for target in provided_by(manifest)):
        rest = [condition for condition, manifest in payload.providers.of(target) if managed(manifest)]
        for need in (need for need in payload.needed_by.get(target, []) if not need.key and managed(need.manifest)):
            for variant in variants:
                witness = payload.solver.find_cluster([need.manifest.condition, variant.condition], rest)
                if witness:
                    yield need, witness
                    break


def _rights_left_out(variants: list[Manifest], payload: Payload) -> Iterator[tuple[Need, Cluster]]:
    """The operators that only these unmanaged roles or bindings would have let write their status."""
    overrides = payload.cvo.overrides or []
    for operator, reported in cluster_operators_by_deployment(payload).items():
        if operator.origin.is_index or unmanaged_by(overrides, operator.identity):
            continue
        for status in reported:
            fault = status_writing(operator, status, payload)
            if not any(manifest in variants for grant in fault.fixed_by for manifest in grant):
                continue
            left = [grant for grant in fault.fixed_by if not any(unmanaged_by(overrides, m.identity) for m in grant)]
            witness = cluster_with(fault._replace(fixed_by=left), payload, variants[0].condition)
            if witness:
                yield Need(operator, operator.pod["serviceAccountName"], variants[0].identity), witness


def _about(manifest: Manifest, override: Override, message: str) -> Finding:
    at, other_place, fingerprint = _places(manifest, override)
    return Finding(at, message, related=[other_place], fingerprint=fingerprint)


def _places(manifest: Manifest, override: Override) -> tuple[Field, Related, str]:
    """A finding's place, other place and fingerprint. It is at the override if only the index has the object."""
    if manifest.origin.is_index:
        return override.at, Related(manifest.title, f"the override catches {manifest}"), manifest.identity.address
    return manifest.title, Related(override.at, "the override is here"), ""
