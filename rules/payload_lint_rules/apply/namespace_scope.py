"""The rule `namespace-scope`."""

from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Fix, Manifest, Payload, Remove, SetValue, rule

CODES = {
    "missing": Code("A namespaced object has no namespace.", blocks="both"),
    "stray": Code("A cluster-scoped object has one.", "note"),
}


@rule("namespace-scope", "error", codes=CODES)
def namespace_scope(payload: Payload) -> Iterator[Finding]:
    """A namespaced object with no namespace, or a cluster-scoped one with a namespace.

    The CVO supplies no default, so an object that lacks its namespace can never be applied. A namespace on a
    cluster-scoped object is a note: the server drops the namespace, the manifest never matches what is stored, and an
    override must repeat the stray namespace to match.

    Operands are not checked, since their operators fill in the namespace.

    ```diff
     # manifests/01_role.yaml
     apiVersion: rbac.authorization.k8s.io/v1
     kind: ClusterRole
     metadata:
       name: lamp-reader
    -  namespace: default
    ```

    Fix safety: removing a stray namespace is safe. Adding one is unsafe, since it is a guess from the component's one
    Namespace.
    """
    for manifest in payload.checked:
        at, kind = manifest.metadata["namespace"], payload.kinds.of(manifest)
        if not kind:
            continue
        if kind.namespaced and not manifest.namespace:
            yield Finding(
                at,
                f"{manifest} has no namespace",
                code="missing",
                effect="the CVO will fail on it for ever",
                remedy="add metadata.namespace",
                fix=_adding(at, manifest, payload),
            )
        elif not kind.namespaced and manifest.namespace:
            yield Finding(
                at,
                f"{manifest} is cluster-scoped, but has a namespace",
                code="stray",
                effect="the server drops it",
                remedy="remove metadata.namespace",
                fix=_removing(at, manifest),
                cause=manifest.file.component,
            )


def _adding(at: Field, manifest: Manifest, payload: Payload) -> Fix | None:
    own = {m.name for m in payload.in_component.get(manifest.file.component, []) if m.is_a("Namespace")}
    if len(own) == 1 and at.value in (None, ""):
        return Fix([SetValue(at, own.pop())], "the component's one namespace is a guess")
    return None


def _removing(at: Field, manifest: Manifest) -> Fix | None:
    # The CVO never compares a ClusterOperator with its manifest, so there the namespace causes no rewrites, and
    # removing it would only make the overrides that repeat it stop matching.
    if manifest.is_a("ClusterOperator"):
        return None
    return Fix([Remove(at)])
