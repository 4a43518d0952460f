"""The rule `variant-drift`."""

from collections.abc import Iterator

from payload_lint import Code, Field, Finding, Manifest, Payload, Related, grouped, listed, rule
from payload_lint.model.conditions.condition import Cluster
from payload_lint.model.conditions.profiles import hosted, standalone

CODES = {
    "behind": Code("The hosted copy lacks something."),
}


@rule("variant-drift", "warning", codes=CODES)
def variant_drift(payload: Payload) -> Iterator[Finding]:
    """A hosted copy of a Deployment that lacks a variable, a flag or a mount of the standalone one.

    The copy is usually generated, and falls behind when someone forgets to generate it again. Both run the same image,
    which then starts without something that it expects.

    Operands are not checked, since the variants of a template differ on purpose.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata:
       name: lamp-operator
       namespace: default
       annotations: {include.release.openshift.io/self-managed-high-availability: "true"}
     spec:
       template:
         spec:
           containers: [{name: operator, image: example.com/lamp, args: [--dim]}]
     # manifests/02_operator-hosted.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata:
       name: lamp-operator
       namespace: default
       annotations: {include.release.openshift.io/ibm-cloud-managed: "true"}
     spec:
       template:
         spec:
    -      containers: [{name: operator, image: example.com/lamp}]
    +      containers: [{name: operator, image: example.com/lamp, args: [--dim]}]
    ```
    """
    on_hosted, on_standalone = hosted(payload.release), standalone(payload.release)
    for variants in grouped(payload.of_kind("Deployment", "DaemonSet"), lambda manifest: manifest.identity).values():
        originals = [m for m in variants if payload.solver.find_cluster([m.condition, on_standalone])]
        for copy in variants:
            witness = payload.solver.find_cluster([copy.condition, on_hosted])
            if copy in originals or not witness:
                continue
            # Compare it with the original for the same feature sets and gates.
            alike = (
                m
                for m in originals
                if payload.solver.find_cluster([m.condition, copy.condition._replace(profiles=None)])
            )
            original = next(alike, None)
            containers = {container["name"].text: container for container in original.containers} if original else {}
            for container in copy.containers:
                if model := containers.get(container["name"].text):
                    yield from _behind(copy, container, model, witness)


def _behind(copy: Manifest, container: Field, model: Field, witness: Cluster) -> Iterator[Finding]:
    own_settings = _settings(container)
    if lacking := {name: at for name, at in _settings(model).items() if name not in own_settings}:
        yield Finding(
            container["name"],
            f"the hosted copy of {copy} lacks {listed(lacking, most=4)}",
            related=[Related(next(iter(lacking.values())), "the standalone copy has it here")],
            witness=witness,
            effect="the container will start without that",
            remedy="generate the copy again; if the difference is meant, ignore the finding",
            fingerprint=container["name"].text,
        )


def _settings(container: Field) -> dict[str, Field]:
    """Each variable, flag and mount of a container, in words. Their values may well differ."""
    flags = (word for word in (*container["command"], *container["args"]) if word.text.startswith("--"))
    return (
        {f"the variable {env['name'].text}": env for env in container["env"]}
        | {f"the flag {word.text.partition('=')[0].split()[0]}": word for word in flags}
        | {f"the mount {mount['mountPath'].text.rstrip('/')}": mount for mount in container["volumeMounts"]}
    )
