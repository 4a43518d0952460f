"""The rule `inject-proxy`."""

from collections.abc import Iterator

from payload_lint import Code, Finding, Fix, Payload, SetValue, keys, listed, near_miss, quoted, rule

CODES = {
    "no-container": Code("A name is not that of a container.", blocks="both", remedy="name a container of the pod"),
    "wrong-kind": Code(
        "The object is not a Deployment or DaemonSet.",
        "warning",
        effect="its pods will get no proxy settings",
        remedy="move the annotation to the Deployment or DaemonSet that needs the proxy",
    ),
}


@rule("inject-proxy", "error", codes=CODES)
def inject_proxy(payload: Payload) -> Iterator[Finding]:
    """An `inject-proxy` annotation that names no container.

    The names are split on `,` with no trimming. A wrong one fails only on clusters that have a proxy, so tests
    without one pass. On a kind other than Deployment or DaemonSet the annotation does nothing, which is a warning.

    Operands are not checked, since only the CVO reads the annotation.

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
        at = manifest.annotation(keys.INJECT_PROXY)
        if not manifest.is_a("Deployment", "DaemonSet"):
            yield Finding(at, f"the CVO injects no proxy settings into a {manifest.kind}", code="wrong-kind")
            continue
        names = [container["name"].text for container in manifest.containers]
        wrong = set(at.text.split(",")) - set(names)
        if not at.text or not wrong:  # one that is not a string is reported as such
            continue
        finding = Finding(
            at,
            f"{manifest} has no container named {quoted(wrong, 'or')}",
            code="no-container",
            label=f"its containers are: {listed(names) or 'none'}",
            effect="on clusters with a proxy, the CVO will fail on it for ever",
        )
        meant = [_meant_by(name, names) for name in at.text.split(",")]
        if all(meant):
            value = ",".join(dict.fromkeys(meant))
            finding = finding._replace(
                remedy=f'write "{value}"', fix=Fix([SetValue(at, value)], "the container is a guess")
            )
        yield finding


def _meant_by(name: str, containers: list[str]) -> str:
    if name in containers:
        return name
    if len(containers) == 1:
        return containers[0]
    return near_miss(name, containers) or ""
