"""The rule `inject-proxy`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Payload, SetValue, keys, rule
from payload_lint.util.wording import listed, near_miss, quoted

CODES = {
    "no-container": Code("A name is not that of a container.", blocks="both"),
    "wrong-kind": Code("The object is not a Deployment or DaemonSet.", "warning"),
}


@rule("inject-proxy", "error", codes=CODES)
def inject_proxy(payload: Payload) -> Iterator[Finding]:
    """An `inject-proxy` annotation that names no container.

    The names are split on `,` with no trimming. A wrong one fails only on clusters that have a proxy, so tests
    without one pass. On a kind other than Deployment or DaemonSet the annotation does nothing, which is a warning.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata:
       name: lamp-operator
       namespace: default
    -  annotations: {config.openshift.io/inject-proxy: lamp}
    +  annotations: {config.openshift.io/inject-proxy: operator}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers: [{name: operator, image: example.com/lamp}]
    ```

    Fix safety: unsafe. The container is a guess.
    """
    for manifest in (manifest for manifest in payload.live if manifest.annotations.get(keys.INJECT_PROXY)):
        at, names = (
            manifest.annotation(keys.INJECT_PROXY),
            [container["name"].text for container in manifest.containers],
        )
        if not manifest.is_a("Deployment", "DaemonSet"):
            yield Finding(at, f"the CVO injects no proxy settings into a {manifest.kind}", code="wrong-kind")
        elif at.text and (wrong := set(at.text.split(",")) - set(names)):
            meant = [
                n if n in names else near_miss(n, names) or (names[0] if len(names) == 1 else "")
                for n in at.text.split(",")
            ]
            value = ",".join(dict.fromkeys(meant))
            yield Finding(
                at,
                f"{manifest} has no container named {quoted(wrong, 'or')}",
                code="no-container",
                label=f"it has {listed(names) or 'none'}",
                effect="on clusters with a proxy, the CVO will fail on it for ever",
                remedy=f'write "{value}"' if all(meant) else "",
                fix=Fix([SetValue(at, value)], "the container is a guess") if all(meant) else None,
            )
