"""The rule `override-collision`."""

from collections.abc import Iterator

from payload_lint import Cluster, Code, Finding, Manifest, Need, Payload, Related, rule
from payload_lint.model.manifest.manifest import BINDINGS, ROLES
from payload_lint.model.manifest.overrides import Override, unmanaged_by
from payload_lint.model.needs.needs import provided_by
from payload_lint.model.workloads.chain import breaks
from payload_lint.model.workloads.links.rights import status_writing
from payload_lint.model.workloads.operators import statuses
from payload_lint_rules.operator.outcome import findings_for

CODES = {
    "create-only": Code("A create-only object is never created.", blocks="installs"),
    "hard-need": Code("A Namespace or CRD that other manifests need is left out.", blocks="installs"),
    "operator": Code("The operator of a ClusterOperator is unmanaged.", blocks="both"),
    "operator-need": Code("Its account, a mount or its only grant is left out.", blocks="installs"),
    "soft-need": Code("An account, a role or a mount is left out.", "warning"),
    "other-group": Code("An early 4.9 CVO also skips an object of another group.", blocks="installs"),
    "look-alike": Code("The same on a later release, whose CVO tells the two apart.", "note"),
}


@rule("override-collision", "error", requires="overrides", codes=CODES)
def override_collision(payload: Payload) -> Iterator[Finding]:
    """An override that keeps a needed object from being created.

    The CVO skips an unmanaged object altogether. On install, a create-only object is then never created, nor is a
    Namespace or CRD that other manifests need; for a ServiceAccount, a role or a mount it is a warning, unless an
    operator cannot do without it. An unmanaged operator is never created on install, and on a running cluster stays at
    its old version, for which the next update waits for ever.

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
    overrides = payload.overrides or []
    yield from findings_for(breaks(payload, "override"), payload)
    for identity, variants in payload.variants.items():
        if not (
            live := [manifest for manifest in variants if not manifest.tombstone and payload.find_cluster(manifest)]
        ):
            continue
        if override := unmanaged_by(overrides, identity):
            yield from _left_out(live, override, payload)
        elif (override := unmanaged_by(overrides, identity, any_group=True)) and (
            override.identity.api in payload.kinds.known  # else its group is just wrong
        ):
            early = payload.release.has("overrides-may-ignore-group")
            verb = "also catches" if early else "looks like one for"
            yield _about(live[0], override)._replace(
                code="other-group" if early else "look-alike",
                message=f'an override for "{override.identity.group}" {verb} {identity} of "{identity.group}"',
                effect="early CVOs of this release do not compare groups, and skip both"
                if early
                else "only CVOs up to early 4.9 confuse the two",
            )


def _left_out(variants: list[Manifest], override: Override, payload: Payload) -> Iterator[Finding]:
    if (
        any(provider.manifest is None for provider in payload.providers.of(variants[0].identity))
        and variants[0].create_only
    ):
        return  # the installer creates it
    if create_only := next((manifest for manifest in variants if manifest.create_only), None):
        yield _about(create_only, override)._replace(
            code="create-only",
            message=f"an override keeps the create-only {create_only} from ever being created",
            witness=payload.find_cluster(create_only),
            effect="on install, whatever waits for the object will wait for ever",
            remedy="drop the override: the CVO leaves a create-only object alone once it exists",
        )
        return
    if users := [*_needs_left_unmet(variants, payload), *_rights_left_out(variants, payload)]:
        need, witness = min(users, key=lambda user: (not user[0].hard, user[0].manifest not in statuses(payload)))
        code = "hard-need" if need.hard else "operator-need" if need.manifest in statuses(payload) else "soft-need"
        finding = _about(variants[0], override)
        yield finding._replace(
            code=code,
            message=f"an override leaves out {variants[0]}, which {need.manifest} needs",
            related=[*finding.related, *(Related(n.at, f"{n.manifest} needs it") for n, _ in users)],
            witness=witness,
            effect="the install will never finish"
            if code != "soft-need"
            else "on a new cluster, what needs it will not work",
            remedy="override what needs it too, or drop the override",
        )


def _needs_left_unmet(variants: list[Manifest], payload: Payload) -> Iterator[tuple[Need, Cluster]]:
    """The needs of managed manifests that only these unmanaged ones would have met."""

    def managed(manifest: Manifest | None) -> bool:
        return manifest is None or not unmanaged_by(payload.overrides or [], manifest.identity)

    for target in dict.fromkeys(target for manifest in variants for target in provided_by(manifest)):
        rest = [condition for condition, manifest in payload.providers.of(target) if managed(manifest)]
        for need in (need for need in payload.needed_by.get(target, []) if not need.key and managed(need.manifest)):
            witnesses = (
                payload.solver.find_cluster([need.manifest.condition, variant.condition], rest) for variant in variants
            )
            if witness := next(filter(None, witnesses), None):
                yield need, witness


def _rights_left_out(variants: list[Manifest], payload: Payload) -> Iterator[tuple[Need, Cluster]]:
    """The operators that only these unmanaged roles or bindings would have let write their status."""
    overrides = payload.overrides or []
    for operator, reported in statuses(payload).items() if variants[0].is_a(*ROLES, *BINDINGS) else ():
        for status in () if operator.indexed or unmanaged_by(overrides, operator.identity) else reported:
            found = status_writing(operator, status, payload)
            left = [grant for grant in found.cures if not any(unmanaged_by(overrides, m.identity) for m in grant)]
            involved = any(manifest in variants for grant in found.cures for manifest in grant)
            if involved and (witness := found._replace(cures=left).witness(payload, variants[0].condition)):
                yield Need(operator, found.at, variants[0].identity), witness


def _about(manifest: Manifest, override: Override) -> Finding:
    """A finding with no message yet. It points at the manifest, or at the override if only the index has that."""
    if manifest.indexed:
        return Finding(
            override.at, "", related=[Related(manifest.title, str(manifest))], fingerprint=manifest.identity.qualified
        )
    return Finding(manifest.title, "", related=[Related(override.at, "the override")])
