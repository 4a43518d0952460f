"""An operator must be told the versions that its ClusterOperator is awaited at."""

import re
from collections.abc import Iterator

from payload_lint.model.manifest import annotations as keys
from payload_lint.model.manifest.manifest import Manifest
from payload_lint.model.payload import Payload
from payload_lint.model.workloads.breaks import Break
from payload_lint.model.workloads.operators import statuses
from payload_lint.model.workloads.services import config_texts
from payload_lint.release.facts import Release
from payload_lint.util.grouping import grouped
from payload_lint.util.wording import near_miss, shortened

NEVER_REPORTED = "the operator will not report the version that the CVO waits for"


def version_breaks(payload: Payload) -> Iterator[Break]:
    """A program may have its version compiled in, or look it up, so only an operator that never changes is proof."""
    for operator, reported in statuses(payload).items():
        for status in (status for status in reported if not (status.indexed or operator.indexed)):
            found = Break(
                "", operator, operator.pod, "", NEVER_REPORTED, given=[status], evidence="guess", stops="updates"
            )
            if operator.create_only:
                yield found._replace(
                    code="create-only",
                    at=operator.annotation(keys.CREATE_ONLY),
                    message=f"{operator} is create-only, so an update leaves the old operator running",
                    remedy="remove the annotation",
                    evidence="files",
                )
            yield from _not_told(found, status, payload) or _told_wrongly(found, status, payload.release)


def _not_told(found: Break, status: Manifest, payload: Payload) -> list[Break]:
    operator = found.workload
    texts = [at.text for at in operator.template.strings()]  # the downward API can pass on labels and annotations
    if any(
        m.indexed and m.is_a("ConfigMap")
        for need in payload.needs(operator)
        for m in payload.live_variants(need.target)
    ):
        return []
    texts += config_texts(operator, payload)
    versions = grouped((entry["version"] for entry in status["status"]["versions"]), lambda at: at.text)
    return [
        found._replace(
            code="not-told",
            at=operator.pod["containers"][0]["env"],
            message=f'nothing tells {operator} the version "{shortened(version, 60)}" that {status} is awaited at',
            remedy="pass it in an environment variable",
            related=[(at, "the CVO waits for this")],
            fingerprint=at.parent["name"].text,
        )
        for version, (at, *_) in versions.items()
        if version and not any(_has_word(text, version) for text in texts)
    ]


def _has_word(text: str, word: str) -> bool:
    return word in text and re.search(rf"(?<![\w.-]){re.escape(word)}(?![\w.-])", text) is not None


def _told_wrongly(found: Break, status: Manifest, release: Release) -> Iterator[Break]:
    """The version is there, but the variable that operators usually read has another, or is misspelt."""
    operator, usual = found.workload, release.names("version_variables")
    expected = next((e["version"].text for e in status["status"]["versions"] if e["name"].text == "operator"), "")
    for container in operator.pod["containers"] if expected else ():
        variables = {env["name"].text: env for env in container["env"]}
        for name, env in variables.items():
            if name in usual and (value := env["value"].text) not in ("", expected):
                message = f'{operator} has {name} set to "{shortened(value)}", but {status} is awaited at "{expected}"'
                yield found._replace(
                    code="other-version", at=env["value"], message=message, remedy="make the two agree"
                )
            elif name not in usual and (meant := near_miss(name, usual)) and meant not in variables:
                message = f'{operator} has the variable "{name}"; did you mean "{meant}"?'
                yield found._replace(
                    code="misspelt-variable", at=env["name"], message=message, remedy=f'write "{meant}"'
                )
