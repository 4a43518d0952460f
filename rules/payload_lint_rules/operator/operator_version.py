"""The rule `operator-version`."""

import re
from collections.abc import Iterator

from payload_lint import Code, Finding, Manifest, Payload, Related, Release, grouped, keys, near_miss, rule
from payload_lint.model.manifest.manifest import any_from_index, from_files
from payload_lint.model.workloads.chain import link, workload_of
from payload_lint.model.workloads.operators import cluster_operators_by_deployment
from payload_lint.model.workloads.services import config_texts
from payload_lint.util.wording import shortened
from payload_lint_rules.operator.chain_findings import with_levels

NEVER_REPORTED = "the operator will not report the version that the CVO waits for"
CODES = {
    "not-told": Code("Nothing carries the version.", assumes="the operator learns its version only from its manifest"),
    "create-only": Code("The Deployment is create-only, and keeps its first version.", "error", "updates"),
    "other-version": Code(
        "The usual variable has another version.", assumes="the operator learns its version only from its manifest"
    ),
    "misspelt-variable": Code(
        "The usual variable is misspelt.", assumes="the operator learns its version only from its manifest"
    ),
}


@link("version")
def version_faults(payload: Payload) -> Iterator[Finding]:
    """A program may have its version compiled in, or look it up, so only an operator that never changes is proof."""
    for operator, reported in cluster_operators_by_deployment(payload).items():
        if operator.origin.is_index:
            continue
        for status in from_files(reported):
            fault = Finding(
                operator.pod,
                "",
                workload=operator,
                effect=NEVER_REPORTED,
                requires=[status],
                evidence="guess",
                blocks="updates",
            )
            if operator.create_only:
                yield fault._replace(
                    code="create-only",
                    at=operator.annotation(keys.CREATE_ONLY),
                    message=f"{operator} is create-only, so an update leaves the old operator running",
                    remedy="remove the annotation",
                    evidence="files",
                )
            wrong = list(_told_wrongly(fault, status, payload.release))
            is_hard_coded = any(one.code == "other-version" for one in wrong)
            yield from wrong if is_hard_coded else _not_told(fault, status, payload) or wrong


@rule("operator-version", "warning", codes=CODES, links=[version_faults])
def operator_version(payload: Payload) -> Iterator[Finding]:
    """An operator that is not told the version which the CVO waits for it to report.

    Installs pass, as they do not compare versions. An update waits until the operator reports each one as written, so
    something in its pod or in a ConfigMap that it reads must carry it. It is a warning, since a program may learn its
    version in another way, unless the Deployment is never updated at all.

    Operands are not checked, since the CVO waits only for the ClusterOperators that it applies.

    ```diff
     # manifests/02_operator.yaml
     apiVersion: apps/v1
     kind: Deployment
     metadata: {name: lamp-operator, namespace: default}
     spec:
       selector: {matchLabels: {app: lamp}}
       template:
         metadata: {labels: {app: lamp}}
         spec:
           containers:
           - name: operator
             image: example.com/lamp
    +        env: [{name: RELEASE_VERSION, value: 0.0.1-snapshot}]
     # manifests/09_status.yaml
     apiVersion: config.openshift.io/v1
     kind: ClusterOperator
     metadata: {name: lamp}
     status:
       versions: [{name: operator, version: 0.0.1-snapshot}]
    ```
    """
    yield from with_levels(version_faults(payload), payload)


def _not_told(fault: Finding, status: Manifest, payload: Payload) -> list[Finding]:
    operator = workload_of(fault)
    config_maps = (need.target for need in payload.needs(operator) if need.target.kind == "ConfigMap")
    if any(any_from_index(payload.live_variants(target)) for target in config_maps):
        return []
    texts = [at.text for at in operator.template.strings()]  # the downward API can pass on labels and annotations
    texts += config_texts(operator, payload)
    versions = grouped((entry["version"] for entry in status["status"]["versions"]), lambda at: at.text)
    return [
        fault._replace(
            code="not-told",
            at=operator.pod["containers"][0]["env"],
            message=f'nothing tells {operator} the version "{shortened(version, 60)}" that {status} must report',
            remedy="pass it in an environment variable",
            related=[Related(at, "the CVO waits for this version")],
            fingerprint=at.parent["name"].text,
        )
        for version, (at, *_) in versions.items()
        if version and not any(_has_word(text, version) for text in texts)
    ]


def _has_word(text: str, word: str) -> bool:
    return word in text and re.search(rf"(?<![\w.-]){re.escape(word)}(?![\w.-])", text) is not None


def _told_wrongly(fault: Finding, status: Manifest, release: Release) -> Iterator[Finding]:
    """The variable that operators usually read has another version, or is misspelt."""
    operator, usual = workload_of(fault), release.names("version_variables")
    expected = next((e["version"].text for e in status["status"]["versions"] if e["name"].text == "operator"), "")
    if not expected:
        return
    for container in operator.pod["containers"]:
        variables = {env["name"].text: env for env in container["env"]}
        for name, env in variables.items():
            value = env["value"].text
            if name not in usual:
                meant = near_miss(name, usual)
                if meant and meant not in variables:
                    message = f'{operator} has the variable "{name}"; did you mean "{meant}"?'
                    yield fault._replace(
                        code="misspelt-variable",
                        at=env["name"],
                        message=message,
                        remedy=f'write "{meant}"',
                        cause=meant,
                    )
            elif value not in ("", expected):
                message = f'{operator} has {name} set to "{shortened(value)}", but {status} must report "{expected}"'
                yield fault._replace(
                    code="other-version",
                    at=env["value"],
                    message=message,
                    remedy="give the variable and the ClusterOperator the same version",
                )
